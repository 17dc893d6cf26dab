"""Growing a tree, and predicting with it."""

import sys
import weakref
from unittest.mock import patch

import pytest
from support.runners import get_stdout, run_cli
from support.serializers import format_array, format_rows_with_queries

import solve


@pytest.mark.parametrize("branches", solve.BRANCH_MODES)
def test_tree_learns_xor_only_with_zero_gain(branches):
    rows = [[7, 0, 0, "n"], [7, 0, 1, "y"], [7, 1, 0, "y"], [7, 1, 1, "n"]]
    assert not solve.grow(rows, branches=branches).children
    tree = solve.grow(rows, branches=branches, zero_gain=True)
    assert [solve.predict(tree, row[:-1]) for row in rows] == list("nyyn")
    assert tree.feature == (0 if branches == "values" else 1)  # a constant can't be split in two


def test_majority_tie_selects_smallest_label():
    assert solve.grow([[0, 10], [0, 9]]).label == 9
    assert get_stdout("[[0,10],[0,9]]", show="table").startswith(
        "2 rows, 1 feature, labels: 9 (1), 10 (1)"
    )


def test_column_with_two_strings_gets_no_threshold():
    rows = [[1, 1.5, 0], ["a", 2.5, 1], ["b", "?", 0], [2, 3.5, "y"]]
    *columns, labels = zip(*rows)
    splits = [solve.scores(column, labels, branches="thresholds") for column in columns]
    assert [split.threshold for split in splits] == [None, 2]


def test_node_has_rows_counts_and_sorted_children():
    rows = [["b", "y"], [10, "n"], ["a", "y"], [9, "y"], [10, "y"]]
    tree = solve.grow(rows)
    assert list(tree.children) == [9, 10, "a", "b"]
    assert (tree.rows, tree.counts, tree.label) == (rows, {"y": 4, "n": 1}, "y")
    assert (tree.children[10].rows, tree.children[10].label) == ([[10, "n"], [10, "y"]], "n")


def test_tree_can_be_deeper_than_recursion_limit():
    """The labels alternate, so that each level removes one row."""
    depth = 1010
    assert depth > sys.getrecursionlimit()
    rows = [[n, n % 2] for n in range(depth + 1)]
    tree = get_stdout(format_array(rows), show="tree", branches="thresholds").splitlines()
    assert tree[-1] == "|  " * (depth - 1) + f"x0 > {depth - 0.5}: 0 (1)"


def test_unseen_value_gets_first_majority_label():
    text = format_rows_with_queries([[i, i + 7] for i in range(5000)], [[-1]] * 20_000)
    assert get_stdout(text).split() == ["7"] * 20_000


def test_prediction_splits_only_nodes_that_query_reaches():
    rows = [[number // 4, number % 4, number] for number in range(16)]
    with patch.object(solve, "find_best_split", wraps=solve.find_best_split) as spy:
        assert get_stdout(format_rows_with_queries(rows, [[2, 1]])) == "9"
    assert spy.call_count == 3  # two features at the root, and one in one of its four children


def test_steps_score_each_node_once():
    rows = [[number // 2, number % 2, number] for number in range(4)]
    with patch.object(solve, "find_best_split", wraps=solve.find_best_split) as spy:
        get_stdout(format_array(rows), show="steps")
    assert spy.call_count == 4  # two features at the root, and one in each of its two children


def test_steps_create_no_nodes_for_other_features():
    """A node lists the remaining features, so nodes for each feature would take quadratic time."""
    with patch.object(solve, "Node", wraps=solve.Node) as spy:
        get_stdout(format_array([[0] * 50, [1] * 50]), show="steps")
    assert spy.call_count == 3


def test_zero_queries_give_empty_output():
    assert run_cli("1 2\n0 0 1\n0\n") == (0, "", "")


@pytest.mark.parametrize("show", ["tree", "steps", "mermaid", "predictions"])
def test_cli_releases_visited_nodes(show):
    """With one label per row, each level removes one row, so all nodes hold n^2 / 2 rows."""
    add_children, live_nodes, live_counts = solve.Node.add_children, weakref.WeakSet(), []

    def count_and_add_children(node, *arguments):
        live_nodes.add(node)
        live_counts.append(len(live_nodes))
        return add_children(node, *arguments)

    text = format_rows_with_queries([[value, value] for value in range(40)], [[39]])
    with patch.object(solve.Node, "add_children", count_and_add_children):
        get_stdout(text, show=show, by="gini", branches="thresholds")
    assert len(live_counts) >= 39 and max(live_counts) <= 2
