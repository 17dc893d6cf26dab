"""Each data check: when it warns, what it names, and what suppresses it."""

import pytest
from support.runners import collect_warnings, parametrize_by_id
from support.serializers import format_array, format_counted_rows, format_rows

LABELS = "nnnnyyyy"

SOIL_COLUMN = "aabbaabb"


def build_table_text(column=SOIL_COLUMN, labels=LABELS):
    return format_rows([["tested", "soil", "ok"], *zip(column, SOIL_COLUMN, labels)], "\t")


WARNING_CASES = {
    "singleton label": (build_table_text(labels=[*"nnnnyyy", "total"]), "'total' (line 9"),
    "constant label": (build_table_text(labels="yyyyy"), "column ok is not the label"),
    "labels that are unique": (build_table_text(labels="abcdefgh"), "--label"),
    "names with duplicate": (build_table_text("abcdefga"), "column tested has 7"),
    "increasing integers": (
        build_table_text([1, 2, 3, 6, 7, 10, 14, 15]),
        "column tested is strictly increasing",
    ),
    "question mark": (build_table_text("aa?aabb?"), "'?' (line 4, column tested)"),
    "empty cell": (build_table_text(["a", "", *"aaabbb"]), "'?' (line 3, column tested)"),
    "marker among continuous values": (build_table_text([30, 20, "NA", 10] * 2), "'NA' (line 4"),
    "letter for digit": (build_table_text([30, "4O", "NA", 10] * 2), "'4O' (line 3"),
    "two markers": (
        build_table_text([30, "", "NA", 10] * 2),
        "'NA' are two strings, so the column",
    ),
    "unit": (build_table_text([1.5, 2.5, 3.5, "3kg"] * 2), "'3kg' (line 5"),
    "numbers with units": (
        build_table_text(["40K", "55K", "70K", "125K"] * 2),
        "'40K' (line 2, column tested)",
    ),
    "percentages": (build_table_text(["15%", "-2.5%", "0%", "7 %"] * 2), "'15%' (line 2"),
    "thousands commas": (
        build_table_text(["1,500", "2,500", "1,250,000", "$1,000"] * 2),
        "'1,500' (line 2",
    ),
    "class that isn't last": (build_table_text().replace("tested", "Class"), "use --label Class"),
    "same in Chinese": (build_table_text(labels="ny").replace("tested", "类别"), "--label"),
    "case": (build_table_text("aAbbaabb"), "and 'A' (line 3"),
    "period": (build_table_text(labels=["yes", "yes.", "no", "no"] * 2), "and 'yes.' (line 3"),
    "stray comma in spaced rows": ("3\n0 0\n1, 1\n1 0\n", "and '1,' (line 3"),
    "both quote characters": ("a,b\n1,0\n'1',1\n\"2\",1\n", "(line 3, column a)"),
    "space in array": ("[[0,'a'],[1,'a ']]", "and 'a ' (row 2"),
    "full-width letter": (build_table_text("aａbbaabb"), "and 'ａ' (line 3"),
    "NA in feature": (build_table_text(["a", "NA", "b", "b"] * 2), "'NA' (line 3, column tested)"),
    "null label": (
        build_table_text(labels=["n", "null", "y", "y"] * 2),
        "'null' (line 3, column ok)",
    ),
    "minus sign": (build_table_text("a-bba-bb"), "'-' (line 3, column tested)"),
    "unique strings in 4 rows": (build_table_text("abcd"), "column tested has 4"),
    "ID with duplicates": (build_table_text().replace("tested", "Day_ID"), "Day_ID has an ID name"),
    "row weights": (build_table_text([30, 5] * 4).replace("tested", "Count"), "repeat each row"),
    "mixed delimiters": ("sun hot\tno\nsun hot\tyes\nfog hot\tno\n", "the same delimiter"),
    "thousands points": ("rent;ok\n800;n\n1.100;y\n950,5;n\n", "'1.100' (line 3, column rent)"),
    "decimals in judge input": ("[[1.5,0],[2,0],[3,1],[4,1]]", "--branches thresholds"),
    "names in array": (
        format_array([["tested", "ok"], *zip(SOIL_COLUMN, LABELS)]),
        "row 1: parsed as data",
    ),
    "names that are counted": (
        format_counted_rows([["tested", "ok"], *zip(SOIL_COLUMN, LABELS)]),
        "line 2: parsed as data",
    ),
}

NO_WARNING_CASES = {
    "singleton label in four rows": build_table_text(labels="nnny"),
    "constant label in four rows": build_table_text(labels="yyyy"),
    "constant label in judge input": format_counted_rows([[0, 1]] * 5),
    "values for just three quarters": build_table_text("abcdefab"),
    "integers that also decrease": build_table_text([11, 12, 13, 16, 17, 10, 24, 25]),
    "integers with duplicate": build_table_text([11, 11, 13, 16, 17, 20, 24, 25]),
    "increasing decimals": build_table_text([n + 0.5 for n in range(8)]),
    "increasing integers as only feature": format_rows(
        [["tested", "ok"], *zip(range(10, 90, 10), LABELS)]
    ),
    "string among categorical integers": build_table_text([2, 3, 4, "5more"] * 2),
    "three numbers with units": build_table_text(["40K", "55K", "70K", "70K"] * 2),
    "ranges": build_table_text(["0-10", "10-30", "30-60", ">60"] * 2),
    "label's name in last column too": build_table_text()
    .replace("tested", "y")
    .replace("ok", "class"),
    "label's name in judge input": "2\nclass a\n0 0\n1 1\n",
    "case between columns": "[[Hot,hot],[Cold,cold]]",
    "quoted numeral in array": "[['1',0],[1,1]]",
    "periods alone": "[['.',0],[',',1]]",
    "judge input with all others": format_counted_rows(
        [*zip("ab?defga", [1, 20, "NA", 30] * 2, "nnnnyyyz")]
    ),
    "minus beside plus": build_table_text("+-+-+-+-"),
    "strings under weight name": build_table_text().replace("tested", "count"),
    "ID name on only feature": "id,y\n1,a\n1,b\n",
    "single word among phrases": "a b,no\na b,yes\nc,no\n",
    "point in every number": "rent;ok\n1.200;n\n1.100;y\n",
    "point that cannot separate thousands": "rent;ok\n800;n\n1.100;y\n1.5;n\n",
    "points between commas": "rent,ok\n800,n\n1.100,y\n",
    "3 decimals in judge input": "[[1.5,0],[2.5,0],[3.5,1]]",
    "integers with points in judge input": "[[1.0,0],[2.0,0],[3.0,1],[4.0,1]]",
    "names in four rows": "[[a,b],[0,0],[1,1],[1,1]]",
}


