"""The label, the queries, the features and their split types."""

import pytest
from support.runners import get_error, get_stdout, get_stdout_and_warnings
from support.serializers import (
    format_array,
    format_counted_rows,
    format_rows,
    format_rows_with_queries,
)

LABELS = ["n", "n", "y", "y", "y"]


def build_table_text(column):
    """Return a table with `column` beside a weak feature."""
    return format_rows([["tested", "weak", "ok"], *zip(column, "aaaab", LABELS)], "\t")


@pytest.mark.parametrize(
    "column, best",
    [
        ([10, 20, 30, 40, 50], "tested 25"),
        ([0.5, 0.5, 1, 2, 3], "tested 0.75"),
        ([10, 20, 30, 40, "?"], "tested 25"),
        ([-9, -9, 9, "9.0", "?"], "tested "),  # categorical, with three values
        ([-10, -10, 0, 0, 0], "tested -5"),
        ([0.5, 1.5, 2.5, 3.5, 4.5], "tested 2"),
        (["1e999999999", 10, 20, 30, 40], "tested 15"),
        ([5, 4, 3, 2, 1], "tested 3.5"),
        (["a", "b", "c", "d", 77], "tested "),
        (["a", "a", "b", "c", "d"], "tested "),
        ([1, 1, 2, 3, "4%"], "tested 1.5"),
    ],
)
def test_continuous_column_gets_threshold(column, best):
    assert get_stdout(build_table_text(column), format="{name} {threshold}") == best


@pytest.mark.parametrize("serialize", [format_array, format_counted_rows])
def test_judge_input_splits_by_values_and_keeps_identifiers(serialize):
    rows = list(zip(range(10, 15), "aaaab", LABELS))
    assert get_stdout_and_warnings(serialize(rows), format="{index} {threshold}") == ("0 ", [])


@pytest.mark.parametrize(
    "column", [range(5), range(101, 106), [1.0, 2.0, 3.0, 4.0, 5.0], ["D1", "D2", "D3", "D4", "D5"]]
)
def test_identifier_is_excluded(column):
    for branches in (None, "thresholds", "binary"):
        best, (warning,) = get_stdout_and_warnings(
            build_table_text(column), show="index", branches=branches
        )
        assert best == "1" and "column tested is excluded" in warning and "--keep" in warning
    assert get_stdout_and_warnings(build_table_text(column), show="index", branches="values") == (
        "0",
        [],
    )
    assert get_stdout_and_warnings(build_table_text(column), show="index", ignore=["tested"]) == (
        "1",
        [],
    )
    assert get_stdout(build_table_text(column), show="index", ignore=["weak"]) == "0"
    assert get_stdout(build_table_text(column), show="index", keep=["tested"]) == "0"


@pytest.mark.parametrize(
    "name, column, min_row_count",
    [("ID", [4, 9, 2, 7, 5], 3), ("tested", range(5), 4), ("tested", "vwxyz", 5)],
)
@pytest.mark.parametrize("row_count", [3, 4, 5])
def test_identifier_rules_have_minimum_row_counts(name, column, min_row_count, row_count):
    text = build_table_text(column[:row_count]).replace("tested", name)
    assert get_stdout(text, show="index") == ("1" if row_count >= min_row_count else "0")


def test_keep_scores_identifier_without_warning():
    assert get_stdout_and_warnings(
        build_table_text(range(1, 6)), format="{name} {threshold}", keep=["0"]
    ) == ("tested 2.5", [])


@pytest.mark.parametrize(
    "values, row_count, is_categorical", [(3, 3, 1), (4, 7, 0), (4, 8, 1), (5, 9, 0)]
)
@pytest.mark.parametrize("spelling", ["{}", "{}.0"])
def test_small_integers_are_categorical_only_if_recurring(
    values, row_count, is_categorical, spelling
):
    rows = [[spelling.format(index % values * 2), index % 2] for index in range(row_count)]
    assert (
        get_stdout(format_rows([["x", "y"], *rows], ","), format="{threshold}") == ""
    ) == is_categorical


def test_continuous_small_integers_predict_unseen_value():
    assert get_stdout("x,y\n1,a\n2,a\n7,b\n8,b\n9,?\n", show="predictions") == "b"


