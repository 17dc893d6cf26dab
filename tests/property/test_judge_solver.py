"""solve_judge_input reads as a judge's own solution does, and its scores are exact."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.datasets import EXACT_JUDGE_CASES
from support.runners import get_stdout, parametrize_by_id
from support.serializers import format_array, format_counted_rows
from support.strategies import generate_rows, mutate_bytes

import solve

PLAIN_CELLS = [
    [0, 1],
    ["1", "1.0", "01", "-2.5", "1e1", "10"],
    ["hot", "<=30", "31..40", "?", "-", "是"],
]
# Within one list, all the cells are different values.
TOKENS = [
    ["(0,5]", "[5,9)", "≤30", "C#", "master's", "'", '"', "'a'", "a", "'1'", "1"],
    ["...", "---", "a;b", "a|b", "1/2", "2/4", "1_0", "10", "nan", "inf", "\udce6\udc99\udcb4"],
]
ARRAY_CELLS = [
    ["'(0, 5]'", "'[a], [b]'", '"it\'s"', r"'it\'s, too'", r'"\\"', "''", "' '", "'1'", "1"],
    ["O'Neil", "D'Arcy", "New York", "C#", "≤30", "nan", "\udce6\udc99\udcb4"],
]


@st.composite
def generate_array(draw, rows):
    spaces = st.sampled_from(["", "", " ", "\t", "\n", "\r\n  "])

    def format_list(items):
        body = ",".join(f"{draw(spaces)}{item}{draw(spaces)}" for item in items)
        return "[" + body + draw(st.sampled_from(["", "", ","])) + "]"

    return draw(spaces) + format_list(map(format_list, rows)) + draw(spaces)


@st.composite
def generate_counted_rows(draw, rows):
    delimiter = draw(st.sampled_from([" ", "  ", "\u3000", "\t", " \t"]))
    lines = [delimiter.join(map(str, row)) for row in rows]
    line_ending = draw(st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n", "\n "]))
    return line_ending.join([str(len(rows)), *lines]) + line_ending * draw(st.integers(0, 2))


def generate_few_rows(domains):
    return generate_rows(domains, domains).map(lambda rows: rows[:6])


def encode_cells(rows):
    """Return `rows` with an integer for each distinct cell, which changes no score."""
    codes = {}
    return [[codes.setdefault(cell, len(codes)) for cell in row] for row in rows]


plain_inputs = st.one_of(
    generate_few_rows(PLAIN_CELLS).flatmap(generate_array),
    generate_few_rows(PLAIN_CELLS).flatmap(generate_counted_rows),
)


@settings(max_examples=200)
@given(text=plain_inputs)
def test_plain_input_gets_answer_of_command_line(text):
    assert solve.solve_judge_input(text) == get_stdout(text)


@settings(max_examples=100)
@given(
    rows=generate_few_rows(TOKENS),
    prefix=st.sampled_from(["", "\ufeff", "\udcef\udcbb\udcbf", "\n \n"]),
    suffix=st.sampled_from(["", "\nEND", "\n0 1\n1 0\n", "\n\x1a"]),
    data=st.data(),
)
def test_counted_rows_hold_any_tokens(rows, prefix, suffix, data):
    text = prefix + data.draw(generate_counted_rows(rows)) + suffix
    assert solve.solve_judge_input(text) == get_stdout(format_counted_rows(encode_cells(rows)))


@settings(max_examples=100)
@given(
    rows=generate_few_rows(ARRAY_CELLS),
    prefix=st.sampled_from(["", "\ufeff", "data = ", "3\n", "Here's a ' quote:\n"]),
    suffix=st.sampled_from(["", ";", "\nThat's 'all"]),
    data=st.data(),
)
def test_array_holds_any_quoted_text(rows, prefix, suffix, data):
    text = prefix + data.draw(generate_array(rows)) + suffix
    assert solve.solve_judge_input(text) == get_stdout(format_array(encode_cells(rows)))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("2 anything\n0 0 0\n0 1 1\n", "1 1.00"),
        ("2\nsunny hot\tno\nsunny mild\tyes\n", "1 1.00"),
        ("""[['a', 0, 0], ["a", 1, 1], [a, 1, 2]]""", "1"),
        ("[[7,0,0],[7,0,1],[7,1,0],[7,1,1]]", "1"),
        ("[[7,7,0],[7,7,1]]", "0"),
    ],
    ids=["rest of first line", "tab", "kinds of quote", "constant feature", "all constant"],
)
def test_judge_input_gives_expected_output(text, expected):
    assert solve.solve_judge_input(text) == expected


@parametrize_by_id("text, expected", EXACT_JUDGE_CASES)
def test_output_is_exact(text, expected):
    assert solve.solve_judge_input(text) == expected == get_stdout(text)


@settings(max_examples=300)
@given(text=plain_inputs.flatmap(mutate_bytes).map(partial(bytes.decode, errors="replace")))
def test_damaged_input_gives_index_or_value_error(text):
    try:
        outcome = solve.solve_judge_input(text).split()[0]
    except Exception as error:
        outcome = type(error)
    assert outcome in (ValueError, *map(str, range(10)))


@given(rows=generate_few_rows(ARRAY_CELLS), data=st.data())
def test_truncated_array_raises_value_error(rows, data):
    text = format_array(rows).strip()
    with pytest.raises(ValueError):
        solve.solve_judge_input(text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0\n",
        "-1\n0 1\n1 0\n",
        "a b\n0 1\n",
        "3\n0 1\n1 0\n",
        "2\n0 1 1\n0 1\n",
        "2\n0\n1\n",
        "2\n0\n0 1\n",
        "[]",
        "[[]]",
        "[[0,1],[]]",
        "[0,1,0]",
        "[[0],[1]]",
        "[[0,0,0],[0,1],[1,1,1,1]]",
        "[[0,1],[1,0]]\n[0,1]",
        "[0,1]\n[[0,1],[1,0]]",
        "[[0,1]],[[1,0]]",
        "[[0,1], ..., [1,0]]",
        "[[" + "'a', " * 99,
    ],
)
def test_malformed_input_raises_value_error(text):
    with pytest.raises(ValueError):
        solve.solve_judge_input(text)
