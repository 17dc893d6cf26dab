"""--predict FILE: matching its columns, the accuracy, and its errors."""

import re

import pytest
from support.runners import get_error, get_stdout, parametrize_by_id, run_in_process
from support.serializers import format_rows

TRAINING_CSV = """id,soil,water,ok
1,clay,120,n
2,clay,260,n
3,loam,180,y
4,loam,220,y
5,loam,110,n
6,clay,210,n
"""

# Each holds the queries (loam, 190) and (loam, 100).
QUERY_FILE_CASES = {
    "same header": "id,soil,water,ok\n7,loam,190,?\n8,loam,100,\n",
    "names in other order": "water,soil\n190,loam\n100,loam\n",
    "names in other case": "WATER,Soil\n190,loam\n100,loam\n",
    "exact name wins": "Soil,soil,water,SOIL\nclay,loam,190,clay\nclay,loam,100,clay\n",
    "Markdown without header": "| 7 | loam | 190 |\n| 8 | loam | 100 |\n",
    "Markdown with empty first cells": "||loam|190|\n||loam|100|\n",
    "extra column": "note,soil,water\na,loam,190\nb,loam,100\n",
    "other delimiter": "soil\twater\nloam\t190\nloam\t100\n",
    "title": "Test set\n\nsoil,water\nloam,190\nloam,100\n",
    "pandas CSV": ",soil,water\n4,loam,190\n2,loam,100\n",
    "pandas print": "   soil  water\n0  loam    190\n1  loam    100\n",
    "no header": "7,loam,190\n8,loam,100\n",
    "no header and empty labels": "7,loam,190,\n8,loam,100,\n",
    "no identifier or label": "loam,190\nloam,100\n",
    "no identifier and empty labels": "loam,190,\nloam,100,?\n",
    "bold names": "| **water** | **soil** |\n|-|-|\n| 190 | **loam** |\n| 100 | loam |\n",
    "array without identifier": "[['loam', 190], ['loam', 100]]",
    "array": "[[7, 'loam', 190], [8, 'loam', 100]]",
    "array with names": "[['water', 'soil'], [190, 'loam'], [100, 'loam']]",
}
INVALID_QUERY_FILE_CASES = {
    "empty": ("", "found no rows"),
    "only header": ("soil,water\n", "found no rows"),
    "only header in array": ("[['soil', 'water']]", "found no rows"),
    "missing column": ("soil,wter\nloam,190\n", "water is missing (unmatched names: wter)"),
    "missing column that may be label": ("soil,ok\nloam,y\n", "--label"),
    "name in two other cases": ("Soil,SOIL,water\nloam,clay,190\n", "named soil"),
    "duplicate name": ("soil,water,water\nloam,190,100\n", "several columns are named water"),
    "too few columns": ("loam\n", "found 1 column, expected 2 or 3 or 4"),
    "too many columns": ("7,loam,190,y,0\n", "found 5 columns, expected 2 or 3 or 4"),
    "short first row": ("7\n8,loam,100\n9,loam,100\n", "line 1: expected 3 cells"),
    "unbalanced array": ("[[7, 'loam'", "row 1: expected a row in balanced brackets"),
}


@pytest.fixture
def write_query_file(tmp_path):
    def write_text(text, encoding="utf-8"):
        (tmp_path / "test.csv").write_text(text, encoding)
        return tmp_path / "test.csv"

    return write_text


@parametrize_by_id("text", QUERY_FILE_CASES)
def test_predict_matches_columns(write_query_file, text):
    result = run_in_process(TRAINING_CSV, predict=write_query_file(text), ignore="id")
    assert (result.status, result.stdout, result.stderr.splitlines()[1:]) == (0, "y\nn\n", [])


@parametrize_by_id("text, expected_substring", INVALID_QUERY_FILE_CASES)
def test_query_file_error_names_file(write_query_file, text, expected_substring):
    path = write_query_file(text)
    error = get_error(TRAINING_CSV, predict=path)
    assert error.startswith(f"{path}: ") and expected_substring in error


