"""Invalid input gets one line with the cause, the location and a hint, and no result."""

import re

import pytest
from support.runners import get_error, parametrize_by_id, run_cli, run_in_process
from support.serializers import format_array, format_counted_rows

import solve

# (a substring of the cause, a substring of the hint): {test ID: (the input, its location)}
ERROR_CASES_BY_MESSAGE = {
    ("too few rows", "at least 2"): {
        "nothing": ("", ""),
        "count alone": ("3\n", ""),
        "header alone": ("a,b,c\n", ""),
        "header and one row": ("a,b\n1,2\n", ""),
        "judge input on one line": ("3 1 0 1 0 1 0 1 1 1\n", ""),
    },
    ("feature", "add"): {
        "no feature in array": ("[[0],[1]]", "row 1"),
        "no feature in rows": ("2\n0\n1\n", "line 2"),
    },
    ("expected", "same number of cells"): {
        "lengths that cancel": ("[[0,1,0],[1,1],[1,1,0,0]]", "row 2"),
        "short line after blank": ("3\n0 1 0\n\n1 1\n1 1 0\n", "line 4"),
        "short row under count": ("3\n0 1\n0 1 0\n1 1 0\n", "line 2"),
        "empty row": ("[[0,1],[]]", "row 2"),
        "only empty row": ("[[]]", "row 1"),
        "two trailing commas": ("[[0,1],[1,0,,]]", "row 2"),
        "short query": ("1 2\n0 1 0\n2\n0 1\n0\n", "line 5"),
        "row with no comma": ("[[a,New York],[New York]]", "row 2"),
    },
    ("expected", "CSV"): {
        "long line": ("a,b,c\n1,2,3\n1,2,3,4\n", "line 3"),
        "short first row": ("0 1 1\n0 1 0 1\n1 1 0 1\n", "line 1"),
        "short first row of words": ("a,x\nb,x,no\na,y,no\na,y,no\n", "line 1"),
        "title one cell short": ("My plants\na b c\n1 0 1\n1 1 0\n", "line 1"),
        "printed name with space": ("   a b  y\n0    1  0\n1    1  1\n", "line 1"),
        "header with no name for label": ("a,b,\n1,0,1\n1,1,0\n", "line 1"),
        "ARFF": ("@relation r\n@attribute a {x,y}\n@data\nx,1\ny,0\nx,0\n", "line 3"),
    },
    ("expected", "?"): {
        "test rows with no label": ("a,b,y\nx,1,0\nx,0,1\nx,1\n", "line 4"),
    },
    ("JSON", "label last"): {
        "JSON records": ('[\n {\n  "a": "x",\n  "y": "n"\n }\n]', "line 1"),
        "records with name": ("data = [{'a': 1, 'y': 0},\n{'a': 0, 'y': 1}]", "line 1"),
        "dict": ('{"a": ["x", "y"],\n"b": ["u", "v"]}', "line 1"),
    },
    ("after", "label last"): {
        "X and y": ("X = [[0, 1], [1, 0]]\ny = [0, 1]\n", ""),
        "X and y in NumPy": ("X = array([[0, 1], [1, 0]], dtype=int)\ny = array([0, 1])", ""),
        "text after array": ("[[0,1],[1,0]] 1", ""),
        "array in object": ('{"data": [[0,1],[1,0]]}', ""),
    },
    ("separate", "label last"): {
        "y above": ("y = [0, 1]\nX = [[0, 1], [1, 0]]", "line 1"),
        "y_train above": (
            "import numpy\ny_train = numpy.array([0, 1])\nX = [[0, 1], [1, 0]]",
            "line 2",
        ),
        "annotated labels above": ("labels: list[int] = [0, 1]\n[[0, 1], [1, 0]]", "line 1"),
        "tuple on same line": ("Y = (0, 1); X = [[0, 1], [1, 0]]", "line 1"),
    },
    ("flat list", "nested array"): {
        "flat X and y": ("X = [0, 1, 1]\ny = [0, 1, 0]\n", "line 1"),
        "flat array unclosed": ("[0,1,0", "line 1"),
        "flat array": ("[0,1,0]", "line 1"),
        "rows with no outer brackets": ("[0,1,0],\n[1,1,1],\n", "line 1"),
        "tuples alone": ("((0,1,0),\n(1,1,1))", "line 1"),
    },
    ("empty", "?"): {
        "empty cell in array": ("[[0,1,0],[1,,0]]", "row 2"),
        "empty string": ("[['',1]]", "row 1"),
        "empty cell under count": ("2\n1,,3\n1,2,3\n", "line 2"),
        "empty cell in query": ("1 2\n0,1,0\n1\n,1\n", "line 4"),
    },
    ("elided", "in full"): {
        "cells elided": ("[[0 1 ... 1]\n [1 1 ... 0]]", "row 1"),
        "rows elided of frame": ("  a b\n0 5 5\n... ... ...\n9 5 5\n", "line 3"),
        "truncated pandas print": ("    a  y\n0   1  1\n.. .. ..\n69  1  0\n", "line 3"),
        "ellipsis": ("a b c\n0 1 0\n\u2026 \u2026 \u2026\n", "line 3"),
    },
    ("label", "--label"): {
        "no labels": ("a,b,label\n1,2,\n3,4,?\n", ""),
    },
    ("declares n=", "correct n"): {
        "too few rows for count": ("3\n0 1\n1 0\n", "line 1"),
        "too many": ("1\n0 1\n1 0\n", "line 1"),
        "count of zero": ("0\n0 1\n", "line 1"),
        "large count": ("999999999999 2\n0 1 0\n", "line 1"),
    },
    ("declares m=5", "number of features"): {
        "wrong m": ("1 5\n0 1 0\n", "line 1"),
    },
    ("declares q=2", "correct q"): {
        "wrong q": ("1 2\n0 1 0\n2\n0 1\n", "line 3"),
    },
    ("balanced", "array"): {
        "unclosed array": ("[[0,1],[1,0]", "row 3"),
        "unclosed row": ("[[0,1],[", "row 2"),
        "mismatched brackets": ("[[0,1)]", "row 1"),
        "three levels": ("[[0,1],[[1],0]]", "row 2"),
        "bracket in bare word": ("[[f(x),1]]", "row 1"),
        "tuple in row": ("[[0,(1,2)]]", "row 1"),
        "unclosed quote in array": ("[['a,0],['b',1]]", "row 1"),
    },
    ("expected a row", "array"): {
        "rows elided": ("[[0 1]\n ...\n [1 0]]", "row 2"),
    },
    ("unbalanced quotes", "close"): {
        "unclosed quote in rows": ('a,b\n"x,1\ny,2\n"z,3\n', "line 2"),
        "unclosed quote on last line": ('a,b\nx,1\ny,"2', "line 3"),
        "unclosed quote at end": ('a,b\nx,1\ny,"2\nz,3\n', "line 3"),
    },
    ("text after a closing quote", "whole cell"): {
        "word after quotes": ('a,b\nx,0\n"Big" apple,1\n', "line 3"),
    },
    ("131,072", "shorten"): {
        "long cell": ("a,b\nx,1\n" + "y" * 140_000 + ",0\n", "line 3"),
    },
    ("in the cell", "commas"): {
        "missing comma": ("[[0,1],[1 0,1]]", "row 2"),
        "stray comma": ("[[0 1],[1,0 1]]", "row 2"),
        "missing comma after string": ("[['a' 'b', 1]]", "row 1"),
        "doubled quote in array": ("[['it''s', 1]]", "row 1"),
        "comment in row": ("[[0, 1 # a note\n]]", "row 1"),
        "line break in cell": ("[[a\nb,1]]", "row 1"),
    },
    ("escape", "double"): {
        "invalid escape": (r"[['C:\users\x', 1]]", "row 1"),
    },
    ("digits", "rescale"): {
        "huge midpoint": ("x,y\n1e999999999,a\n10,b\n", "column x"),
        "large exponent": ("x,y\n1e5000,a\n3e5000,b\n", "column x"),
        "small exponent": ("x,y\n1e-5000,a\n3e-5000,b\n", "column x"),
        "tiny midpoint": ("x,y\n1e-999999999,a\n3e-999999999,b\n", "column x"),
    },
    ("save it as CSV UTF-8", "gbk, cp1252 or utf-16"): {
        "workbook": (b"PK\x03\x04\x14\x00\xb7", "line 1"),
        "Latin-1": (b"a,b\ncaf\xe9,1\n", "line 2"),
        "UTF-16": ("1\n0 1\n".encode("utf-16-le"), ""),
    },
}


