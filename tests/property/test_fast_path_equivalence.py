"""Each fast path gives the same result as the general path."""

from collections import Counter
from decimal import Decimal
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import oracle
from support.runners import (
    disable_fast_path,
    get_stdout,
    parametrize_by_id,
    parse_with_warnings,
    run_in_process,
    transpose_columns,
)
from support.serializers import format_array, format_counted_rows, format_rows
from support.strategies import generate_rows, mutate_bytes

import solve

DIGIT_DOMAINS = [range(10), [0, 1], [7]]
DOMAINS = [*DIGIT_DOMAINS, range(200), [10**15 - 1, 3]]
integer_rows = generate_rows(DOMAINS, DOMAINS, min_rows=2)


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
    return table.input_format, rows, table.queries, table.column_names, line_numbers


@for_each_format
@given(rows=integer_rows)
def test_fast_path_accepts_regular_input(serialize, rows):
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


@given(rows=generate_rows(DIGIT_DOMAINS, DIGIT_DOMAINS))
def test_bitset_counts_match_counter(rows):
    digits, *_, labels = map(bytes, zip(*rows))
    assert solve.count_pairs_with_bitsets(digits, labels) == dict(Counter(zip(digits, labels)))


def test_cli_counts_digit_matrix_with_bitsets():
    with patch.object(
        solve, "count_pairs_with_bitsets", wraps=solve.count_pairs_with_bitsets
    ) as spy:
        assert run_in_process("[[0,0,0],[0,1,1]]").stdout == "1\n"
    assert spy.call_count == 2


@pytest.mark.parametrize(
    "text",
    [
        "[[10,01],[11,1]]",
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
    text = format_array(rows * solve.MIN_ROWS_PER_LABEL).replace("[[", "[ [ ")
    with patch.object(solve, "count_pairs_by_label", wraps=solve.count_pairs_by_label) as spy:
        actual = run_in_process(text, show="table", digits=15)
    with patch.object(solve, "MIN_ROWS_PER_LABEL", 10**9):
        assert spy.called and actual == run_in_process(text, show="table", digits=15)


@pytest.mark.parametrize("delimiter", [",", "\t", ";", " "])
@settings(max_examples=100)
@given(rows=generate_rows(min_rows=2), data=st.data())
def test_plain_lines_match_csv_tokenizer(delimiter, rows, data):
    header = add_header(rows)[0]
    extra_rows = data.draw(st.sampled_from([[], [], [header], [[""] * len(header)]]))
    text = format_rows([header, *rows[:4], *extra_rows, rows[0]], delimiter)
    mutated_input = data.draw(st.just(text) | mutate_bytes(text))
    with (
        patch.object(solve, "BATCH_RECORD_COUNT", 3),
        patch.object(solve, "should_defer", return_value=False),
    ):
        actual = run_in_process(mutated_input, show="steps")
        with disable_fast_path():
            assert actual == run_in_process(mutated_input, show="steps")


def test_cli_splits_plain_lines_without_csv_tokenizer():
    with patch.object(solve, "parse_records", side_effect=AssertionError):
        assert get_stdout("a,y\nu,no\nv,yes\nu,no\n") == "0 0.92"


# A column is deferred if its first batch has mostly distinct cells. These make 1,200 distinct rows.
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
    "two markers": (lambda number: f"{number}.50" if number > 1 else ["NA", "?"][number], Decimal),
    "late string": (lambda number: f"{number}.50" if number < 1199 else "1.2.3", Decimal),
}


def build_continuous_rows(format_number):
    """Return rows whose label changes at row 700, and at a few others."""
    labels = ["ab"[number >= 700 or number % 198 == 1] for number in range(1200)]
    return [[format_number(number), label] for number, label in enumerate(labels)]


@parametrize_by_id("format_number, expected_type", NUMBER_FORMATS)
@pytest.mark.parametrize(
    "options",
    [
        {"format": "{gain} {threshold}", "digits": 15},
        {"show": "table", "by": "gini"},
        {"show": "table", "label": "x"},
        {"show": "tree"},
        {"show": "tree", "branches": "values"},
        {"show": "steps"},
        {"show": "predictions"},
    ],
    ids=str,
)
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_deferred_column_matches_general_parser(format_number, expected_type, options, delimiter):
    rows = build_continuous_rows(format_number)
    text = format_rows([["x", "y"], *rows, *([cell, "?"] for cell, _ in rows[690:710])], delimiter)
    if delimiter != ",":
        text = text.replace(".", ",")
    actual = run_in_process(text, **options)
    with patch.object(solve, "should_defer", return_value=False):
        assert actual == run_in_process(text, **options)
    assert actual.status == 0


@parametrize_by_id("format_number, expected_type", NUMBER_FORMATS)
def test_continuous_column_has_floats_only_where_exact(format_number, expected_type):
    text = format_rows([["x", "y"], *build_continuous_rows(format_number)], ",")
    table, _ = parse_with_warnings(text)
    assert type(table.columns[0][701]) is expected_type


@pytest.mark.parametrize("name", ["14 digits", "15 digits", "equal as floats", "wide range"])
def test_continuous_column_threshold_matches_oracle(name):
    cell_rows = build_continuous_rows(NUMBER_FORMATS[name][0])
    rows = [[Decimal(cell), label] for cell, label in cell_rows]
    conditions = oracle.list_candidates(rows, 0, "thresholds")[699]
    gain = oracle.format_score(oracle.compute_scores(rows, 0, conditions)["gain"], 15)
    text = format_rows([["x", "y"], *cell_rows], ",")
    output = get_stdout(text, format="{gain} {threshold}", digits=15)
    assert output == f"{gain} {conditions[0][1]:f}"


def test_tree_keeps_spelling_of_single_number_beside_marker():
    rows = [[f"{number}.50" if number % 4 else "?", "u", "a"] for number in range(1200)]
    rows += [["601.50", "v", "b"], ["?", "v", "c"]] * 300
    tree = get_stdout(format_rows([["x", "z", "y"], *rows], ","), show="tree")
    assert "x = 601.50: b" in tree
