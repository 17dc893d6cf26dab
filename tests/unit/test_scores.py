"""Ties, near ties, rounding and the precision of scores."""

from decimal import localcontext

import pytest
from support import oracle
from support.datasets import build_rows_from_contingency_tables
from support.runners import get_stdout
from support.serializers import format_array, format_counted_rows

import solve


@pytest.mark.parametrize(
    "by, first, second",
    [
        ("gain", [[3, 0], [4, 3]], [[1, 2], [6, 1]]),
        ("ratio", [[3, 0], [4, 3]], [[1, 2], [6, 1]]),
        ("gain", [[1, 1], [2, 2], [3, 3]], [[5, 5], [1, 1]]),
        ("ratio", [[1, 0, 0], [0, 1, 1]], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]),
        ("gini", [[1, 1], [1, 5]], [[0, 2], [2, 4]]),
    ],
)
def test_tie_selects_lowest_index(by, first, second):
    rows = build_rows_from_contingency_tables(first, second)
    assert oracle.compute_scores(rows, 0)[by] == oracle.compute_scores(rows, 1)[by]
    assert (
        get_stdout(format_array(rows), by=by)
        == get_stdout(format_array(build_rows_from_contingency_tables(second, first)), by=by)
        == "0"
    )


@pytest.mark.parametrize(
    "worse, better",
    [
        ([[15, 4], [39, 9]], [[11, 3], [43, 10]]),  # by 2.2e-10
        ([[112, 52], [31, 84]], [[44, 3], [99, 133]]),  # by 2.5e-13
        ([[2544, 227], [2464, 4764]], [[3804, 1122], [1204, 3869]]),  # by 9.2e-17
    ],
)
def test_near_tie_selects_higher_score(worse, better):
    assert (
        get_stdout(
            format_counted_rows(build_rows_from_contingency_tables(worse, better)), show="index"
        )
        == "1"
    )
    assert (
        get_stdout(
            format_counted_rows(build_rows_from_contingency_tables(better, worse)), show="index"
        )
        == "0"
    )
    assert "tie" not in get_stdout(
        format_counted_rows(build_rows_from_contingency_tables(better, worse)), show="table"
    )


@pytest.mark.parametrize("name", solve.SCORE_FIELDS)
def test_score_is_accurate_to_65_decimals(name):
    rows = build_rows_from_contingency_tables([[15, 4], [39, 9], [2, 8]])
    score = getattr(solve.best_split(rows)[1], name)
    assert solve.rounded(score, 65) == oracle.format_score(oracle.compute_scores(rows, 0)[name], 65)


@pytest.mark.parametrize(
    "counts, score, digits, expected",
    [
        ([[0, 1, 7], [7, 1, 0]], "gain", 2, "0.88"),  # exactly 0.875
        ([[1, 0], [7, 7], [0, 1]], "gain", 2, "0.13"),  # exactly 0.125
        ([[3, 0], [37, 37], [0, 3]], "gain", 2, "0.08"),  # exactly 0.075, which no float is
        ([[288, 83], [147, 168]], "gain", 2, "0.07"),  # 0.075 - 9.4e-13
        ([[1, 0], [1, 1], [0, 1]], "gain", 0, "1"),  # exactly 0.5
        ([[7, 0], [3, 3], [0, 7]], "gini", 1, "0.2"),  # exactly 0.15
        ([[1, 2], [4, 8]], "gain", 15, "0.000000000000000"),
        ([[1, 0], [0, 1]], "gain", 2, "1.00"),
        ([[2, 3]], "ratio", 2, "0.00"),
    ],
)
def test_rounding_is_half_up_on_true_value(counts, score, digits, expected):
    assert (
        get_stdout(
            format_array(build_rows_from_contingency_tables(counts)),
            format=f"{{{score}}}",
            digits=digits,
        )
        == expected
    )


def test_ratio_skips_constant_features():
    assert get_stdout("[[7,0,0],[7,0,1],[7,1,0],[7,1,1]]") == "1"
    assert get_stdout("[[7,0,0],[7,0,1],[7,1,0],[7,1,1]]", by="gain") == "0"
    assert get_stdout("[[7,7,7,0],[7,7,7,1]]", ignore=["0"]) == "1"


@pytest.mark.parametrize("count", [2, 3, 97, 9973, 2**20, 999_983, 134_217_689])
def test_entropy_of_large_count_is_accurate_to_69_decimals(count):
    with localcontext(oracle.DECIMAL_CONTEXT):
        expected = sum(oracle.compute_entropy_term(each, count + 1) for each in (count, 1))
    actual = solve.entropy({"a": count, "b": 1})
    assert solve.rounded(actual, 69) == oracle.format_score(expected, 69)
