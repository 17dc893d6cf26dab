"""Nested arrays, as Python, JSON and NumPy write them."""

from decimal import Decimal

from support.runners import parametrize_by_id, parse_with_warnings, transpose_columns

VALID_ARRAY_CASES = {
    "numerals by value": ("[[1,1.0,01,+1,1e0,１]]", [[1] * 6]),
    "quoted numerals are strings": ("[[-0.50,'01','1']]", [[Decimal("-0.5"), "01", "1"]]),
    "words that are no numbers": ("[[?,None,nan,inf,1_0]]", [["?", "None", "nan", "inf", "1_0"]]),
    "beyond float": ("[[9007199254740993,9007199254740992]]", [[2**53 + 1, 2**53]]),
    "full-width digits and Unicode minus": ("[[１.５,\u22121]]", [[Decimal("1.5"), -1]]),
    "syntax in quotes": ("[['a],[b', \"it's\", 'a # b']]", [["a],[b", "it's", "a # b"]]),
    "quoted dots": ("[['...',1]]", [["...", 1]]),
    "code is text": ("[[__import__,1/0]]", [["__import__", "1/0"]]),
    "accents are composed": ("[[caf\xe9,cafe\u0301]]", [["caf\xe9", "caf\xe9"]]),
    "punctuation in bare words": ("[[O'Neil,C#]]", [["O'Neil", "C#"]]),
    "escapes": (r"""[['\'\\n\t\xe9', 'C:\data']]""", [["'\\n\\t\xe9", "C:\\data"]]),
    "JSON's escapes": (r'[["\ud83d\ude00", "\/"]]', [["\U0001f600", "/"]]),
    "full-width comma": ("[[0,1，2]]", [[0, 1, 2]]),
    "full-width comma in quotes": ("[['x，y'，1]]", [["x，y", 1]]),
    "no commas": ("[['a,b' 'c']]", [["a,b", "c"]]),
    "no commas, and one in later cell": ("[[1 'a,b']]", [[1, "a,b"]]),
    "program": ("import numpy as np\nx = np.array([  # [a]\n [0, 1],  # 'b\n]); # c", [[0, 1]]),
    "caption with comma": ("Input, as given: [[0, 1]]", [[0, 1]]),
    "notebook prompt": ("Out[3]: [[0, 1]]", [[0, 1]]),
    "annotation": ("data: list[list[int]] = [[0, 1]]", [[0, 1]]),
    "numbered caption": ("Example #1: [[0, 1]]", [[0, 1]]),
    "apostrophe in caption": ("Today's data: [[0, 1]]", [[0, 1]]),
    "caption that starts like comment": ("#1: [[0, 1]]", [[0, 1]]),
    "array in comment above": ("# such as [[7, 7]]\n[[0, 1]]", [[0, 1]]),
    "list of names above": ("names = ['a', 'y']\nquery = [0]\nrows = [[0, 1]]", [[0, 1]]),
    "array with label name": ("labels = np.array([[0, 1]])", [[0, 1]]),
    "escaped Unicode minus": (r'[["\u2212", "-"]]', [["-", "-"]]),
    "dtype": ("array([[0, 1]],\n      dtype=object)", [[0, 1]]),
    "shape and dtype": ("array([[0, 1]], shape=(1, 2),\n dtype=int8)", [[0, 1]]),
    "NumPy's scalars": ("[(np.int64(1), np.float32(0.5), np.str_('a)'))]", [[1, 0.5, "a)"]]),
    "NumPy call in quotes": ("[['np.int64(1)', 1]]", [["np.int64(1)", 1]]),
}


@parametrize_by_id("text, expected_rows", VALID_ARRAY_CASES)
def test_parse_input_accepts_array_without_warnings(text, expected_rows):
    table, warnings = parse_with_warnings(text)
    assert (table.input_format, transpose_columns(table.columns)) == ("array", expected_rows)
    assert warnings == []
