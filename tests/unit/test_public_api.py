"""The public functions, as `import solve` provides them."""

import ast
import copy
import json
import math
import re
import statistics
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from itertools import product
from unittest.mock import patch

import pytest
from support.datasets import build_rows_from_contingency_tables
from support.runners import parametrize_by_id

import solve


def test_score_is_float():
    gain = solve.scores("aabb", (1, 1, 1, 0)).gain
    assert 0.5 * gain == pytest.approx(0.75 - 0.375 * math.log2(3))
    assert json.loads(json.dumps([gain])) == [gain] == [copy.deepcopy(gain)]
    assert str(round(solve.gini("aabbb"), 3)) == "0.48"
    assert (solve.entropy([0, 1]), solve.gini("ab"), solve.entropy([7])) == (1, 0.5, 0)


def test_equal_scores_are_equal_floats():
    a, b = (
        solve.best_split(build_rows_from_contingency_tables(t))[1]
        for t in ([[3, 0], [4, 3]], [[1, 2], [6, 1]])
    )
    assert (a.gain, a.ratio) == (b.gain, b.ratio)


def test_rounded_uses_exact_value():
    assert solve.rounded(solve.gini("abc"), 30) == "0." + "6" * 29 + "7"


def test_difference_of_scores_rounds_as_true_value():
    def compute_gini(labels):
        return 1 - sum(Fraction(labels.count(y), len(labels)) ** 2 for y in set(labels))

    halfway_count = 0
    for a, b, c, d in product(range(1, 9), repeat=4):
        column, labels = zip(*build_rows_from_contingency_tables([[a, b], [c, d]]))
        sides = [[y for v, y in zip(column, labels) if v == side] for side in (0, 1)]
        gini_gain = compute_gini(labels) - sum(
            len(side) * compute_gini(side) for side in sides
        ) / len(labels)
        halfway_count += gini_gain * 10_000 % 1 == Fraction(1, 2)
        expected = f"{math.floor(gini_gain * 10_000 + Fraction(1, 2)) / 10_000:.4f}"
        assert solve.rounded(solve.gini(labels) - solve.scores(column, labels).gini, 4) == expected
        assert solve.rounded(solve.scores(column, labels).gini_gain, 4) == expected
    assert halfway_count > 10


@pytest.mark.parametrize("missing_labels", ["", "aab", "abbbbbb"])
def test_gini_of_threshold_rounds_as_exact_fraction(missing_labels):
    """A halfway value, such as 15/32 at 4 decimals, would round down after any rounding error."""
    for labels in map("".join, product("ab", repeat=8)):
        column = [*range(8), *"?" * len(missing_labels)]
        for threshold, score in solve.score_thresholds(column, labels + missing_labels, "gini"):
            sides = [value if value == "?" else value <= threshold for value in column]
            expected = solve.scores(sides, labels + missing_labels).gini
            assert solve.rounded(score, 99) == solve.rounded(expected, 99)


def test_rounded_accepts_mean_of_scores():
    assert solve.rounded(statistics.mean([solve.gini("ab"), solve.gini("abcd")]), 2) == "0.63"


def test_repr_shows_scores_and_nodes():
    tree = solve.grow([[2, "no"], [3, "yes"]], branches="thresholds")
    assert str(tree) == "Node(x0, threshold=2.5, 2 rows)"
    assert str(tree.children) == "{0: Leaf(no), 1: Leaf(yes)}"
    assert ast.literal_eval(str(tree.split)) == {
        **dict(entropy=1, conditional=0, gain=1, split=1, ratio=1, gini=0, gini_gain=0.5),
        "threshold": 2.5,
    }


def test_results_ignore_decimal_context():
    with localcontext(Context(prec=2)):
        split = solve.scores([1001, 1002, 1003], "abb", branches="thresholds")
        assert (split.threshold, solve.rounded(split.gain, 4)) == (1001.5, "0.9183")


