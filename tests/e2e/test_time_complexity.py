"""Inputs on which a quadratic parser would exceed the timeout by minutes or hours."""

from support.runners import parametrize_by_id, run_cli
from support.serializers import format_array

REPEAT_COUNT = 1_000_000

PATHOLOGICAL_INPUTS = {
    "flat array unclosed": ("[" + "0,1," * REPEAT_COUNT, 2),
    "spaces after name": ("a=" + " " * REPEAT_COUNT + "x", 2),
    "spaces after dtype": ("array([[0, 1]], dtype=int" + " " * REPEAT_COUNT, 2),
    "escaped quotes beside np.int64": ("[[np.int64(1), " + "\\'" * REPEAT_COUNT + "]]", 2),
    "padded numerals": (format_array([[f"' {n}'", n % 2] for n in range(REPEAT_COUNT // 5)]), 0),
    "spaces after caption": ("input" + " " * REPEAT_COUNT + "x\n", 2),
    "repeated caption": ("输入" * REPEAT_COUNT + " x\n", 2),
    "brackets in comments": ("#[\n" * (REPEAT_COUNT // 10), 2),
    "spaces before apostrophe": ("a b\nx" + " " * REPEAT_COUNT + "O'Neil\nx y\n", 0),
    "spaces before quote": ("a b\nx" + " " * REPEAT_COUNT + '1\n"x" 0 \n', 0),
    "doubled quotes": ("a,b \n" + '"' + ',""' * REPEAT_COUNT, 2),
    "blank lines": ("\n" * REPEAT_COUNT + "x", 2),
    "commas in number with unit": (
        "a\tb\n1" + "," * 100_000 + "a1\t0\n" + "2K\t0\n3K\t1\n4K\t0\n" * 9,
        0,
    ),
    "categorical integers with decimals": ("a,b\n" + "1.0,0\n2.0,1\n" * (REPEAT_COUNT // 10), 0),
}


@parametrize_by_id("text, status", PATHOLOGICAL_INPUTS)
def test_parser_runs_in_linear_time(text, status):
    assert run_cli(text)[0] == status
