"""Counted rows and tables, as people paste and save them."""

import pytest
from support.runners import (
    get_stdout,
    parametrize_by_id,
    parse_rows,
    parse_with_warnings,
    transpose_columns,
)
from support.serializers import format_array, format_counted_rows, format_rows

STRING_ROWS = [["x", 1], ["y", 0]]

BINARY_ROWS = [[1, 0], [1, 1]]

VALID_COUNTED_CASES = {
    "tab before label": ("2\n1 0\t1\n0 0\t0\n", [[1, 0, 1], [0, 0, 0]]),
    "caption above two columns": ("Sample Input\n1\n0 1\n", [[0, 1]]),
    "Chinese caption": ("样例输入1：\n1\n0 1\n", [[0, 1]]),
    "caption above phrases": (
        "Sample Input\n2\na b,x,1\nc d,y,0\n",
        [["a b", "x", 1], ["c d", "y", 0]],
    ),
    "title one cell short": ("Example 1:\n2\nx y 1\nx y 1\n", [["x", "y", 1]] * 2),
    "tab after words": ("2\n0 1\tyes\n0 0\tno\n", [[0, 1, "yes"], [0, 0, "no"]]),
    "words that are unique": ("2\nx 1\ny 0\n", STRING_ROWS),
    "counted row is data": ("3\na no\nb y\nb y\n", [["a", "no"], ["b", "y"], ["b", "y"]]),
    "n m above two cells": ("2 1\n1 0\n1 1\n", BINARY_ROWS),
    "n m above two cells and header": ("2 2\nx y\n1 0\n1 1\n", BINARY_ROWS),
    "n m above two cells and queries": ("2 1\n1 0\n1 1\n1\n0\n", BINARY_ROWS),
    "n m with tab": ("2\t1\n1\t0\n1\t1\n", BINARY_ROWS),
    "n m above one row with commas": ("1 2\n0,1,0\n", [[0, 1, 0]]),
    "n m with comma": ("2,2\n0,0,1\n1,1,0\n", [[0, 0, 1], [1, 1, 0]]),
    "more queries than rows": ("1 3\n0 0 1\n3\n0 0\n0 1\n1 1\n", [[0, 0, 1]]),
    "counted row of 0 1 2": ("2\n0 1 2\n1 1 1\n", [[0, 1, 2], [1, 1, 1]]),
}

