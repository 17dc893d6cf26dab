"""solve_judge_input gives the command line's answer, or raises ValueError."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.runners import get_stdout, run_in_process
from support.strategies import generate_rows, mutate_bytes

import solve

NUMBERS = [[0, 1], ["1", "1.0", "01", "-2.5", "1e1", "10"]]
WORDS = [["hot", "<=30", "31..40", "?", "-", "是"], ["'a'", "a", "'1'", "1", "'01'"]]
ODD_CELLS = [
    ["'a,b'", "'a b'", '"a"', "'a'", "''", "a b", "a;b", "a|b", "O'Neil", "...", "---", "#"],
    [
        "\u212b",
        "\xc5",
        "A\u030a",
        "\u22121",
        "-1",
        "a\u200b",
        "a",
        "1，0",
        "a\fb",
        "a\xa0b",
        "\\x61",
    ],
]


@st.composite
def generate_array(draw, domains):
    spaces = st.sampled_from(["", "", " ", "\t", "\n", "\r\n  "])

    def format_list(items):
        return "[" + ",".join(f"{draw(spaces)}{item}{draw(spaces)}" for item in items) + "]"

    rows = draw(generate_rows(domains, domains))[:6]
    return draw(spaces) + format_list(map(format_list, rows)) + draw(spaces)


@st.composite
def generate_counted_rows(draw, domains, delimiter_sets):
    delimiters = st.sampled_from(draw(st.sampled_from(delimiter_sets)))
    rows = draw(generate_rows(domains, domains))[:6]
    lines = [
        "".join(f"{cell}{draw(delimiters)}" for cell in features) + str(label)
        for *features, label in rows
    ]
    line_ending = draw(st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n", "\n "]))
    return line_ending.join([str(len(rows)), *lines]) + line_ending * draw(st.integers(0, 2))


valid_inputs = st.one_of(
    generate_array(NUMBERS + WORDS),
    generate_counted_rows(NUMBERS + WORDS, [[" ", "  ", "\u3000"], ["\t", " \t"]]),
    generate_counted_rows(NUMBERS, [[" ", "\t"]]),
)
odd_inputs = st.one_of(
    generate_array(NUMBERS + ODD_CELLS),
    generate_counted_rows(NUMBERS + WORDS + ODD_CELLS, [[" "], ["\t"]]),
    generate_counted_rows(NUMBERS + WORDS, [[" ", "\t", "\t\t"], ["\t", "\t\t"]]),
    valid_inputs.flatmap(mutate_bytes).map(lambda data: data.decode(errors="replace")),
)


@settings(max_examples=200)
@given(text=valid_inputs)
def test_valid_input_gets_answer_of_command_line(text):
    assert solve.solve_judge_input(text) == get_stdout(text)


@settings(max_examples=600)
@given(text=odd_inputs)
def test_odd_input_never_gets_another_answer(text):
    try:
        answer = solve.solve_judge_input(text)
    except ValueError:
        return
    assert run_in_process(text).stdout == answer + "\n"


def test_tab_delimited_cell_may_hold_spaces():
    assert solve.solve_judge_input("2\nsunny hot\tno\nsunny mild\tyes\n") == "0 1.00"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0\n",
        "3\n0 1\n1 0\n",
        "2\n0 1 1\n0\n",
        "\t2\n0\t1\n1\t0\n",
        "2\n0\t\t1\n1\t\t0\n",
        "[[0,1],[1 0,1]]",
        "[]",
        "[[0],[1]]",
        "[[0,1,],[1,0,]]",
        "[[0,0,0],[0,1],[1,1,1,1]]",
        "[[0,0,0],[0,1,1],[1,0,0]];",
        "[['a,b',0],['c,d',1]]",
    ],
)
def test_malformed_input_raises_value_error(text):
    with pytest.raises(ValueError, match="text must"):
        solve.solve_judge_input(text)