@pytest.mark.parametrize(
    "score, digits, text",
    [(0.125, 2, "0.13"), (2.675, 2, "2.68"), (1, 2, "1.00"), (-1e-17, 2, "0.00"), (0.5, 0, "1")],
)
def test_rounded_rounds_half_up(score, digits, text):
    assert solve.rounded(score, digits) == text


@pytest.mark.parametrize(
    "low, high, threshold",
    [
        (0.1, 0.2, 0.15),
        (1, 1.2, 1.1),
        (2, 3, 2.5),
        (False, True, 0.5),
        (0.3, 0.1 + 0.2, 0.3),
        (1, math.inf, 1.0),
        (2**53 + 1, 2**53 + 2, Decimal("9007199254740993.5")),  # no float lies between
        (0.3, Decimal("0.3"), 0.3),  # the float is just below three tenths
        (Decimal("0.1"), 1, Decimal("0.55")),
    ],
)
def test_threshold_separates_adjacent_values(low, high, threshold):
    tree = solve.grow([[low, "low"], [high, "high"]], branches="thresholds")
    assert repr(tree.split.threshold) == repr(threshold)
    assert [solve.predict(tree, [x]) for x in (low, threshold, high)] == ["low", "low", "high"]


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "float32", "float64", "bool"])
@pytest.mark.parametrize("branches", solve.BRANCH_MODES)
def test_numpy_arrays_match_lists(dtype, branches):
    numpy = pytest.importorskip("numpy")
    rows = numpy.array([[100, 0, 0], [120, 3, 1], [0, 3, 1], [120, 0, 1], [0, 0, 0]], dtype)
    actual, expected = (solve.grow(each, "gini", branches) for each in (rows, rows.tolist()))
    assert str(actual.split) == str(expected.split)
    assert [solve.predict(actual, row) for row in rows[:, :-1]] == [
        solve.predict(expected, row[:-1]) for row in rows.tolist()
    ]
    assert solve.entropy(rows[:, -1]) == solve.scores(rows[:, 0], rows[:, -1]).entropy


NUMERIC_TREE = solve.grow([["?", 0, "a"], [1, 0, "a"], [9, 0, "b"]], branches="thresholds")
STRING_TREE = solve.grow([["1", "a"], ["9", "b"]], branches="binary")