VALID_TABLE_CASES = {
    "apostrophes": ("who,ok\nO'Neil,1\nD'Arcy,0\n", [["O'Neil", 1], ["D'Arcy", 0]]),
    "leading apostrophes": ("a,b\n'90s,1\n'80s,0\n", [["'90s", 1], ["'80s", 0]]),
    "intervals": ("[0-5),1\n[0-5),0\n", [["[0-5)", 1], ["[0-5)", 0]]),
    "array in quotes": ('a,b\n"[[1]]",1\n"(x",0\n', [["[[1]]", 1], ["(x", 0]]),
    "quoted numerals are numbers": ('a,b\n"01",0\n"1",1\n', BINARY_ROWS),
    "doubled quote": ("a b\n'it''s' 1\n'y z' 0\n", [["it's", 1], ["y z", 0]]),
    "delimiter in quotes": ('a b\n"x," 1\ny 0\n', [["x,", 1], ["y", 0]]),
    "line break in quotes": ('a,b\n"x\ny",1\ny,0\n', [[r"x\ny", 1], ["y", 0]]),
    "full-width comma in quotes": ('a,b\n"x，y",1\ny,0\n', [["x，y", 1], ["y", 0]]),
    "late full-width comma": ("1,0\n" * 60 + "1，1\n", [[1, 0]] * 60 + [[1, 1]]),
    "spaces around cells": ('a , b\n"x" , 1 \n y\t,\t0\n', STRING_ROWS),
    "zero-width space": ("a,b\nx\u200b,1\ny,0\n", STRING_ROWS),
    "long indent": ("a,b\n" + " " * 100_000 + "x,1\ny,0\n", STRING_ROWS),
    "long gap": ("a b\nx" + " " * 100_000 + "1\ny 0\n", STRING_ROWS),
    "tabs that align": ("a\t\tb\nx\t1\ny\t\t0\n", STRING_ROWS),
    "commas in spaced cells": ("a b\n1,000 1\n2,500 0\n", [["1,000", 1], ["2,500", 0]]),
    "thousands between spaces": (
        "1,200 a n\n1,200 a y\n",
        [["1,200", "a", label] for label in "ny"],
    ),
    "millions between spaces": ("-1,250,000.5 a\n" * 2, [["-1,250,000.5", "a"]] * 2),
    "digit after space in CSV": ("Type 1,3,0\nType 1,4,1\n", [["Type 1", 3, 0], ["Type 1", 4, 1]]),
    "last word with comma": ("Type 1,3\nType 1,4\n", [["Type 1", 3], ["Type 1", 4]]),
    "time in CSV": ("2024-01-01 10:00,5.5,1\n" * 2, [["2024-01-01 10:00", 5.5, 1]] * 2),
    "three numbers before space": ("5,3,1 star\n" * 2, [[5, 3, "1 star"]] * 2),
    "number between spaces in CSV": ("1,Type 2,3 a\n" * 2, [[1, "Type 2", "3 a"]] * 2),
    "bold cells": ("| **a** | **b** |\n|-|-|\n| **x** | 1 |\n|y|**0**|\n", STRING_ROWS),
    "bold without outer pipes": ("a | b\n**x** | **1**\ny | 0\n", STRING_ROWS),
    "asterisks that are not bold": (
        "a|b\n*****|1\n**x** or **y**|0\n**x*y**|1\n",
        [["*****", 1], ["**x** or **y**", 0], ["x*y", 1]],
    ),
    "asterisks in CSV": ("a,b\n**x**,1\ny,0\n", [["**x**", 1], ["y", 0]]),
    "phrases after digits": ("1,2,a b\n1,3,a b\n", [[1, 2, "a b"], [1, 3, "a b"]]),
    "space after doubled quote": ('a,b\n"5"" , x" ,1\ny,0\n', [['5" , x', 1], ["y", 0]]),
    "spaces after doubled quote": ("a b\n'5''  x' 1\ny 0\n", [["5'  x", 1], ["y", 0]]),
    "space after inch mark": ('a;b\n5" ;1\n"y" ;0 ', [['5"', 1], ["y", 0]]),
    "space before line break in quotes": ('a,b\n"x \ny",1\ny,0\n', [[r"x \ny", 1], ["y", 0]]),
    "spaces in CSV cells": ("a,b\n555 12,1\n555 13,0\n", [["555 12", 1], ["555 13", 0]]),
    "semicolons in CSV cells": ("a,b\nx;,1\ny;,0\n", [["x;", 1], ["y;", 0]]),
    "empty cell is ?": ("a\tb\tc\nx\t\t1\ny\tz\t0\n", [["x", "?", 1], ["y", "z", 0]]),
    "unnamed empty columns": ("a,,b,\nx,,1,\ny,,0,\n", STRING_ROWS),
    "column of ? is kept": ("?,1,0\n?,1,1\n", [["?", 1, 0], ["?", 1, 1]]),
    "title and empty row": ("In May,,\n,,\na,b,c\n1,1,0\n1,1,1\n", [[1, 1, 0], [1, 1, 1]]),
    "wide title": ("Table of my plants\na b\nx 1\ny 0\n", STRING_ROWS),
    "header that ends in input": ("user input\nx 1\ny 0\n", STRING_ROWS),
    "grid": ("+---+---+\n| a | b |\n+===+===+\n| x | 1 |\n| y | 0 |\n+---+---+\n", STRING_ROWS),
    "rule of = signs": ("a b\n=== ===\nx 1\ny 0\n", STRING_ROWS),
    "dashes below rule": (
        "|a|b|\n|-|-|\n|-|-|\n|+|-|\n|+|+|\n",
        [list("--"), list("+-"), list("++")],
    ),
    "dashes as cells": ("a b\n- -\n+ -\n- +\n", [list("--"), list("+-"), list("-+")]),
    "pandas' footer": ("   a  b\n0  1  0\n1  1  1\n\n[2 rows x 2 columns]\n", BINARY_ROWS),
    "short header above index": ("a b\n1 1 0\n2 1 1\n3 1 0\n", [*BINARY_ROWS, [1, 0]]),
    "indented header above names": ("     a b\nann  1 0\nbob  1 1\n", BINARY_ROWS),
    "indented header above no index": ("    a b\nx 1\ny 0\n", STRING_ROWS),
    "index of concatenated frames": (",a,b\n0,1,0\n1,1,1\n2,1,0\n0,1,1\n", BINARY_ROWS * 2),
    "caption with no header": ("Sample Input 1\nx 1\nx 0\n", [["x", 1], ["x", 0]]),
    "title above two columns": ("Plants\na,b\nx,1\ny,0\n", STRING_ROWS),
    "Excel's sep line": ("sep=;\na;b\nx;1\ny;0\n", STRING_ROWS),
    "title one cell short": ("Table 2\na b c\n" + "x 1 0\n" * 5, [["x", 1, 0]] * 5),
    "prompt above frame": (">>> df\n   a  b\n" + "0  1  0\n0  1  1\n" * 3, BINARY_ROWS * 3),
    "header above row like n m": ("a,b\n2,1\n1,0\n1,1\n", [[2, 1], *BINARY_ROWS]),
    "full-width comma in cell": ("a,b\nx，y,1\ny,0\n", [["x，y", 1], ["y", 0]]),
    "full-width comma between tabs": ("a\tb\nx，y\t1\ny\t0\n", [["x，y", 1], ["y", 0]]),
    "space in every line": (
        "a b\tc\td\nx y\t1\t0\nx y\t1\t1\n",
        [["x y", *row] for row in BINARY_ROWS],
    ),
    "row of signs": ("a,b,c\n---,+,-\n+,+,+\n+,-,-\n", [["---", "+", "-"], [*"+++"], [*"+--"]]),
    "dashes below long rule": (
        "|a|b|\n|---|---|\n|-|-|\n|-|+|\n|+|+|\n",
        [[*"--"], [*"-+"], [*"++"]],
    ),
    "two words in every CSV cell": (
        "a b,c d\ne f,g h\ne f,i j\n",
        [["e f", "g h"], ["e f", "i j"]],
    ),
    "two words before tab": (
        "town\tok\nNew York\t1\nSan Jose\t0\n",
        [["New York", 1], ["San Jose", 0]],
    ),
    "two words after tab": (
        "a\tb c\n0\thigh risk\n1\tlow risk\n",
        [[0, "high risk"], [1, "low risk"]],
    ),
    "padded numbers between tabs": ("1 \t2 \ta b\n1 \t3 \ta b\n", [[1, 2, "a b"], [1, 3, "a b"]]),
    "decimal commas in two columns": ("1,5;0,0\n2,5;1,0\n", [[1.5, 0], [2.5, 1]]),
    "decimal commas between tabs": ("a\tb\n1,5\t0,125\n1,100\t1\n", [[1.5, 0.125], ["1,100", 1]]),
    "apostrophes inside cell": (
        "a,b\n'80s,1\nkids',0\nrock 'n' roll,1\n",
        [["'80s", 1], ["kids'", 0], ["rock 'n' roll", 1]],
    ),
    "missing values of pandas": ("a,b\nNaN,1\nnan,0\n<NA>,1\n", [["?", 1], ["?", 0], ["?", 1]]),
    "Unicode minus in string": ("a,b\n1,\u2212\n0,-\n", [[1, "-"], [0, "-"]]),
    "spaces on blank Markdown lines": ("|a|b|\n \n|-|-|\n \n|x|1|\n \n|y|0|\n", STRING_ROWS),
    "form feed": ("a b\n\f\nx 1\n \v\ny 0\n", STRING_ROWS),
    "unnamed index": (",a,b\n7,1,0\n3,1,1\n", BINARY_ROWS),
    "indented header above repeating index": ("   a  b\n0  1  0\n0  1  1\n", BINARY_ROWS),
    "unnamed column with duplicates": (",a,b\n7,1,0\n7,1,1\n", [[7, 1, 0], [7, 1, 1]]),
    "m that fits no count line": ("2 7\n0 7\n1 1\n", [[2, 7], [0, 7], [1, 1]]),
    "first row that occurs twice": ("x,a\ny,b\nx,a\ny,b\n", [list("xa"), list("yb")] * 2),
    "one cell of it recurs": ("x,a\nx,b\nx,a\ny,c\n", [*map(list, ["xa", "xb", "xa", "yc"])]),
}


