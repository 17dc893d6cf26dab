"""The textbook formulas in 100-digit decimals. They share no code or method with solve.py.

Every split candidate is built and scored from scratch. A split is a list of conditions, and a
condition is an (operator, operand) pair.
"""

from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache
from itertools import pairwise
from operator import eq, gt, le, ne

DECIMAL_CONTEXT = Context(prec=100)
OPERATORS = {"=": eq, "!=": ne, "<=": le, ">": gt}
STEP_HEADINGS = {
    "conditional": "H(D|A)",
    "gain": "gain",
    "split": "split",
    "ratio": "ratio",
    "gini": "gini",
}


def quantize_score(score):
    """Drop the last digits, which hold the rounding error of the decimal arithmetic."""
    return Decimal(score).quantize(Decimal("1e-80"), context=DECIMAL_CONTEXT).copy_abs()


def format_score(score, digits):
    return f"{score.quantize(Decimal(10) ** -digits, ROUND_HALF_UP, DECIMAL_CONTEXT):f}"


@cache
def compute_entropy_term(count, total):
    share = Decimal(count) / total
    return -share * share.ln() / Decimal(2).ln()


def compute_entropy(labels):
    return sum(compute_entropy_term(count, len(labels)) for count in Counter(labels).values())


def compute_gini(labels):
    return 1 - sum((Decimal(count) / len(labels)) ** 2 for count in Counter(labels).values())


def get_labels(rows):
    return [row[-1] for row in rows]


def sort_values(values):
    strings = {value for value in values if isinstance(value, str)}
    return sorted(set(values) - strings) + sorted(strings)


def matches_condition(value, condition):
    operator, operand = condition
    is_comparable = operator in ("=", "!=") or not isinstance(value, str)
    return is_comparable and OPERATORS[operator](value, operand)


def is_binary_split(conditions):
    return any(operator != "=" for operator, _ in conditions)


def partition_rows(rows, feature, conditions):
    return {
        condition: [row for row in rows if matches_condition(row[feature], condition)]
        for condition in conditions
    }


def infer_split_types(rows, branches):
    """Return the split type of each feature, which is decided once, on all the rows."""
    split_types = {}
    for feature, column in enumerate(list(zip(*rows))[:-1]):
        string_count = sum(isinstance(value, str) for value in set(column))
        is_numeric = string_count <= 1 and string_count < len(set(column))
        other_type = "binary" if branches == "binary" else "values"
        split_types[feature] = "thresholds" if is_numeric and branches != "values" else other_type
    return split_types


def list_candidates(rows, feature, split_type):
    values = sort_values([row[feature] for row in rows])
    numbers = [value for value in values if not isinstance(value, str)]
    if split_type == "binary" and len(values) > 1:
        return [[("=", value), ("!=", value)] for value in values]
    if split_type == "thresholds" and len(numbers) > 1:
        marker_conditions = [("=", marker) for marker in values[len(numbers) :]]
        with localcontext(DECIMAL_CONTEXT):
            midpoints = [Decimal(low + high) / 2 for low, high in pairwise(numbers)]
        return [[("<=", midpoint), (">", midpoint), *marker_conditions] for midpoint in midpoints]
    return [[("=", value) for value in values]]


def compute_scores(rows, feature, conditions=None):
    """Return every score of a split, by field. Without `conditions`, it is the split by values."""
    conditions = conditions or list_candidates(rows, feature, "values")[0]
    branches = list(map(get_labels, partition_rows(rows, feature, conditions).values()))
    with localcontext(DECIMAL_CONTEXT):
        entropy = compute_entropy(get_labels(rows))
        conditional = sum(len(labels) * compute_entropy(labels) for labels in branches) / len(rows)
        split = sum(compute_entropy_term(len(labels), len(rows)) for labels in branches)
        gini = sum(len(labels) * compute_gini(labels) for labels in branches) / len(rows)
        scores = {
            "entropy": entropy,
            "conditional": conditional,
            "gain": entropy - conditional,
            "split": split,
            "ratio": (entropy - conditional) / split if len(branches) > 1 else 0,
            "gini": gini,
            "gini_gain": compute_gini(get_labels(rows)) - gini,
        }
    return {field: quantize_score(score) for field, score in scores.items()}


def find_best_conditions(rows, feature, by, split_type):
    select, field = (min, "gini") if by == "gini" else (max, "gain")
    candidates = list_candidates(rows, feature, split_type)
    return select(candidates, key=lambda candidate: compute_scores(rows, feature, candidate)[field])


def is_skipped(conditions, by, split_type):
    return len(conditions) == 1 and (by == "ratio" or split_type != "values")