ERROR_CASES = {
    test_id: (*case, *substrings)
    for substrings, cases in ERROR_CASES_BY_MESSAGE.items()
    for test_id, case in cases.items()
}


@parametrize_by_id("text, location, cause, hint", ERROR_CASES)
def test_input_error_names_location_cause_and_hint(text, location, cause, hint):
    error = get_error(text)
    assert not location or error.startswith(f"{location}: ")
    assert cause in error and hint in error


@pytest.mark.parametrize(
    "serialize, location", [(format_array, "row 25001"), (format_counted_rows, "line 25002")]
)
@pytest.mark.parametrize(
    "malformed_rows",
    [
        [[0, 1], [0, 1, 0, 1]],  # the lengths cancel
        [[0, 101], [0, 1, 0]],  # as many bytes as a valid row
        [[0, 1, 0, 1], [0, 1, 0]],
        [[0, 1, '"'], [0, 1, 0]],
    ],
)
def test_input_error_reports_line_number_beyond_sample(serialize, location, malformed_rows):
    rows = [[0, 1, 0]] * 25_000 + malformed_rows + [[1, 1, 0]] * 20_000
    assert get_error(serialize(rows)).startswith(f"{location}: ")


@pytest.mark.parametrize("header", ["a", "a,b", "a,b,c,d", "a,b,c,d,e"])
def test_declared_header_of_wrong_width_is_rejected(header):
    error = get_error(header + "\nx,y,0\nx,z,1\nx,y,0\n", header="yes")
    assert re.match("line 1: .*expected 3", error)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--ignore", "2"], "label"),
        (["--ignore", "-1"], "'-1'"),
        (["--label", "play"], "'play'"),
        (["--label", ""], "unknown column ''"),
        (["--header", "yes"], "too few rows"),
        (["--ignore", "0", "--ignore", "1"], "no feature"),
        (["--show", "predictions"], "no query rows"),
        (["no such file"], "no such file"),
    ],
)
def test_option_that_conflicts_with_input_is_rejected(arguments, message):
    status, stdout, stderr = run_cli("[[0,1,0]]", *arguments)
    assert (status, stdout, len(stderr.splitlines())) == (2, "", 1)
    assert message in stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--digits", "16"],
        ["--by", "luck"],
        ["--depth", "-1"],
        ["--encoding", "klingon"],
        ["--encoding", "hex"],
        ["--format", "{nope}"],
        ["--format", "{name.__class__}"],
        ["--format", "{"],
        ["--format", "{gain}", "--show", "gain"],
    ],
)
def test_invalid_option_prints_usage(arguments):
    status, stdout, stderr = run_cli("[[0,1,0]]", *arguments)
    assert (status, stdout, stderr[:6]) == (2, "", "usage:")


def test_bug_is_not_reported_as_input_error(monkeypatch):
    monkeypatch.setattr(solve, "Dataset", lambda *arguments: int("bug"))
    with pytest.raises(ValueError, match="bug"):
        run_in_process("[[0,1]]")


def test_header_copy_in_counted_rows_is_rejected():
    error = get_error("3\na b y\n0 0 0\n0 1 1\na b y\n1 1 1\n", header="yes")
    assert error.startswith("line 1: the count line declares n=3, but the input has 4 rows")


def test_long_cell_beyond_sample_is_rejected():
    error = get_error("a,b\n" + "x,1\n" * 2000 + "y" * 140_000 + ",0\n")
    assert error.startswith("line 2002: a cell has over 131,072 characters")