def test_accuracy_counts_only_labeled_rows(write_query_file):
    """The label y in the first row is also a column name, but that row is no header."""
    path = write_query_file("7,loam,190,y\n8,loam,100,y\n9,clay,100,n\n10,clay,100,?\n")
    _, stdout, stderr = run_in_process(TRAINING_CSV.replace("ok", "y"), predict=path)
    assert (stdout, stderr.splitlines()[-1]) == ("y\nn\nn\nn\n", "accuracy: 2 of 3 (0.67)")


def test_accuracy_ignores_digits_option(write_query_file):
    path = write_query_file("7,loam,190,y\n8,loam,100,y\n9,clay,100,n\n")
    assert "2 of 3 (0.67)" in run_in_process(TRAINING_CSV, predict=path, digits=4).stderr


def test_parser_warning_names_query_file(write_query_file):
    path = write_query_file("soil,water\nloam,190\nsoil,water\nloam,100\n")
    [warning] = run_in_process(TRAINING_CSV, predict=path, ignore="id").warnings
    assert warning.startswith(f"warning: {path}: line 3: ")


def test_label_name_in_other_case_gives_accuracy(write_query_file):
    path = write_query_file("soil,water,OK\nloam,190,y\n")
    assert "accuracy: 1 of 1" in run_in_process(TRAINING_CSV, predict=path).stderr


@pytest.mark.parametrize("label", ["Y", "y.", "1", "??"])
@pytest.mark.parametrize("other_label, accuracies", [("?", []), ("n", ["1 of 2"])])
def test_unseen_label_gets_warning_and_no_accuracy_alone(
    write_query_file, label, other_label, accuracies
):
    path = write_query_file(f"7,loam,190,{label}\n8,loam,100,{other_label}\n")
    result = run_in_process(TRAINING_CSV, predict=path, ignore="id")
    [warning] = result.warnings
    assert f"'{label}' (line 1, column ok)" in warning
    assert re.findall(r"accuracy: (\d of \d)", result.stderr) == accuracies


# Each has training rows, test rows, the predictions, and the start of each message after `read`.
LAYOUT_CASES = {
    "no ID": ("id,a,y\n1,u,n\n2,v,p\n", "v,p\nu,p\n", "p n", ["accuracy: 1 of 2"]),
    "no label": ("id,a,y\n1,u,n\n2,v,p\n", "3,v\n4,u\n", "p n", []),
    "features like labels": ("id,a,y\n1,T,F\n2,F,T\n", "T,F\n", "F", ["accuracy: 1 of 1"]),
    "ID last": ("a,y,id\nu,n,1\nv,p,2\n", "v,p\n", "p", ["accuracy: 1 of 1"]),
    "label first": ("y,id,a\nn,1,u\np,2,v\n", "p,v\n", "p", ["accuracy: 1 of 1"]),
    "new names": ("id,a,y\nAnn,u,n\nBob,v,p\n", "Cy,v\n", "p", []),
    "numbers, no label": ("id,a,y\n1,10,0\n2,30,1\n", "3,12\n4,38\n", "0 1", []),
    "numbers, tie": ("id,a,y\n1,10,0\n2,30,1\n", "12,0\n38,1\n", "0 0", ["warning: assumed"]),
    "typo": ("id,a,y\n1,u,n\n2,v,p\n", "vv,p\nv,p\n", "n p", ["warning: query", "accuracy"]),
    "missing last feature": ("id,a,b,y\n1,u,0,n\n2,v,0,p\n", "v,\n", "p", ["warning: query"]),
    "renamed label": (
        "id,a,y\n1,u,n\n2,v,p\n",
        "note,a,result\nx,v,p\nx,u,?\n",
        "p n",
        ["warning: column result is not used, but holds only labels"],
    ),
    "empty extra column": ("id,a,y\n1,u,n\n2,v,p\n", "a,result\nv,?\n", "p", []),
    "CSV with spaces": ("id,a,b,y\n1,5,3 a,n\n2,6,3 a,p\n", "6,3 a\n", "p", []),
    "spaces with commas": ("id a b y\n1 u 1,200 n\n2 v 1,200 p\n", "v 1,200\n", "p", []),
}