ID_NAMES = "ID id plant_id PassengerId Tid RID No. # 编号 序号".split()


@pytest.mark.parametrize("name", [*ID_NAMES, "Unnamed: 0", "Case No", "样本ID"])
def test_unique_values_with_id_name_are_excluded(name):
    best, (warning,) = get_stdout_and_warnings(
        build_table_text([17, 12, 31, 26, 45]).replace("tested", name), show="index"
    )
    assert best == "1" and f"column {name} is excluded" in warning and "ID name" in warning
    best, (warning,) = get_stdout_and_warnings(
        build_table_text([17, 12, 31, 31, 45]).replace("tested", name), show="index"
    )
    assert best == "0" and f"column {name} has an ID name" in warning


@pytest.mark.parametrize("name", ["acid", "ACID", "bid", "humid", "idle", "casino", "heat index"])
def test_names_that_resemble_id_are_kept(name):
    assert get_stdout_and_warnings(
        build_table_text([17, 12, 31, 26, 45]).replace("tested", name), show="index"
    ) == ("0", [])


@pytest.mark.parametrize("marker", ["?", "", " ", "？", "NaN", "<NA>"])
def test_unlabeled_rows_are_queries(marker):
    labeled_text = build_table_text([20, 10, 30, 50, 40])
    text = labeled_text + f"26\ta\t{marker}\n24\tb\t{marker}\n"
    output, (warning,) = get_stdout_and_warnings(text, show="table")
    assert (
        output == get_stdout(labeled_text, show="table")
        and "line 7: excluded 2 rows with no label" in warning
    )
    assert get_stdout_and_warnings(text, show="predictions") == ("y\nn", [])


def test_query_leaves_no_gap_in_identifier():
    text = format_rows([["tray", "kind", "ok"], *zip(range(6), "aabbab", "nn?yyy")], ",")
    assert "tray is excluded" in get_stdout_and_warnings(text, show="predictions")[1][0]


def test_table_queries_work_with_any_label_column():
    assert (
        get_stdout("ok,a,b\nn,0,0\n?,0,1\ny,0,1\n?,1,0\n", label="ok", show="predictions") == "y\nn"
    )


def test_question_mark_is_label_in_judge_input():
    assert get_stdout_and_warnings("2\n0 ?\n1 y\n") == ("0 1.00", [])


def test_empty_cell_is_missing_value():
    assert "tested = ?: y (2)" in get_stdout(build_table_text([10, 20, "", "?", 50]), show="tree")


@pytest.mark.parametrize("label", ["ok", "0"])
def test_features_keep_indices_with_any_label_column(label):
    text = "ok,a,b\nn,0,0\ny,0,1\n"
    assert get_stdout(text, label=label, format="{index} {name}") == "2 b"
    assert get_stdout(text, label=label, show="tree") == "b = 0: n (1)\nb = 1: y (1)"


def test_counted_queries_work_with_any_label_column():
    assert (
        get_stdout(format_rows_with_queries([[7, 0, 0], [8, 0, 1]], [[0, 1], [1, 0]]), label="0")
        == "8\n7"
    )


def test_column_name_takes_precedence_over_index():
    assert get_stdout("1,0,y\n0,0,a\n1,1,b\n", header="yes", ignore=["1"], show="index") == "1"


def test_duplicate_column_name_is_rejected():
    assert "named 'a'" in get_error("a,a,y\n0,0,0\n1,1,1\n", ignore="a")


@pytest.mark.parametrize("option", ["label", "ignore", "keep"])
def test_unknown_column_error_lists_names(option):
    error = get_error(build_table_text("aabbb"), **{option: "Ok"})
    assert f"unknown column 'Ok' for --{option}" in error and error.endswith("tested, weak, ok")


@pytest.mark.parametrize("query, expected", [("3.5", "b"), ("12", "b"), ("4", "a")])
def test_query_outside_small_integers_makes_column_continuous(query, expected):
    text = f"x,y\n1,a\n1,a\n2,a\n3,b\n3,b\n{query},?\n"
    assert get_stdout(text, show="predictions") == expected
