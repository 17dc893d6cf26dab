"""The search for the best threshold or category."""

import pytest
from support.runners import get_stdout
from support.serializers import format_array

import solve


def test_threshold_search_distinguishes_close_gini_indices():
    labels = "1110111001111000111011110100101001010000"
    assert solve.scores(range(40), labels, "gini", "thresholds").threshold == 25.5


def test_category_prints_as_first_spelled():
    text = "[[01,a],[1,a],[x,b],[y,b]]"
    assert get_stdout(text, branches="binary", format="{threshold}") == "01"


@pytest.mark.parametrize("by", solve.CRITERIA)
@pytest.mark.parametrize("branches", ["thresholds", "binary"])
def test_constant_feature_loses_two_way_split_at_zero_gain(by, branches):
    rows = [[7, 1, 0], [7, 1, 1], [7, 3, 0], [7, 3, 1]]
    index, split_scores = solve.best_split(rows, by, branches)
    assert (index, split_scores.threshold) == (1, 2)
    assert solve.grow(rows, by, branches, zero_gain=True).feature == 1


def test_constant_word_wins_at_zero_gain_only_by_values():
    rows = [["a", 1, 0], ["a", 1, 1], ["a", 3, 0], ["a", 3, 1]]
    for branches, index in ("values", 0), ("thresholds", 0), ("binary", 1):
        assert solve.best_split(rows, branches=branches)[0] == index
        assert solve.grow(rows, branches=branches, zero_gain=True).feature == index


def test_category_tie_selects_first_in_sort_order():
    assert solve.scores([10, 9, "a", "b"], "xyzw", branches="binary").threshold == 9


@pytest.mark.parametrize("branches, value", [("thresholds", int), ("binary", "v{}".format)])
@pytest.mark.parametrize("candidate_count", [30, 31])
def test_steps_list_at_most_30_candidates(branches, value, candidate_count):
    rows = [[value(n), n % 2] for n in range(candidate_count + (branches == "thresholds"))]
    steps = get_stdout(format_array(rows), show="steps", branches=branches, depth=1)
    assert steps.count(" at ") == (30 if candidate_count == 30 else 0)


@pytest.mark.parametrize(
    "low, high, midpoint",
    [
        ("0.1", "0.2", "0.15"),
        ("0.100", "0.300", "0.2"),
        ("-1", "1", "0"),
        ("90", "110", "100"),
        ("1e2", "3e2", "200"),
        ("1e-9", "3e-9", "0.000000002"),
        ("999999999999998", "999999999999999", "999999999999998.5"),
        ("9007199254740993", "9007199254740996", "9007199254740994.5"),
        ("1" + "0" * 40, "1" + "0" * 39 + "1", "1" + "0" * 40 + ".5"),
    ],
)
def test_midpoint_prints_exactly(low, high, midpoint):
    assert (
        get_stdout(f"[[{low},0],[{high},1]]", branches="thresholds", format="{threshold}")
        == midpoint
    )


def test_huge_exponent_is_valid_in_split_by_values():
    assert get_stdout("[[1,1e999999999,0],[1,2e999999999,1]]") == "1"


@pytest.mark.parametrize("by", ["gain", "gini"])
def test_threshold_search_handles_one_label_per_row(by):
    """Rows times labels would be 400 million steps."""
    column = list(range(20_000))
    expected = 9999.5 if by == "gain" else 0.5  # under Gini every threshold ties
    assert solve.scores(column, column, by, "thresholds").threshold == expected
    assert len(solve.score_thresholds(column, column, by)) == len(column) - 1


def test_steps_skip_midpoints_of_unlisted_candidates():
    rows = [[n, int(n > 5)] for n in range(40)] + [["1e5000", 1]]  # too large for a midpoint
    assert "<= 5.5" in get_stdout(format_array(rows), show="steps", branches="thresholds")
