"""The benchmark's baseline for trees: ID3 as it is usually written, recursive and in floats.

Reads `n m`, n rows of integers, `q` and q query rows. Prints the predictions or, given the
argument `tree`, the tree.
"""

import sys
from collections import Counter, namedtuple
from math import log2

EPSILON = 1e-9

Node = namedtuple("Node", "label row_count error_count feature children")


def compute_entropy(rows):
    counts = Counter(row[-1] for row in rows)
    return -sum(count / len(rows) * log2(count / len(rows)) for count in counts.values())


def partition_rows(rows, feature):
    groups = {}
    for row in rows:
        groups.setdefault(row[feature], []).append(row)
    return groups


def build_tree(rows, features):
    counts = Counter(row[-1] for row in rows)
    label = max(sorted(counts), key=counts.get)
    best_feature, best_gain, children = None, 0, {}
    if len(counts) > 1:
        entropy = compute_entropy(rows)
        for feature in features:
            groups = partition_rows(rows, feature).values()
            gain = entropy - sum(
                len(group) / len(rows) * compute_entropy(group) for group in groups
            )
            if gain > best_gain + EPSILON:
                best_feature, best_gain = feature, gain
    if best_feature is not None:
        other_features = [feature for feature in features if feature != best_feature]
        groups = partition_rows(rows, best_feature)
        children = {value: build_tree(groups[value], other_features) for value in sorted(groups)}
    return Node(label, len(rows), len(rows) - counts[label], best_feature, children)


def predict_label(node, row):
    if node.children and row[node.feature] in node.children:
        return predict_label(node.children[row[node.feature]], row)
    return node.label


def render_tree(node, indent=""):
    for value, child in node.children.items():
        size = f"{child.row_count}/{child.error_count}" if child.error_count else child.row_count
        suffix = "" if child.children else f": {child.label} ({size})"
        yield f"{indent}x{node.feature} = {value}{suffix}"
        yield from render_tree(child, indent + "|  ")


def main():
    (row_count, feature_count), *rows = (list(map(int, line.split())) for line in sys.stdin)
    root = build_tree(rows[:row_count], range(feature_count))
    if sys.argv[1:] == ["tree"]:
        print("\n".join(render_tree(root)))
    else:
        print("\n".join(str(predict_label(root, row)) for row in rows[row_count + 1 :]))


if __name__ == "__main__":
    main()
