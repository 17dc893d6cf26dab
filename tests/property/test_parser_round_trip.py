"""Random tables in each common format parse back to their rows, or cause the right message."""

import json
import re
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.runners import get_error, parse_with_warnings, run_in_process, transpose_columns
from support.serializers import (
    format_array,
    format_counted_rows,
    format_rows,
    format_rows_with_queries,
)
from support.strategies import generate_rows, mutate_bytes

NUMBERS = [[0, 1], [3, 4, 5], [Decimal(eighths) / 8 for eighths in range(-99, 99)]]
WORDS = [["sunny", "rain", "fog"], ["hot", "mild"], ["是", "否"], ["C:", "D:"], ["+", "-x"]]
PHRASES = [["light rain", "heavy rain", "dry"], ["New York", "San Jose"]]
VALUES_WITH_DELIMITERS = [["a, b", 'say "x"', "it's"], ["x;y", "[z]", "p|q"]]
COLUMN_NAMES = ["soil", "pot", "age", "风", "B", "x_1", "Play?"]


def quote_cells(rows, quote='"'):
    def quote_cell(value):
        return quote + value.replace(quote, quote * 2) + quote if isinstance(value, str) else value

    return [list(map(quote_cell, row)) for row in rows]


def add_row_index(rows, index_header):
    return [[*index_header, *rows[0]]] + [[index, *row] for index, row in enumerate(rows[1:])]


def pad_cells(rows):
    return [[f"{cell:>8}" for cell in row] for row in rows]


def format_markdown(rows):
    header, *body = ["| " + " | ".join(map(str, row)) + " |\n" for row in rows]
    return header + "|" + ":---:|" * len(rows[0]) + "\n" + "".join(body)


def use_decimal_commas(rows):
    return [[str(cell).replace(".", ",") for cell in row] for row in rows]


