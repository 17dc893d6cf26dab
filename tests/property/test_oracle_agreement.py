"""Scores, splits, trees and steps agree with the oracle on random rows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import oracle
from support.runners import get_stdout
from support.serializers import format_array, format_counted_rows, format_rows_with_queries
from support.strategies import NUMERIC_DOMAINS, criteria, depths, generate_rows

import solve

ALL_SCORES_TEMPLATE = " ".join(f"{{{field}}}" for field in ("index", *solve.SCORE_FIELDS))
for_each_criterion = pytest.mark.parametrize("by", solve.CRITERIA)
for_each_branch_mode = pytest.mark.parametrize("branches", solve.BRANCH_MODES)


@for_each_criterion
@for_each_branch_mode
@given(
    rows=generate_rows(),
    digits=st.sampled_from([15, 0, 1, 2, 3]),
    serialize=st.sampled_from([format_array, format_counted_rows]),
)
def test_best_split_matches_oracle(by, branches, rows, digits, serialize):
    split_types = oracle.infer_split_types(rows, branches)
    index, conditions = oracle.select_best_feature(rows, by, split_types)
    threshold = conditions[0][1] if oracle.is_binary_split(conditions) else None
    actual_index, split_scores = solve.best_split(rows, by, branches)
    assert (actual_index, split_scores.threshold) == (index, threshold)

    scores = oracle.compute_scores(rows, index, conditions).values()
    expected = [index, *(oracle.format_score(score, digits) for score in scores), threshold]
    template = ALL_SCORES_TEMPLATE + " {threshold}"
    output = get_stdout(serialize(rows), format=template, by=by, branches=branches, digits=digits)
    assert output.split() == [str(field) for field in expected if field is not None]


@for_each_criterion
@for_each_branch_mode
@given(rows=generate_rows(), depth=depths, data=st.data())
def test_tree_matches_oracle(by, branches, rows, depth, data):
    split_types = oracle.infer_split_types(rows, branches)
    indices = st.sampled_from(list(split_types))
    ignored_indices = data.draw(st.lists(indices, max_size=len(split_types) - 1, unique=True))
    for index in ignored_indices:
        del split_types[index]
    options = {"by": by, "branches": branches, "depth": depth, "ignore": ignored_indices}
    output = get_stdout(format_array(rows), show="tree", **options)
    assert output.splitlines() == oracle.render_tree(rows, by, split_types, depth)


@for_each_criterion
@for_each_branch_mode
@given(rows=generate_rows(), depth=depths, data=st.data())
def test_predictions_match_oracle(by, branches, rows, depth, data):
    split_types = oracle.infer_split_types(rows, branches)
    cells = [st.sampled_from([*column, 77, 15, "new"]) for column in list(zip(*rows))[:-1]]
    queries = data.draw(st.lists(st.tuples(*cells), min_size=1, max_size=4))
    options = {"by": by, "branches": branches, "depth": depth}
    for zero_gain in (True, False):
        expected = [
            oracle.predict_label(rows, by, split_types, query, depth, zero_gain)
            for query in queries
        ]
        tree = solve.grow(rows, **options, zero_gain=zero_gain)
        assert [solve.predict(tree, query) for query in queries] == expected
    output = get_stdout(format_rows_with_queries(rows, queries), **options)
    assert output.split() == list(map(str, expected))


@for_each_criterion
@for_each_branch_mode
@given(rows=generate_rows(), depth=depths)
def test_steps_match_oracle(by, branches, rows, depth):
    expected = oracle.render_steps(rows, by, oracle.infer_split_types(rows, branches), depth)
    output = get_stdout(format_array(rows), show="steps", by=by, branches=branches, depth=depth)
    assert output.splitlines() == list(expected)


@given(rows=generate_rows(), by=criteria, data=st.data())
def test_scores_ignore_row_order_and_value_names(rows, by, data):
    renamed_rows = [[f"v{cell}" for cell in row] for row in data.draw(st.permutations(rows))]
    options = {"by": by, "format": ALL_SCORES_TEMPLATE, "digits": 15}
    expected = get_stdout(format_array(rows), **options)
    assert get_stdout(format_array(renamed_rows), **options) == expected


@for_each_criterion
@given(rows=generate_rows(NUMERIC_DOMAINS))
def test_score_thresholds_matches_oracle(by, rows):
    candidates = filter(oracle.is_binary_split, oracle.list_candidates(rows, 0, "thresholds"))
    expected = [
        (candidate[0][1], oracle.format_score(oracle.compute_scores(rows, 0, candidate)[by], 60))
        for candidate in candidates
    ]
    column, *_, labels = zip(*rows)
    actual = solve.score_thresholds(column, labels, by)
    assert [(threshold, solve.rounded(score, 60)) for threshold, score in actual] == expected