# Each case ends in the parameter and the value that the message must name.
INVALID_ROWS_CASES = {
    "no rows": ([[]], "rows", "[]"),
    "empty row": ([[[]]], "rows[0]", "[]"),
    "no feature": ([[[1], [0]]], "rows[0]", "[1]"),
    "flat list": ([[1, 0]], "rows[0]", "1"),
    "ragged": ([[[0, 1], [1]]], "rows[1]", "[1]"),
    "NaN": ([[[1, math.nan]]], "rows[0][1]", "nan"),
    "None": ([[[1, 0], [None, 1]]], "rows[1][0]", "None"),
    "nested": ([[[[0, 1], 1]]], "rows[0][0]", "[0, 1]"),
    "Fraction": ([[[Fraction(1, 2), 1]]], "rows[0][0]", "Fraction"),
    "dict rows": ([[{"a": 0, "y": 1}]], "rows[0]", "{'a': 0"),
    "unsplit lines": ([["0 1", "1 0"]], "rows[0]", "'0 1'"),
    "unsplit later line": ([[[0, 1, 1], "0 1"]], "rows[1]", "'0 1'"),
    "unsplit bytes": ([[b"0 1", b"1 0"]], "rows[0]", "b'0 1'"),
    "set rows": ([[{0, 1}]], "rows[0]", "{0, 1}"),
    "by": ([[[0, 1]], "luck"], "by", "'luck'"),
    "branches": ([[[0, 1]], "gain", "many"], "branches", "'many'"),
    "X and y": ([[[0, 0], [1, 0]], [0, 1]], "by", "[0, 1]"),
    "numeric strings": ([[["1", "a"], ["2.5", "b"]], "gain", "thresholds"], "branches", "['1'"),
    "numeric strings beside words": (
        [[["sun", "?", "a"], ["fog", "2.5", "b"], ["fog", "4", 1]], "gain", "thresholds"],
        "branches",
        "['2.5'",
    ),
    "signaling NaN": ([[[1, 0], [Decimal("sNaN"), 1]]], "rows[1][0]", "Decimal('sNaN')"),
}
INVALID_ARGUMENT_CASES = {
    "no labels": (solve.entropy, [[]], "labels", "[]"),
    "NaN label": (solve.gini, [[1, math.nan]], "labels[1]", "nan"),
    "NaN key": (solve.gini, [{math.nan: 1}], "labels", "nan"),
    "shares": (solve.entropy, [{"a": 0.5}], "labels['a']", "0.5"),
    "negative count": (solve.gini, [{"a": -1}], "labels['a']", "-1"),
    "large prime count": (solve.entropy, [{"a": 10**18 + 9}], "labels", str(10**18 + 9)),
    "count beyond float": (solve.entropy, [{"a": 1, "b": 10**400}], "labels", "1000"),
    "count above limit": (solve.gini, [{"a": 10**12 + 1}], "labels", str(10**12 + 1)),
    "zero counts": (solve.gini, [{"a": 0}], "labels", "{'a': 0}"),
    "no column": (solve.scores, [[], []], "column", "[]"),
    "lengths": (solve.scores, ["ab", "a"], "labels", "1"),
    "threshold words": (solve.score_thresholds, [[1, "a", "b"], "xyz"], "column", "['a'"),
    "threshold strings": (solve.score_thresholds, ["11", "ab"], "thresholds", "['1'"),
    "scores criterion": (solve.scores, ["ab", "ab", "luck"], "by", "'luck'"),
    "scores branches": (solve.scores, ["ab", "ab", "gain", "many"], "branches", "'many'"),
    "scores strings": (solve.scores, ["12", "ab", "gain", "thresholds"], "branches", "['1'"),
    "threshold criterion": (solve.score_thresholds, [[1, 2], "ab", "split"], "by", "'split'"),
    "depth": (solve.grow, [[[0, 1]], "gain", "values", "2"], "depth", "'2'"),
    "huge midpoint": (solve.scores, [[1, 10**2000], "ab", "gain", "thresholds"], "threshold", "10"),
    "NaN score": (solve.rounded, [math.nan, 2], "score", "nan"),
    "string score": (solve.rounded, ["0.5", 2], "score", "'0.5'"),
    "digits": (solve.rounded, [0.5, 1.5], "digits", "1.5"),
    "no tree": (solve.predict, [[0], NUMERIC_TREE], "tree", "[0]"),
    "NaN query": (solve.predict, [NUMERIC_TREE, [0, math.nan]], "row[1]", "nan"),
    "unsplit query": (solve.predict, [STRING_TREE, "9 1"], "row", "'9 1'"),
    "short query": (solve.predict, [NUMERIC_TREE, [0]], "row", "[0]"),
    "long query": (solve.predict, [NUMERIC_TREE, [0, 0, 0, 0]], "row", "[0, 0, 0, 0]"),
    "string for number": (solve.predict, [NUMERIC_TREE, ["9", 0]], "row[0]", "'9'"),
    "string in unused feature": (solve.predict, [NUMERIC_TREE, [9, "0"]], "row[1]", "'0'"),
    "number for string": (solve.predict, [STRING_TREE, [7]], "row[0]", "7"),
    "bytes": (solve.solve_judge_input, [b"[[0,1]]"], "text", "'bytes'"),
}


def expect_value_error(parameter, value):
    return pytest.raises(ValueError, match=f"{re.escape(parameter)}.* {re.escape(value)}")


@pytest.mark.parametrize("function", [solve.best_split, solve.grow])
@parametrize_by_id("arguments, parameter, value", INVALID_ROWS_CASES)
def test_invalid_rows_raise_value_error(function, arguments, parameter, value):
    with expect_value_error(parameter, value):
        function(*arguments)