@parametrize_by_id("training_text, query_text, labels, expected_starts", LAYOUT_CASES)
def test_layout_is_selected_by_values(
    write_query_file, training_text, query_text, labels, expected_starts
):
    path = write_query_file(query_text)
    result = run_in_process(training_text, predict=path, ignore="id", label="y", header="yes")
    messages = result.stderr.replace(f"{path}: ", "").splitlines()[1:]
    assert result.stdout.split() == labels.split()
    for message, start in zip(messages, expected_starts, strict=True):
        assert message.startswith(start)


def test_undecodable_query_file_mentions_both_files(write_query_file):
    error = get_error(TRAINING_CSV, predict=write_query_file("7,壤土,190\n", "gbk"))
    assert "--encoding applies to both files" in error


@pytest.mark.parametrize(
    "training_text, query_text, expected_values",
    [
        ("[['0','1','n'],['1','1','y']]", "1,1\n", ["1"]),
        ("[[a,0,n],[b,0,y]]", "c,0\n", ["c"]),
        ("[[0,0,n],[1,0,y]]", "5,0,Y\n", ["Y"]),
        ("[[0,0,0],[1,0,1]]", "5,0,1\n", []),
    ],
)
def test_judge_input_warns_of_unseen_values_except_numbers_among_numbers(
    write_query_file, training_text, query_text, expected_values
):
    result = run_in_process(training_text, predict=write_query_file(query_text))
    assert re.findall("query value '(.*?)'", result.stderr) == expected_values


def test_single_row_may_end_in_missing_value(write_query_file):
    path = write_query_file("7,clay,\n")
    result = run_in_process(TRAINING_CSV, predict=path, ignore="id")
    assert result.stdout == "n\n"
    assert result.warnings[0].startswith(f"warning: {path}: query value '?' (line 1, column water)")


def test_predict_excludes_unlabeled_training_rows(write_query_file):
    path = write_query_file("7,loam,190\n")
    result = run_in_process(TRAINING_CSV + "7,clay,90,?\n", predict=path, ignore="id")
    assert result.stdout == "y\n" and "excluded 1 row with no label" in result.warnings[0]


@pytest.mark.parametrize(
    "training_text, query_text",
    [("town,ok\nNew York,b\nLa Paz,a\n", "New York\n"), ("x;ok\n1,2;a\n1,4;b\n", "1,5\n")],
)
def test_single_feature_is_not_split_at_other_delimiter(
    write_query_file, training_text, query_text
):
    assert get_stdout(training_text, predict=write_query_file(query_text)) == "b"


def test_query_file_uses_encoding_option(write_query_file):
    training_data = "风,出行\n强,否\n弱,是\n".encode("gbk")
    path = write_query_file("风\n弱\n", "gbk")
    assert get_stdout(training_data, predict=path, encoding="gbk") == "是"


def test_query_at_threshold_of_continuous_column_goes_left(write_query_file):
    rows = [[f"{number / 10:.1f}", "ab"[number > 1]] for number in range(1200)]
    path = write_query_file("0.15\n0.150000000000000000001\n")
    assert get_stdout(format_rows([["x", "y"], *rows], ","), predict=path) == "a\nb"


@pytest.mark.parametrize("text, value", [("x0,x1\n0,0\n", "x0"), ('[["0", "1"]]', "0")])
def test_string_query_for_numeric_judge_input_gets_warning(write_query_file, text, value):
    [warning] = run_in_process("[[0,0,0],[0,1,1]]", predict=write_query_file(text)).warnings
    assert f"query value '{value}'" in warning


def test_decimal_commas_in_large_table_get_no_thousands_warning(write_query_file):
    rows = [
        ["x", "y"],
        [5, "a"],
        *([f"{number % 900 + 1},{number % 7}05", "ab"[number % 2]] for number in range(1200)),
    ]
    assert run_in_process(format_rows(rows, ";"), predict=write_query_file("x\n5\n")).warnings == []
