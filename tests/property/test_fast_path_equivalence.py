"""Each fast path is taken, and gives the same result as the general path."""

from decimal import Decimal
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import oracle
from support.runners import (
    get_stdout,
    parametrize_by_id,
    parse_with_warnings,
    run_in_process,
    transpose_columns,
)
from support.serializers import format_array, format_counted_rows, format_rows
from support.strategies import criteria, generate_rows, mutate_bytes

import solve

DIGIT_DOMAINS = [range(10), [0, 1], [7]]
DOMAINS = [*DIGIT_DOMAINS, range(200), [10**15 - 1, 3]]
integer_rows = generate_rows(DOMAINS, DOMAINS, min_rows=2)


def disable_fast_path(name="parse_integer_matrix"):
    return patch.object(solve, name, return_value=None)


def spy_on(name):
    return patch.object(solve, name, wraps=getattr(solve, name))


def add_header(rows):
    return [[f"c{index}" for index in range(len(rows[0]))], *rows]


SERIALIZERS = {
    "array": format_array,
    "array with spaces": lambda rows: "[ " + format_array(rows, ", ")[1:],
    "array on several lines": lambda rows: format_array(rows).replace("],", "],\r\n "),
    "counted": format_counted_rows,
    "counted with tabs": lambda rows: f"{len(rows)} {len(rows[0])}\n" + format_rows(rows, "\t"),
    "counted with commas": lambda rows: f"{len(rows)}\n" + format_rows(rows, ","),
    "counted with CRLF": lambda rows: format_counted_rows(rows).replace("\n", " \r\n"),
    "CSV": lambda rows: format_rows(add_header(rows), ","),
    "CSV with spaces": lambda rows: format_rows(add_header(rows), ", "),
    "CSV from Excel": lambda rows: (
        "\ufeff" + format_rows(add_header(rows), ",").replace("\n", "\r\n")
    ),
    "header above spaces": lambda rows: format_rows(add_header(rows)),
    "header above tabs": lambda rows: format_rows(add_header(rows), "\t"),
}
for_each_format = parametrize_by_id("serialize", SERIALIZERS)


def snapshot_table(table):
    rows = [list(map(str, row)) for row in transpose_columns(table.columns)]
    line_numbers = list(table.line_numbers)
    return table.input_format, rows, table.queries, list(table.header), line_numbers


@for_each_format
@given(rows=integer_rows)
def test_fast_path_accepts_regular_input(serialize, rows):
    with disable_fast_path():
        expected_table, warnings = parse_with_warnings(serialize(rows))
    actual_table = solve.parse_integer_matrix(serialize(rows).encode())
    assert (snapshot_table(actual_table), warnings) == (snapshot_table(expected_table), [])


@for_each_format
@settings(max_examples=100)
@given(rows=integer_rows, data=st.data())
def test_fast_path_changes_no_result_on_mutated_input(serialize, rows, data):
    mutated_input = data.draw(mutate_bytes(serialize(rows[:4])))
    actual = run_in_process(mutated_input, show="steps")
    with disable_fast_path():
        assert actual == run_in_process(mutated_input, show="steps")


@pytest.mark.parametrize(
    "first_line",
    ["a,b,y", "id,b,y", "2019,b,y", "a,1,2", "0,1,2", ",b,y", "a,b", "Plants", "", "120"],
)
@pytest.mark.parametrize("first_column", [[*range(10)] * 12, [0, 1, 1] * 40])
@pytest.mark.parametrize("header", [None, "no"])
def test_fast_path_changes_no_result_under_any_first_line(first_line, first_column, header):
    labels = [7, *[0, 1] * 60]
    text = f"{first_line}\n" + format_rows(zip(first_column, [0, 1, 2] * 40, labels), ",")
    actual = run_in_process(text, show="tree", depth=2, header=header)
    with disable_fast_path():
        assert actual == run_in_process(text, show="tree", depth=2, header=header)


@for_each_format
@given(rows=generate_rows(DIGIT_DOMAINS, DIGIT_DOMAINS, min_rows=2))
def test_bitsets_match_counter(serialize, rows):
    with spy_on("build_row_bitsets") as spy:
        actual = run_in_process(serialize(rows), show="table", digits=15, branches="values")
    with disable_fast_path():
        expected = run_in_process(serialize(rows), show="table", digits=15, branches="values")
    assert spy.called and actual == expected


@pytest.mark.parametrize(
    "text",
    [
        "[[10,01],[11,1]]",
        "[[0,0,1],[1,1,0],[1,1]]",
        "[[9007199254740993,0],[9007199254740996,1]]",
        "[[10,0,1],[11,1],[12,1,1,0]]",
        "[[10,0],5[11,1]]",
        "3\n10 2 \n11 2 5\n 3\n",
        "2\n10,0\n11 1\n",
    ],
)
def test_fast_path_declines_irregular_integers(text):
    assert solve.parse_integer_matrix(text.encode()) is None


