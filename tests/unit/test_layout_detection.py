"""Titles, the count line and the header, where the input allows more than one parse."""

import pytest
from support.runners import (
    PLAY_TENNIS_CSV,
    get_error,
    get_stdout,
    get_stdout_and_warnings,
    parametrize_by_id,
    parse_with_warnings,
)
from support.serializers import format_rows

AMBIGUOUS_INPUT_CASES = {
    "most columns vote for data": ("a x no\nb x yes\nc y yes\n", 3, "line 1: parsed as data"),
    "most columns vote for names": ("a,b,y\n1,1,y\n0,1,n\n", 2, "line 1: parsed as a header"),
    "no column votes": ("a,b\nx,y\nz,w\n", 2, "line 1: parsed as a header"),
    "pandas' names": ("0,1,2\n0,0,1\n0,1,2\n", 2, "line 1: parsed as a header"),
    "pandas' names above index": ("  0 1 2\n0 5 5 1\n1 5 6 0\n", 2, "line 1: parsed as a header"),
    "two of pandas' names": ("0 1\n1 0\n1 1\n", 3, "line 1: parsed as data"),
    "n m that has wrong n": ("5 1\n0 0\n1 1\n", 3, "line 1: parsed as data; if it is a count line"),
    "n m that is one row short": ("2 1\n0 0\n1 1\n0 0\n", 4, "line 1: parsed as data"),
    "n,m that has correct n": ("2,1\n0,0\n1,1\n", 2, "line 1: parsed as a count line"),
    "title with no header": ("Weather\n0 0 0\n0 1 1\n", 2, "line 1: skipped as a title"),
    "n that recurs": ("3 1\n3 0\n1 1\n", 3, "line 1: parsed as data"),
    "header that lacks its first name": (
        "b,y\n61,x,0\n23,x,1\n",
        2,
        "line 1: the header is one cell short",
    ),
    "short header above repeating integers": ("a,ok\n0,1,n\n1,1,y\n2,0,y\n0,0,n\n", 4, "row index"),
    "query in first row without header": ("fog,?\nsun,y\nsun,n\nrain,n\n", 4, "parsed as data"),
    "title as wide as rows": ("My plants\na b\n" + "x 1\n" * 5, 5, "line 1: skipped"),
    "such title above count": ("Example 1:\n2\nx 1\ny 0\n", 2, "line 1: skipped"),
    "concatenated files": ("a,y\n0,0\na,y\n1,1\na,y\n", 2, "line 3: skipped a copy of the header"),
    "concatenated files of words": ("a,y\nx,n\nx,p\na,y\nx,p\n", 3, "line 4: skipped a copy"),
}


@parametrize_by_id("text, row_count, expected_substring", AMBIGUOUS_INPUT_CASES)
def test_ambiguous_input_gets_one_warning(text, row_count, expected_substring):
    table, [warning] = parse_with_warnings(text)
    assert len(table.line_numbers) == row_count
    assert expected_substring in warning


def test_header_included_in_row_count_is_rejected():
    assert "declares n=2, but the input has 1 row" in get_error("2\na b\n0 1\n", header="yes")


def test_header_names_features():
    assert get_stdout(PLAY_TENNIS_CSV, format="{name}") == "Outlook"
    assert get_stdout(PLAY_TENNIS_CSV.split("\n", 1)[1], format="{name}") == "x0"


@pytest.mark.parametrize(
    "text, header, name",
    [
        ("0,1,2\n0,0,1\n", "no", "x1"),
        ("2019,y\n0,0\n1,1\n", "yes", "2019"),
        ("Plants,,\na,b,y\n0,0,0\n1,0,1\n", "yes", "a"),
        ("[[7,8],[0,0],[1,1]]", "yes", "7"),
        (r'[["风","y"],[0,0],[1,1]]', "yes", "风"),
        ("2\n7 8\n0 0\n1 1\n", "yes", "7"),
        ("5\na b\n" + "0 0\n" * 4, "no", "x0"),
    ],
)
def test_header_option_overrides_detection(text, header, name):
    assert get_stdout_and_warnings(text, header=header, format="{name}") == (name, [])


def test_header_option_keeps_line_that_looks_like_title():
    text = "wind play\nstrong no\n" + "weak yes\n" * 5
    assert "--header yes" in get_stdout_and_warnings(text)[1][0]
    assert get_stdout(text, header="yes", format="{name}") == "wind"


def test_counted_rows_with_queries_have_no_header():
    """The first row looks like names, and n lines follow it if the count q is taken for a row."""
    table, warnings = parse_with_warnings("3 2\na b y\n0 0 0\n1 1 1\n1\n0 0\n")
    assert (table.header, list(table.columns[0]), warnings) == ([], ["a", 0, 1], [])


@pytest.mark.parametrize(
    "delimiter, first_label",
    [(",", "maybe"), ("\t", "maybe"), (";", "maybe"), (",", "?"), (" ", "?")],
)
def test_header_above_unusual_first_row_is_not_title(delimiter, first_label):
    rows = [["sky", "sails"], ["fog", first_label], *[["sun", "yes"], ["rain", "no"]] * 3]
    table, warnings = parse_with_warnings(format_rows(rows, delimiter))
    assert (table.header, len(table.line_numbers), warnings) == (["sky", "sails"], 7, [])