def convert_to_literals(rows):
    return [[repr(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def format_literals(rows, delimiter=","):
    return format_array(convert_to_literals(rows), delimiter)


def format_json(rows, indent=None):
    return json.dumps(rows, default=float, indent=indent)


# Each format has a serializer, and the strings that it can represent.
OPTIONAL_HEADER_FORMATS = {
    "spaces": (format_rows, WORDS),
    "aligned": (lambda rows: format_rows(pad_cells(rows), "  "), WORDS),
    "commas": (lambda rows: format_rows(rows, ","), WORDS),
    "comma and space": (lambda rows: format_rows(rows, ", "), WORDS),
    "full-width commas": (lambda rows: format_rows(rows, "，"), WORDS),
    "double quotes": (
        lambda rows: format_rows(quote_cells(rows), ","),
        PHRASES + VALUES_WITH_DELIMITERS,
    ),
    "single quotes": (
        lambda rows: format_rows(quote_cells(rows, "'")),
        [*PHRASES, ["a, b", "it's"]],
    ),
    "empty outer columns": (
        lambda rows: format_rows([["", *row, ""] for row in rows], ",") + ",,\n",
        WORDS,
    ),
}
HEADER_FORMATS = {
    "tabs": (lambda rows: format_rows(rows, "\t"), WORDS + PHRASES),
    "commas and phrases": (lambda rows: format_rows(rows, ","), PHRASES),
    "semicolons": (lambda rows: format_rows(use_decimal_commas(rows), ";"), WORDS + PHRASES),
    "Markdown": (format_markdown, WORDS + PHRASES),
    "pandas CSV": (lambda rows: format_rows(add_row_index(rows, [""]), ","), WORDS + PHRASES),
    "pandas print": (lambda rows: format_rows(pad_cells(add_row_index(rows, [""]))), WORDS),
    "R table": (lambda rows: format_rows(quote_cells(add_row_index(rows, []))), WORDS + PHRASES),
}
COUNTED_FORMATS = {
    "n": (format_counted_rows, WORDS),
    "n m": (lambda rows: f"{len(rows)} {len(rows[0])}\n" + format_rows(rows), WORDS),
    "n and commas": (lambda rows: f"{len(rows)}\n" + format_rows(rows, ","), WORDS),
    "queries": (lambda rows: format_rows_with_queries(rows, [rows[0][:-1]] * 30), WORDS),
}
ARRAY_FORMATS = {
    "bare words": (format_array, WORDS + PHRASES),
    "full-width array": (lambda rows: format_literals(rows, "，"), WORDS + VALUES_WITH_DELIMITERS),
    "Python": (lambda rows: "data = " + format_literals(rows, ", "), VALUES_WITH_DELIMITERS),
    "trailing commas": (lambda rows: format_array(rows).replace("]", ",]"), WORDS),
    "comments": (lambda rows: format_array(rows).replace("],", "],  # a [note]\n"), WORDS),
    "tuples": (lambda rows: re.sub(r"\[([^][]*)\]", r"(\1)", format_literals(rows)), WORDS),
    "NumPy print": (
        lambda rows: format_literals(rows, " ").replace("] [", "]\n ["),
        VALUES_WITH_DELIMITERS,
    ),
    "NumPy repr": (lambda rows: f"array({format_literals(rows).strip()}, dtype='<U9')", WORDS),
    "JSON": (format_json, WORDS + VALUES_WITH_DELIMITERS),
    "indented JSON": (lambda rows: format_json(rows, "\t"), WORDS + VALUES_WITH_DELIMITERS),
}
FORMATS = OPTIONAL_HEADER_FORMATS | HEADER_FORMATS | COUNTED_FORMATS | ARRAY_FORMATS
for_each_format = pytest.mark.parametrize(
    "format_name, has_header",
    [(name, False) for name in FORMATS if name not in HEADER_FORMATS]
    + [(name, True) for name in OPTIONAL_HEADER_FORMATS | HEADER_FORMATS],
)

TEXT_TRANSFORMS = [
    lambda text: f"```text\n{text}\n```\n",
    lambda text: ["Sample Input:\n", "输入\n"][len(text) % 2] + text,
    lambda text: text.replace("\n", "\n\n"),
    lambda text: text.replace("\n", " \n"),
    lambda text: text.replace(" ", "\xa0"),
    lambda text: text.replace(" ", "\u3000"),
    str.rstrip,
    lambda text: "\ufeff" + text,
]
ROW_CORRUPTIONS = [lambda row: row[1:], lambda row: [row[0], *row]]


@st.composite
def generate_table(draw, format_name):
    """Draw a header and rows. Each row occurs twice, so that the first doesn't look like names."""
    domains = NUMBERS + FORMATS[format_name][1]
    rows = draw(generate_rows(domains, domains, min_rows=3)) * 2
    return draw(st.permutations(COLUMN_NAMES))[: len(rows[0])], rows


@st.composite
def apply_text_transforms(draw, text):
    for transform in TEXT_TRANSFORMS:
        if draw(st.booleans()):
            text = transform(text)
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))


def is_ambiguous_first_row(rows):
    """Return whether it could be a count line, pandas' names, or a header that has copies."""
    first_row = rows[0]
    other_rows = [row for row in rows if row != first_row]
    name_count = sum(
        isinstance(cell, str) and cell not in other_cells
        for cell, *other_cells in zip(first_row, *other_rows)
    )
    is_default_header = first_row == list(range(len(first_row)))
    return is_default_header or first_row[1:] in ([1], [2]) or 2 * name_count >= len(first_row)


@for_each_format
@settings(max_examples=15)
@given(data=st.data())
def test_parse_input_restores_serialized_rows(format_name, has_header, data):
    header, rows = data.draw(generate_table(format_name))
    if format_name in OPTIONAL_HEADER_FORMATS and not has_header:
        assume(not is_ambiguous_first_row(rows))
    text = FORMATS[format_name][0]([header, *rows] if has_header else rows)
    table, warnings = parse_with_warnings(data.draw(apply_text_transforms(text)))
    assert (transpose_columns(table.columns), warnings) == (rows, [])
    assert list(table.header) == (header if has_header else [])


@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=15)
@given(data=st.data(), corrupt_row=st.sampled_from(ROW_CORRUPTIONS))
def test_row_of_wrong_width_is_rejected_with_its_location(format_name, data, corrupt_row):
    header, rows = data.draw(generate_table(format_name))
    assume(len(header) > 2)  # otherwise a short row could be a query count line
    if format_name not in COUNTED_FORMATS | ARRAY_FORMATS:
        rows = [header, *rows]
    index = data.draw(st.integers(2, len(rows) - 1))
    rows[index] = corrupt_row(rows[index])
    if format_name in ("Markdown", "empty outer columns"):
        assume(len(rows[index]) > len(header))  # their trailing delimiter completes a short row
    extra_line_count = 1 if format_name in (*COUNTED_FORMATS, "Markdown") else 0
    unit = "row" if format_name in ARRAY_FORMATS else "line"
    error = get_error(FORMATS[format_name][0](rows))
    cause = "expected . cells|unexpected space, comma, quote"
    assert re.match(f"{unit} {index + 1 + extra_line_count}: ({cause})", error)


@for_each_format
@settings(max_examples=15)
@given(
    data=st.data(),
    show=st.sampled_from(["gain", "table", "steps", "tree", "mermaid", "predictions"]),
    header_option=st.sampled_from([None, "yes", "no"]),
)
def test_mutated_input_gives_result_or_one_error(
    format_name, has_header, data, show, header_option
):
    header, rows = data.draw(generate_table(format_name))
    text = FORMATS[format_name][0]([header, *rows[:6]] if has_header else rows[:6])
    result = run_in_process(data.draw(mutate_bytes(text)), show=show, header=header_option)
    prefixes = [line.split()[0] for line in result.stderr.splitlines()]
    if result.status == 0:
        assert set(prefixes) <= {"read", "warning:"}
    else:
        assert (result.status, result.stdout, prefixes) == (2, "", ["error:"])