@parametrize_by_id("function, arguments, parameter, value", INVALID_ARGUMENT_CASES)
def test_invalid_argument_raises_value_error(function, arguments, parameter, value):
    with expect_value_error(parameter, value):
        function(*arguments)


def test_predict_accepts_marker_and_unseen_values():
    queries = [["?", 0], ["NA", 0], [12, 5]]
    assert [solve.predict(NUMERIC_TREE, query) for query in queries] == ["a", "a", "b"]
    assert solve.predict(STRING_TREE, ["5"]) == "b"


def test_thresholds_accept_numeric_strings_beside_numbers_and_words_alone():
    assert solve.best_split([["1", 5, "a"], ["1", 7, "b"]], branches="thresholds")[0] == 1
    assert solve.best_split([["x", "u", "0"], ["x", "v", "1"]], branches="thresholds")[0] == 1


def test_generators_are_accepted():
    assert solve.entropy(label for label in "ab") == 1
    assert solve.best_split(map(int, row) for row in ["000", "011"])[0] == 1


def test_predict_scans_training_rows_once_per_feature():
    tree = solve.grow([[f"word{number}", number % 2] for number in range(100)])
    with patch.object(solve, "is_numeric_string", wraps=solve.is_numeric_string) as spy:
        assert [solve.predict(tree, [number]) for number in range(100)] == [0] * 100
    assert spy.call_count == 100


def test_counts_may_be_from_zero_to_limit():
    assert solve.entropy({"a": 10**12, "b": 10**12}) == 1
    assert solve.entropy({"a": 0, "b": 2, "c": 2}) == 1


def test_numpy_scalars_are_accepted():
    numpy = pytest.importorskip("numpy")
    assert solve.entropy(dict(zip(*numpy.unique(list("aabb"), return_counts=True)))) == 1
    rows = [[numpy.int8(100), numpy.str_("a")], [numpy.int8(120), numpy.str_("b")]]
    assert solve.grow(rows, branches="thresholds", depth=numpy.int64(1)).split.threshold == 110
    assert solve.rounded(numpy.float32(0.125), numpy.int64(2)) == "0.13"


def test_pandas_series_is_sequence_of_values():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": [1, 9, 9, 9], "y": [3, 1, 1, 1]}, index=[7, 5, 3, 1])
    assert solve.gini(frame["y"]) == 0.375
    assert solve.scores(frame["x"], frame["y"], branches="thresholds").threshold == 5
    assert solve.predict(solve.grow(frame.values), frame.iloc[0]) == 3


@pytest.mark.parametrize("function", [solve.entropy, solve.gini])
def test_pandas_series_of_counts_is_rejected(function):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"count": [3, 1, 1, 1], "y": list("abbb")})
    for counts in [
        frame.y.value_counts(),
        frame.y.value_counts(normalize=True),
        frame.value_counts(),
        frame.groupby("y").size(),
        frame.groupby(["count", "y"]).size(),
        pandas.Series([0, 0, 0, 1]).value_counts(),
    ]:
        with pytest.raises(ValueError, match=r"labels .*\.to_dict\(\)"):
            function(counts)
    expected = function("abbb")
    assert function(frame.y.value_counts().to_dict()) == expected
    assert function(frame["count"]) == function(frame.set_index("count").y) == expected


def test_pandas_frame_is_rows_with_types_of_its_columns():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": [0.5, 1.5], "y": [2**53, 2**53 + 1]}, index=[7, 5])
    tree = solve.grow(frame, branches="thresholds")
    assert [repr(solve.predict(tree, [x])) for x in (0, 2)] == [str(2**53), str(2**53 + 1)]
    assert solve.best_split(frame)[1].gain == 1


def test_pandas_frame_as_labels_and_missing_value_are_rejected():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": [1, pandas.NA], "y": [0, 1]})
    with pytest.raises(ValueError, match="labels must be a list"):
        solve.entropy(frame[["y"]])
    with expect_value_error("rows[1][0]", "<NA>"):
        solve.grow(frame)
    with expect_value_error("column[1]", "<NA>"):
        solve.scores(frame["x"], frame["y"])