def select_best_feature(rows, by, split_types):
    """Return the best feature and its conditions."""
    conditions = {
        feature: find_best_conditions(rows, feature, by, split_type)
        for feature, split_type in split_types.items()
    }
    features = [
        feature
        for feature, split_type in split_types.items()
        if not is_skipped(conditions[feature], by, split_type)
    ] or list(split_types)
    select = min if by == "gini" else max
    best = select(features, key=lambda index: compute_scores(rows, index, conditions[index])[by])
    return best, conditions[best]


def find_majority_label(rows):
    labels = get_labels(rows)
    return max(sort_values(labels), key=labels.count)


def split_node(rows, by, split_types, depth, zero_gain=False):
    """Return the feature that a node splits on, its rows by condition, and the usable features."""
    if zero_gain:  # a constant feature has no binary split
        split_types = {
            feature: split_type
            for feature, split_type in split_types.items()
            if split_type == "values" or len({row[feature] for row in rows}) > 1
        }
        should_split = split_types and len(set(get_labels(rows))) > 1
    else:
        should_split = any(
            compute_scores(rows, feature, candidate)["gain"]
            for feature, split_type in split_types.items()
            for candidate in list_candidates(rows, feature, split_type)
        )
    if depth == 0 or not should_split:
        return None, {}, {}
    feature, conditions = select_best_feature(rows, by, split_types)
    usable_types = dict(split_types)
    if not is_binary_split(conditions):
        del usable_types[feature]
    return feature, partition_rows(rows, feature, conditions), usable_types


def decrement_depth(depth):
    return None if depth is None else depth - 1


def predict_label(rows, by, split_types, query, depth=None, zero_gain=False):
    feature, branches, usable_types = split_node(rows, by, split_types, depth, zero_gain)
    for condition, branch_rows in branches.items():
        if matches_condition(query[feature], condition):
            child_depth = decrement_depth(depth)
            return predict_label(branch_rows, by, usable_types, query, child_depth, zero_gain)
    return find_majority_label(rows)


def format_leaf(rows):
    label = find_majority_label(rows)
    error_count = sum(row[-1] != label for row in rows)
    return f"{label} ({len(rows)}/{error_count})" if error_count else f"{label} ({len(rows)})"


def render_tree(rows, by, split_types, depth=None, indent=""):
    feature, branches, usable_types = split_node(rows, by, split_types, depth)
    lines = []
    for (operator, operand), branch_rows in branches.items():
        subtree = render_tree(branch_rows, by, usable_types, decrement_depth(depth), indent + "|  ")
        suffix = "" if subtree else f": {format_leaf(branch_rows)}"
        lines += [f"{indent}x{feature} {operator} {operand}{suffix}", *subtree]
    return lines if lines or indent else [format_leaf(rows)]


def format_impurities(rows):
    labels = get_labels(rows)
    counts = ", ".join(f"{label} ({labels.count(label)})" for label in sort_values(labels))
    with localcontext(DECIMAL_CONTEXT):
        entropy = format_score(quantize_score(compute_entropy(labels)), 4)
        gini = format_score(quantize_score(compute_gini(labels)), 4)
    return f"{counts}; H = {entropy}, Gini = {gini}"


def render_feature_steps(rows, by, feature, split_type, annotations):
    conditions = find_best_conditions(rows, feature, by, split_type)
    scores = compute_scores(rows, feature, conditions)
    items = [f"{name} = {format_score(scores[field], 4)}" for field, name in STEP_HEADINGS.items()]
    yield f"  x{feature}: " + ", ".join([*items, *annotations])
    for (operator, operand), branch_rows in partition_rows(rows, feature, conditions).items():
        yield f"    {operator} {operand}: {format_impurities(branch_rows)}"
    candidates = list_candidates(rows, feature, split_type)
    if is_binary_split(conditions) and len(candidates) <= 30:
        field = "gini" if by == "gini" else "gain"
        yield f"    {field} by cut: " + ", ".join(
            f"{format_score(compute_scores(rows, feature, each)[field], 4)} at {each[0][1]}"
            for each in candidates
        )


def render_steps(rows, by, split_types, depth=None, path=()):
    feature, branches, usable_types = split_node(rows, by, split_types, depth)
    if path and not branches:
        return
    if path:
        yield ""
    yield f"{', '.join(path) or 'All rows'}: {format_impurities(rows)}"

    def compute_rank(index):
        conditions = find_best_conditions(rows, index, by, split_types[index])
        return compute_scores(rows, index, conditions)[by], is_skipped(
            conditions, by, split_types[index]
        )

    best_index, _ = select_best_feature(rows, by, split_types)
    for index, split_type in split_types.items():
        annotations = []
        if compute_rank(index) == compute_rank(best_index):
            annotations = ["best" if index == best_index else "tie"]
        yield from render_feature_steps(rows, by, index, split_type, annotations)
    for (operator, operand), branch_rows in branches.items():
        child_path = (*path, f"x{feature} {operator} {operand}")
        yield from render_steps(branch_rows, by, usable_types, decrement_depth(depth), child_path)