@parametrize_by_id("text, expected_rows", VALID_COUNTED_CASES)
def test_parse_input_accepts_counted_rows_without_warnings(text, expected_rows):
    table, warnings = parse_with_warnings(text)
    assert (table.input_format, transpose_columns(table.columns)) == ("counted", expected_rows)
    assert warnings == []


@parametrize_by_id("text, expected_rows", VALID_TABLE_CASES)
def test_parse_input_accepts_table_without_warnings(text, expected_rows):
    table, warnings = parse_with_warnings(text)
    assert (table.input_format, transpose_columns(table.columns)) == ("table", expected_rows)
    assert warnings == []


@pytest.mark.parametrize(
    "serialize", [format_array, format_counted_rows, lambda rows: format_rows(rows, ",")]
)
@pytest.mark.parametrize("irregular_row", [[10, 1, 0], ["1.0", 0, 1], [-1, 0, 1], ["x", 1, 1]])
@pytest.mark.parametrize("index", [17_000, 29_999])
def test_irregular_row_in_large_input_is_parsed(serialize, irregular_row, index):
    rows = [[number % 2, number % 3, number % 5] for number in range(30_000)]
    rows[index] = irregular_row
    text = serialize(rows)
    rows[index] = [1 if cell == "1.0" else cell for cell in irregular_row]
    assert parse_rows(text) == rows
    assert get_stdout(text, show="table", by="gain", branches="values") == get_stdout(
        format_array(rows, " "), show="table", by="gain"
    )


def test_quoted_phrases_between_tabs_stay_whole():
    assert parse_rows('"my town"\tok\n"New York"\t1\n"San Jose"\t0\n') == [
        ["New York", 1],
        ["San Jose", 0],
    ]