@given(rows=generate_rows(min_rows=2))
def test_counts_by_label_match_counter(rows):
    text = format_array([["a", *row] for row in rows] * solve.MIN_ROWS_PER_LABEL)
    with spy_on("itemgetter") as spy:
        actual = run_in_process(text, show="table", digits=15)
    with patch.object(solve, "MIN_ROWS_PER_LABEL", 10**9):
        assert spy.called and actual == run_in_process(text, show="table", digits=15)


@pytest.mark.parametrize("delimiter", [",", "\t", ";", " "])
@given(rows=generate_rows(min_rows=2), data=st.data())
def test_str_split_matches_csv(delimiter, rows, data):
    header = add_header(rows)[0]
    text = format_rows([header, *rows[:4], [], header, rows[0]], delimiter)
    mutated_input = data.draw(mutate_bytes(text))
    with spy_on("iter_csv_records") as spy:
        actual = [run_in_process(text, show="steps")]
        assert not spy.called
        actual.append(run_in_process(mutated_input, show="steps"))
    # A line that may exceed the limit is left to csv, whose own limit this doesn't change.
    with patch("csv.field_size_limit", return_value=0), spy_on("iter_csv_records") as spy:
        assert actual == [run_in_process(each, show="steps") for each in (text, mutated_input)]
        assert spy.called


@given(rows=generate_rows(), by=criteria, branches=st.sampled_from(["thresholds", "binary"]))
def test_merged_groups_and_term_list_match_each_other(rows, by, branches):
    """Repeating the rows changes no score. Only then are they merged, and their terms cached."""
    numbered_rows = [[index, *row] for index, row in enumerate(rows)]
    with spy_on("tabulate_terms") as spy:
        expected = solve.best_split(numbered_rows, by, branches)
        assert spy.called
        spy.reset_mock()
        actual = solve.best_split([row for row in numbered_rows for _ in range(4)], by, branches)
        assert not spy.called
    assert repr(actual) == repr(expected)


# Each formats 1,200 mostly distinct cells, and has the type that the fast path gives their values.
NUMBER_FORMATS = {
    "trailing zeros": (lambda number: f"{number / 8 - 70:.3f}", float),
    "14 digits": (lambda number: f"9999999.{9998000 + number}", float),
    "15 digits": (lambda number: f"99999999.{9998000 + number}", Decimal),
    "equal as floats": (lambda number: f"0.1{number:020}", Decimal),
    "wide range": (lambda number: f"0.{number:011}" if number < 700 else f"{number}000.5", Decimal),
    "exponents": (lambda number: f"{number}.5e-09", Decimal),
    "two spellings": (lambda number: f"{number // 2}.5" + "0" * (number % 2), float),
    "marker": (lambda number: f"{number}.50" if number % 9 else "", float),
    "NA marker": (lambda number: f"{number}.50" if number % 9 else "NA", float),
    "two markers": (lambda number: f"{number}.50" if number > 1 else ["NA", "?"][number], float),
}


def build_continuous_rows(format_number):
    """Return rows whose label changes at row 700, and at a few others."""
    labels = ["ab"[number >= 700 or number % 198 == 1] for number in range(1200)]
    return [[format_number(number), label] for number, label in enumerate(labels)]


@parametrize_by_id("format_number, expected_type", NUMBER_FORMATS)
@settings(max_examples=5)
@given(
    delimiter=st.sampled_from([",", ";", "\t"]),
    show=st.sampled_from(["table", "predictions"]),
    by=criteria,
)
def test_distinct_decimals_match_general_parser(format_number, expected_type, delimiter, show, by):
    rows = build_continuous_rows(format_number)
    text = format_rows([["x", "y"], *rows, *([cell, "?"] for cell, _ in rows[690:710])], delimiter)
    if delimiter == ",":
        assert type(parse_with_warnings(text)[0].columns[0][701]) is expected_type
    else:
        text = text.replace(".", ",")
    actual = run_in_process(text, show=show, by=by, digits=15)
    with disable_fast_path("parse_distinct_decimals"):
        assert actual == run_in_process(text, show=show, by=by, digits=15)
    assert actual.status == 0


@pytest.mark.parametrize("cell", ["1.2.3", "1_0.5", "inf", "4O"])
def test_late_string_among_distinct_decimals_stays_string(cell):
    rows = [*build_continuous_rows("{}.5".format), [cell, "a"]]
    assert parse_with_warnings(format_rows([["x", "y"], *rows], ","))[0].columns[0][-1] == cell


@pytest.mark.parametrize("name", ["14 digits", "15 digits", "equal as floats", "wide range"])
def test_continuous_column_threshold_matches_oracle(name):
    cell_rows = build_continuous_rows(NUMBER_FORMATS[name][0])
    rows = [[Decimal(cell), label] for cell, label in cell_rows]
    conditions = oracle.list_candidates(rows, 0, "thresholds")[699]
    gain = oracle.format_score(oracle.compute_scores(rows, 0, conditions)["gain"], 15)
    text = format_rows([["x", "y"], *cell_rows], ",")
    output = get_stdout(text, format="{gain} {threshold}", digits=15)
    assert output == f"{gain} {conditions[0][1]:f}"