@parametrize_by_id("text, expected_substring", WARNING_CASES)
def test_data_check_gives_one_warning(text, expected_substring):
    (warning,) = collect_warnings(text)
    assert expected_substring in warning


@parametrize_by_id("text", NO_WARNING_CASES)
def test_data_checks_accept_plausible_input(text):
    assert collect_warnings(text) == []


@pytest.mark.parametrize(
    "column, query", [("aabbaabb", "A"), ([0, 1] * 4, "2"), ([10, 20] * 4, "35C")]
)
def test_unseen_query_value_gets_warning(column, query):
    [warning] = collect_warnings(build_table_text(column) + f"{query}\ta\t?\n", show="predictions")
    assert f"query value '{query}' (line 10, column tested)" in warning


def test_unseen_number_in_continuous_column_gets_no_warning():
    assert collect_warnings(build_table_text([10, 20] * 4) + "35\ta\t?\n", show="predictions") == []


def test_unrelated_findings_each_get_warning():
    text = format_rows(
        [["a", "b", "ok"], *zip("?x" * 4, ["1K", "2K", "3K", "4K"] * 2, LABELS)], ","
    )
    assert ["column a" in warning for warning in collect_warnings(text)] == [True, False]


@pytest.mark.parametrize(
    "column",
    [
        "a?" * 4,
        [10, 20, "4O", 30] * 2,
        [10, 20, "4O", "3O"] * 2,
        "abcdefga",
        "aAbb" * 2,
        ["1K", "2K", "3K", "4K"] * 2,
        ["800", "1.100"] * 4,
    ],
)
def test_warning_has_first_case_and_other_columns(column):
    rows = [["p", "q", "r", "s", "ok"], *zip(column, SOIL_COLUMN, column, column, LABELS)]
    [warning] = collect_warnings(format_rows(rows, ";"))
    assert "column p" in warning and "columns r, s)" in warning


def test_warning_lists_at_most_ten_other_columns():
    rows = [[f"c{index}" for index in range(14)], ["?"] * 13 + [0], [1] * 14]
    [warning] = collect_warnings(format_rows(rows, ","))
    assert "c9, c10, ...)" in warning


CONDITION_COLUMNS = {
    "'?'": "a?" * 4,
    "'4O'": [10, 20, "4O", 30] * 2,
    "'5O'": ["NA", 20, "5O", 30] * 2,
    "has 7 values": "abcdefga",
    "'B'": "aabB" * 2,
    "'1K'": ["1K", "2K", "3K", "4K"] * 2,
}


def test_no_warning_hides_another():
    header = ["first", *"abcdef", "Day_ID", "ok"]
    columns = [range(10, 90, 10), *CONDITION_COLUMNS.values(), SOIL_COLUMN, ["null", "y"] * 4]
    warnings = collect_warnings(format_rows([header, *zip(*columns)], ","))
    for substring in [*CONDITION_COLUMNS, "first is strictly", "Day_ID has an ID", "'null'"]:
        assert sum(substring in warning for warning in warnings) == 1


def test_marker_and_typos_in_one_column_are_all_reported():
    warnings = collect_warnings(build_table_text(["?", "NA", "4O", 30] * 2))
    assert ["'?' (" in warnings[0], "'4O' (" in warnings[1]] == [True, True]


def test_unseen_values_in_two_columns_are_both_reported():
    [warning] = collect_warnings(build_table_text() + "x\ta\t?\na\tz\t?\n", show="predictions")
    assert "column tested" in warning and "column soil" in warning


@pytest.mark.parametrize(
    "name",
    [
        "names with duplicate",
        "increasing integers",
        "ID with duplicates",
        "decimals in judge input",
    ],
)
def test_branches_values_suppresses_warning(name):
    assert collect_warnings(WARNING_CASES[name][0], branches="values") == []


@pytest.mark.parametrize("name", ["names with duplicate", "increasing integers", "unit", "case"])
def test_ignore_suppresses_warning(name):
    assert collect_warnings(WARNING_CASES[name][0], ignore=["tested"]) == []


def test_label_option_suppresses_label_position_warning():
    assert collect_warnings(WARNING_CASES["class that isn't last"][0], label="ok") == []


def test_keep_suppresses_increasing_column_warning():
    assert collect_warnings(WARNING_CASES["increasing integers"][0], keep=["tested"]) == []


def test_unique_numbers_with_units_get_hint():
    text = build_table_text([f"{n}K" for n in range(125, 133)])
    assert "'125K'); to score it, write plain numbers" in collect_warnings(text)[0]
    assert "write plain numbers" in collect_warnings(text, keep=["tested"])[-1]
