"""Each fast path is taken, and gives the same result as the general path."""

from decimal import Decimal
from itertools import cycle
from random import Random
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

CHARACTER_DOMAINS = [range(10), [0, 1], [7], "xob"]
DOMAINS = [*CHARACTER_DOMAINS, range(200), [10**15 - 1, 3], ["sun", "fog", "<=30"], [-1, 2.5]]
# Cells that the general parser treats specially. c0 and c1 are also names in the header.
SPECIAL_DOMAINS = [
    ["nan", "?", "NA", "a"],
    [1, "1.0", "01", 2],
    ["c0", "c1", "a"],
    ["Yes", "yes", "input", "1.100"],
    ["-", "+", "---", "==="],
    ["a", "a", "a", "", "..", "是", "a b"],
]
OUTPUT_FORMATS = [None, "table", "steps", "tree", "mermaid", "predictions"]
# Each row occurs twice, so that the header vote is unanimous.
plain_rows = generate_rows(DOMAINS, DOMAINS, min_rows=2).map(lambda rows: rows * 2)


def disable_fast_path(name="parse_plain_rows"):
    return patch.object(solve, name, return_value=None)


def spy_on(name):
    return patch.object(solve, name, wraps=getattr(solve, name))


def assert_same_result(text, **options):
    """Compare the output, the status and the messages with those of the general parser."""
    with patch.object(solve, "BATCH_BYTES", 20):
        actual = run_in_process(text, **options)
    with disable_fast_path():
        assert actual == run_in_process(text, **options)


def add_header(rows):
    return [[f"c{index}" for index in range(len(rows[0]))], *rows]


SERIALIZERS = {
    "array": format_array,
    "array with spaces": lambda rows: "[ " + format_array(rows, ", ")[1:],
    "array on several lines": lambda rows: format_array(rows).replace("],", "],\r\n "),
    "counted": format_counted_rows,
    "counted with tabs": lambda rows: f"{len(rows)} {len(rows[0])}\n" + format_rows(rows, "\t"),
    "only n with tabs": lambda rows: f"{len(rows)}\n" + format_rows(rows, "\t"),
    "counted with commas": lambda rows: f"{len(rows)}\n" + format_rows(rows, ","),
    "counted with CRLF": lambda rows: format_counted_rows(rows).replace("\n", " \r\n"),
    "CSV": lambda rows: format_rows(add_header(rows), ","),
    "CSV with spaces": lambda rows: format_rows(add_header(rows), ", "),
    "CSV with semicolons": lambda rows: format_rows(add_header(rows), ";"),
    "CSV from Excel": lambda rows: (
        "\ufeff" + format_rows(add_header(rows), ",").replace("\n", "\r\n")
    ),
    "header above spaces": lambda rows: format_rows(add_header(rows)),
    "header above tabs": lambda rows: format_rows(add_header(rows), "\t"),
}
for_each_format = parametrize_by_id("serialize", SERIALIZERS)


def snapshot_table(table):
    rows = [list(map(str.strip, row)) for row in transpose_columns(table.columns)]
    line_numbers = list(table.line_numbers)
    return (
        table.input_format,
        table.delimiter,
        rows,
        table.queries,
        list(table.header),
        line_numbers,
    )


@for_each_format
@given(rows=plain_rows)
def test_fast_path_accepts_plain_rows(serialize, rows):
    data, warnings = serialize(rows).encode(), []
    expected = solve.parse_text(solve.decode_text(data, "utf-8"), None, warnings)
    assert snapshot_table(solve.parse_plain_rows(data, None)) == snapshot_table(expected)
    assert warnings == []


def test_command_line_takes_fast_path_without_header():
    text = "sun,hot,no\nsun,mild,yes\nfog,hot,no\n" * 2000
    with spy_on("decode_text") as spy:
        assert_same_result(text, show="table")
    assert [len(call.args[0]) == len(text) for call in spy.call_args_list] == [False, True]


@for_each_format
@settings(max_examples=60)
@given(rows=plain_rows, show=st.sampled_from(OUTPUT_FORMATS), data=st.data())
def test_fast_path_changes_no_result_on_mutated_input(serialize, rows, show, data):
    assert_same_result(data.draw(mutate_bytes(serialize(rows[:4]))), show=show)


@parametrize_by_id("serialize", SERIALIZERS | {"no header": format_rows})
@settings(max_examples=60)
@given(
    rows=generate_rows(DOMAINS + SPECIAL_DOMAINS, DOMAINS + SPECIAL_DOMAINS, min_rows=2),
    show=st.sampled_from(OUTPUT_FORMATS),
    header=st.sampled_from([None, None, "yes", "no"]),
)
def test_fast_path_changes_no_result_on_special_cells(serialize, rows, show, header):
    assert_same_result(serialize(rows), show=show, header=header)


@pytest.mark.parametrize(
    "first_line",
    ["a,b,y", "id,b,y", "nan,b,y", "2019,b,y", "a,1,2", "0,1,2", ",b,y", "a,b", "Plant", "", "120"],
)
@pytest.mark.parametrize("values", [range(10), [0, 1, 1], ["a", "u"], [0, "u", "a"], ["u", "v"]])
@pytest.mark.parametrize("header", [None, "yes", "no"])
def test_fast_path_changes_no_result_under_any_first_line(first_line, values, header):
    rows = zip(cycle(values), cycle([0, 1, 2]), [7, *[0, 1] * 59, 0])
    assert_same_result(f"{first_line}\n" + format_rows(rows, ","), show="table", header=header)


@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
@pytest.mark.parametrize("index", [1, 2, 999, 1000, 1001, 1002, 1003, 1500])
@pytest.mark.parametrize(
    "row", ["a b y", "a hot no", "sun hot ?", "sun hot", "  ", "--- --- ---", ".. .. ..", "1 1 1"]
)
def test_fast_path_changes_no_result_around_end_of_sample(delimiter, index, row):
    lines = ["a b y", *["sun hot no", "fog mild yes", "fog hot no"] * 500]
    lines.insert(index, row)
    assert_same_result("\n".join(lines).replace(" ", delimiter), show="table")


@pytest.mark.parametrize("value_count", [1, 2, 3, 32, 33, 256, 257])
@pytest.mark.parametrize("label_count", [1, 2, 3])
def test_bitsets_match_counter(value_count, label_count):
    rng = Random(value_count)
    column = [*range(value_count), *rng.choices(range(value_count), k=999)]
    text = format_array([[value, rng.randrange(label_count)] for value in column])
    with spy_on("count_pairs") as spy:
        actual = run_in_process(text, show="table", digits=15)
    assert spy.called == (value_count <= 256)
    with patch.object(solve, "MAX_BITSET_PAIRS", 0):
        assert actual == run_in_process(text, show="table", digits=15)


@pytest.mark.parametrize(
    "text",
    [
        "[[a;b],[c;d]]",
        "[[10, 0], [1,5 2]]",
        "[[10,0],[11,1],[]]",
        "[[0,0,1],[1,1,0],[1,1]]",
        "[[10,0,1],[11,1],[12,1,1,0]]",
        "[[10,0],5[11,1]]",
        "3\n10 2 \n11 2 5\n 3\n",
        "2\n10,0\n11 1\n",
        "a,b\rx,1\nx,0\nx,1\n\n",
    ],
)
def test_fast_path_declines_irregular_rows(text):
    with patch.object(solve, "BATCH_BYTES", 1):
        assert solve.parse_plain_rows(text.encode(), None) is None
    assert solve.parse_plain_rows(text.encode(), None) is None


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
