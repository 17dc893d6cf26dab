#!/usr/bin/env python3
"""Which feature should a decision tree split on? Exact gain, gain ratio and Gini index.

Run `python3 solve.py --help` for the command line, or `import solve` for the names in `__all__`.

Section 1 is the whole solver for the two judge problems. No section depends on a later one:

    1. Judge solver          the formulas, exact arithmetic, and solve_judge_input
    2. Thresholds and trees  the rest of the library: the split search, Node, the public API
    3. Shared types          Options, Table, InputError
    4. Parsers               a Table, from the input's bytes
    5. Column selection      a Dataset, and the scores of its features
    6. Data checks           warnings
    7. Rendering             output lines
    8. Submission generator  section 1, or 1 and 2, as a program for judges
    9. Command line          the exit status; it does all the I/O

The input is either judge input (a nested array, or rows under a count line), which is scored as
the judges' problems define, or a table (rows with no count line), which is scored as textbooks do.
"""

import gc
import io
import sys
from collections import Counter, defaultdict
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal, Inexact
from functools import lru_cache, partial
from itertools import batched, chain, compress, islice, pairwise, repeat, takewhile, zip_longest
from operator import itemgetter, ne
lazy import argparse  # A SyntaxError here means an old Python: solve.py requires Python 3.15.
lazy import ast
lazy import builtins
lazy import csv
lazy import json
lazy import linecache
lazy import re
lazy import textwrap
lazy import unicodedata
lazy from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
lazy from typing import IO, Any, Final, Literal

__version__ = "5.0.0"
__all__ = [
    "LEFT",
    "RIGHT",
    "best_split",
    "entropy",
    "gini",
    "grow",
    "predict",
    "rounded",
    "score_thresholds",
    "scores",
    "solve_judge_input",
]

# ==== 1. Judge solver ====
#
# --submission prints this section, or this one and the next, for judges that run Python 3.6. It
# removes annotations, type aliases and comments; all that remains must exist in 3.6.

type Numeric = float | Decimal
type Value = Numeric | str
type JointCounts = Mapping[tuple[Value, Value], int]  # row counts by (branch, label)
type Criterion = Literal["gain", "ratio", "gini"]

LOG_FRACTION_BITS: Final = 320
SCORE_DECIMALS: Final = 70
SCORE_SCALE: Final[int] = 10**SCORE_DECIMALS
WORD_PUNCTUATION: Final = "!$%&*+-./:<=>?@^_~"
DELIMITER_SAMPLE_LINES: Final = 100

# ---- Formulas ----


def compute_total_entropy(counts: Collection[int]) -> int:
    """Return n * H in fixed point, for n rows whose labels have these `counts`.

    With p = c / n for each count c, H = -sum(p log p), and so n * H = n log n - sum(c log c).
    """
    return compute_n_log_n(sum(counts)) - sum(map(compute_n_log_n, counts))


class Scores:
    """The scores of a feature A, which partitions a set D of n rows into branches Dv.

    A name that starts with total_ is n times a score, as a fixed-point integer. Totals make the
    weights |Dv| / n unnecessary: a total over D is the sum of the totals of its branches.
    """

    def __init__(self, joint_counts: JointCounts) -> None:
        """`joint_counts` is the number of rows for each pair (branch, label)."""
        label_counts: dict[Value, int] = {}
        counts_by_branch: dict[Value, list[int]] = {}
        for (branch, label), count in joint_counts.items():
            label_counts[label] = label_counts.get(label, 0) + count
            counts_by_branch.setdefault(branch, []).append(count)
        self.label_counts: Final = list(label_counts.values())
        self.branch_label_counts: Final = list(counts_by_branch.values())
        self.branch_sizes: Final = list(map(sum, self.branch_label_counts))
        self.row_count: Final = sum(self.branch_sizes)
        self.total_entropy: Final = compute_total_entropy(self.label_counts)
        self.total_conditional: Final = sum(map(compute_total_entropy, self.branch_label_counts))
        self.total_gain: Final = self.total_entropy - self.total_conditional

    @property
    def entropy(self) -> ExactScore:
        """H(D), the entropy of the labels."""
        return compute_mean(self.total_entropy, self.row_count)

    @property
    def conditional(self) -> ExactScore:
        """H(D|A) = sum(|Dv| / n * H(Dv)), the entropy that remains after the split."""
        return compute_mean(self.total_conditional, self.row_count)

    @property
    def gain(self) -> ExactScore:
        """H(D) - H(D|A), the information gain."""
        return compute_mean(self.total_gain, self.row_count)

    @property
    def split(self) -> ExactScore:
        """H(A), the split information: the entropy of the branch sizes |Dv|."""
        return compute_mean(compute_total_entropy(self.branch_sizes), self.row_count)

    @property
    def ratio(self) -> ExactScore:
        """gain / split, the gain ratio. For a constant feature that is 0 / 0, which gives 0."""
        return divide_exactly(self.total_gain, compute_total_entropy(self.branch_sizes) or 1)

    def compute_rank(self, criterion: Criterion) -> int:
        """Return an integer that is higher for a better feature, or -1 for one that is skipped."""
        if criterion == "ratio":
            is_constant = len(self.branch_sizes) == 1
            return -1 if is_constant else self.ratio.scaled_value
        return self.total_gain


def select_best_feature(feature_scores: Mapping[int, Scores], criterion: Criterion) -> int:
    """Return the index of the best feature. In a tie max() keeps the first, the lowest index."""
    return max(feature_scores, key=lambda index: feature_scores[index].compute_rank(criterion))


# ---- Exact arithmetic ----


@lru_cache(maxsize=None)
def compute_fixed_point_log(number: int) -> int:
    """Return ln(`number`) in fixed point: times 2**LOG_FRACTION_BITS, as an integer.

    Floats can pick the wrong feature: equal gains may differ in their last bit, and unequal gains
    may differ by less than that. Here only the logarithms of primes are approximated, and the
    others are sums of those. So log(a * b) == log(a) + log(b) holds exactly, and equal entropies
    are equal integers. FIXED_POINT_ONE is ln 2, so that dividing by it gives base 2.

    For a prime p, with b = 2p - 1: ln p = ln(p - 1) + 2/b + 2/(3 b^3) + 2/(5 b^5) + ...
    """
    if number <= 1:
        return 0
    for factor in range(2, int(number**0.5) + 1):
        if number % factor == 0:
            return compute_fixed_point_log(factor) + compute_fixed_point_log(number // factor)
    logarithm = compute_fixed_point_log(number - 1)
    base, exponent = 2 * number - 1, 1
    two_over_power = (2 << LOG_FRACTION_BITS) // base
    while two_over_power:
        logarithm += two_over_power // exponent
        two_over_power //= base * base
        exponent += 2
    return logarithm


FIXED_POINT_ONE: Final = compute_fixed_point_log(2)


@lru_cache(maxsize=None)
def compute_n_log_n(count: int) -> int:
    """Return `count` times its logarithm in fixed point, or 0 for 0."""
    return count * compute_fixed_point_log(count)


class ExactScore(float):
    """A float that also keeps SCORE_DECIMALS decimals, as the integer `scaled_value`."""

    scaled_value: int

    def to_decimal(self) -> Decimal:
        """Return the score with all those decimals."""
        return Decimal(f"{self.scaled_value}e-{SCORE_DECIMALS}")


def divide_exactly(numerator: int, denominator: int) -> ExactScore:
    """Return the quotient rounded to SCORE_DECIMALS, far above the error of fixed point."""
    scaled_value = (numerator * SCORE_SCALE + denominator // 2) // denominator
    score = ExactScore(scaled_value / SCORE_SCALE)
    score.scaled_value = scaled_value
    return score


def compute_mean(total: int, row_count: int) -> ExactScore:
    """Return the score whose fixed-point `total` is over `row_count` rows."""
    return divide_exactly(total, row_count * FIXED_POINT_ONE)


def round_half_up(number: Decimal, digits: int) -> str:
    """Return `number` with `digits` decimals: 0.125 gives 0.13, where round() gives 0.12."""
    context = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
    return format(context.quantize(number, Decimal(f"1e-{digits}")), "f")


# ---- The two judge formats ----


def parse_number(text: str) -> Decimal | None:
    """Return the number that `text` spells, or None. Here inf, nan and 1_0 are no numbers."""
    try:
        number = Decimal(text)
    except ArithmeticError:
        return None
    return number if number.is_finite() and "_" not in text else None


def parse_judge_cell(cell: str, is_array: bool) -> Value:
    """Return the number or the word in `cell`. In an array, a quoted cell is always a word."""
    word = unicodedata.normalize("NFC", cell.strip())
    is_quoted = word[:1] + word[-1:] in ("''", '""')
    word = word[1:-1] if is_quoted else word
    is_string = is_quoted and is_array
    symbols = [character for character in word if not character.isalnum()]
    allowed_symbols = WORD_PUNCTUATION + " " if is_string else WORD_PUNCTUATION
    if not set(symbols) <= set(allowed_symbols) or len(symbols) == len(word) != 1:
        raise ValueError(f"each cell of text must be a number or a word, got {cell!r:.40}")
    number = None if is_string else parse_number(word)
    return word if number is None else number


def split_array(text: str) -> list[list[str]]:
    """Return the cells of each row of a nested array, such as [[0, 1], [1, 0]]."""
    rows = [piece.partition("]")[0] for piece in text.split("[")[2:]]
    expected_text = "[[" + "],[".join(rows) + "]]"
    if "".join(text.split()) != "".join(expected_text.split()):
        raise ValueError(f"text must be one array, with commas between rows, got {text!r:.40}")
    return [row.split(",") for row in rows]


def are_spaced_numbers(text: str) -> bool:
    """Return whether `text` is only numbers, and a space delimits some of them."""
    has_inner_space = any(" " in part.strip() for part in text.split("\t"))
    return has_inner_space and None not in map(parse_number, text.split())


def has_tab_delimiter(line: str) -> bool:
    """Return whether `line` has a tab, other than among or after numbers that spaces delimit."""
    before_last_tab, tab, _ = line.rpartition("\t")
    return bool(tab) and not are_spaced_numbers(line) and not are_spaced_numbers(before_last_tab)


def split_counted_rows(text: str) -> list[list[str]]:
    """Return the cells of each row, where `text` is a line with n, and then n rows."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    has_count = lines and lines[0].lstrip(" ") == str(len(lines) - 1)
    has_other_whitespace = any(map(str.isspace, set(text) - set(" \t\r\n\xa0\u3000")))
    if not has_count or has_other_whitespace or ("'" in text and '"' in text):
        raise ValueError(f"text must be an array, or n and then n plain rows, got {text!r:.40}")
    delimiter = "\t" if all(map(has_tab_delimiter, lines[1:DELIMITER_SAMPLE_LINES])) else None
    return [line.split(delimiter) for line in lines[1:]]


def solve_judge_input(text: str) -> str:
    """Return the output of either judge problem, or raise ValueError for other `text`.

    Each row ends in its label. For a nested array, the output is the index of the feature with the
    best gain ratio. For n and then n rows, it is the index with the best gain, and that gain.
    """
    if not isinstance(text, str):
        raise ValueError(f"text must be a string, got {text!r:.40}")
    is_array = text.lstrip().startswith("[")
    rows = split_array(text) if is_array else split_counted_rows(text)
    row_lengths = sorted(set(map(len, rows)))
    if len(row_lengths) != 1 or row_lengths[0] < 2:
        raise ValueError(f"text must have rows of one length, 2 or more, got {row_lengths}")
    values = {cell: parse_judge_cell(cell, is_array) for cell in set(chain.from_iterable(rows))}
    *columns, labels = [[values[cell] for cell in cells] for cells in zip(*rows)]
    feature_scores = {
        index: Scores(Counter(zip(column, labels))) for index, column in enumerate(columns)
    }
    if is_array:
        return str(select_best_feature(feature_scores, "ratio"))
    best_index = select_best_feature(feature_scores, "gain")
    return f"{best_index} {round_half_up(feature_scores[best_index].gain.to_decimal(), 2)}"


# ==== 2. Thresholds and trees ====

type Column = Sequence[Value]  # a fast path stores a column of digits as bytes
type Row = Sequence[Value]  # the features, then the label
type ValueCounts = Mapping[Value, int]  # row counts by label
type RowGroup = tuple[Any, Value, int]  # a value, a label, and a number of rows that have both
type BranchMode = Literal["values", "thresholds", "binary"]  # the user's choice for all features
type SplitType = Literal["multiway", "threshold", "category"]  # what it means for one feature

CRITERIA: Final = ("gain", "ratio", "gini")
BRANCH_MODES: Final = ("values", "thresholds", "binary")
SCORE_FIELDS: Final = ("entropy", "conditional", "gain", "split", "ratio", "gini", "gini_gain")
LEFT: Final = 0
RIGHT: Final = 1
MIN_SAMPLE_VALUE_COUNT: Final = 64
MIDPOINT_CONTEXT: Final = Context(prec=1000, Emin=-1000, Emax=1000, traps=[Inexact])
VALUE_TYPES: Final = (int, bool, str, float, Decimal)
RELIABLE_FLOAT_DIGITS: Final = 15

# ---- Splits ----


def compute_total_gini(counts: Collection[int]) -> int:
    """Return n * Gini in fixed point, for n rows whose labels have these `counts`.

    With p = c / n for each count c, Gini = 1 - sum(p^2), and so n * Gini = (n^2 - sum(c^2)) / n.
    """
    row_count = sum(counts)
    return (row_count**2 - sum(count**2 for count in counts)) * FIXED_POINT_ONE // row_count


class SplitScores(Scores):
    """The scores of a feature, with the Gini index too, and how the feature is split:

    multiway    a branch for each value; `threshold` is None
    threshold   LEFT for `<= threshold`, RIGHT for `> threshold`, and a branch for any string
    category    LEFT for `= threshold`, RIGHT for `!= threshold`

    A feature with too few values for a split in two has no threshold, and a branch for each value.
    """

    def __init__(self, joint_counts: JointCounts, split_type: SplitType, threshold: Any = None):
        super().__init__(joint_counts)
        self.split_type: Final = split_type
        self.threshold: Final = threshold
        self.is_usable: Final = split_type == "multiway" or len(self.branch_sizes) > 1

    @property
    def gini(self) -> ExactScore:
        """sum(|Dv| / n * Gini(Dv)), the weighted Gini index."""
        return compute_mean(sum(map(compute_total_gini, self.branch_label_counts)), self.row_count)

    @property
    def gini_gain(self) -> ExactScore:
        """Gini(D) minus the weighted Gini index."""
        total_gini = sum(map(compute_total_gini, self.branch_label_counts))
        return compute_mean(compute_total_gini(self.label_counts) - total_gini, self.row_count)

    def compute_rank(self, criterion: Criterion) -> int:
        """Extend Scores.compute_rank to the Gini index."""
        return (
            self.gini_gain.scaled_value if criterion == "gini" else super().compute_rank(criterion)
        )

    def __repr__(self) -> str:
        return str({name: getattr(self, name) for name in (*SCORE_FIELDS, "threshold")})


class MidpointError(ValueError):
    """The midpoint of two values has too many digits. The lower value is `low`."""

    low: Numeric


class Cache(dict):  # type: ignore[type-arg]  # type parameters would import typing, which is slow
    """A dict that calls `compute` for each missing key. A hit is faster than with lru_cache."""

    def __init__(self, compute: Callable[[Any], object]) -> None:
        self.compute: Final = compute

    def __missing__(self, key: object) -> object:
        result = self[key] = self.compute(key)
        return result


def get_sort_key(value: Value) -> tuple[bool, Value]:
    """Return a key that sorts numbers by value, and after them strings by code point."""
    return isinstance(value, str), value


def filter_strings(values: Iterable[Value]) -> list[str]:
    """Return the `values` that are strings."""
    return [value for value in values if type(value) is str]  # faster than isinstance


def infer_split_type(values: Iterable[Value], branch_mode: BranchMode) -> SplitType:
    """Return how a feature is split. Thresholds allow one string, a missing-value marker."""
    if branch_mode != "values" and len(set(filter_strings(values))) <= 1:
        return "threshold"
    return "category" if branch_mode == "binary" else "multiway"


def assign_branches(column: Column, split_type: SplitType, threshold: Any) -> Column:
    """Return the branch of each value in `column`: LEFT, RIGHT, or the value itself."""
    if threshold is None:
        return column
    if split_type == "category":
        return [LEFT if value == threshold else RIGHT for value in column]
    return [
        value if isinstance(value, str) else (LEFT if value <= threshold else RIGHT)
        for value in column
    ]


def convert_to_decimal(number: Numeric) -> Decimal:
    """Return `number` as it prints, so that the float 0.1 becomes exactly one tenth."""
    return Decimal(str(number) if isinstance(number, float) else number)


def compute_midpoint(low: Numeric, high: Numeric) -> Numeric:
    """Return a threshold t with `low` <= t < `high`: their midpoint, or else `low`.

    It is a float, unless either argument is a Decimal or no float lies in that range. The midpoint
    is out of range beside an infinity, or if it rounds to `high` between adjacent floats.
    """
    try:
        total = MIDPOINT_CONTEXT.add(convert_to_decimal(low), convert_to_decimal(high))
        midpoint = MIDPOINT_CONTEXT.divide(total, 2)
    except Inexact:
        error = MidpointError(
            f"the threshold between {low!s:.40} and {high!s:.40} has over 1,000 digits;"
            " rescale the values"
        )
        error.low = low
        raise error from None
    if not isinstance(low, Decimal) and not isinstance(high, Decimal):
        for threshold in map(float, (midpoint, convert_to_decimal(low))):
            if low <= threshold < high:
                return threshold
    return midpoint if midpoint.is_finite() and low <= midpoint < high else low


# ---- The split search ----


def group_rows(
    column: Column, labels: Column, split_type: SplitType
) -> tuple[list[RowGroup], list[RowGroup]]:
    """Return the rows to split as sorted groups, and apart from them a missing-value marker's.

    A group is (value, label, row count). Equal rows are merged only if a sample has many repeats.
    """
    groups: Iterable[RowGroup] = zip(column, labels, repeat(1))
    sample = column[: max(MIN_SAMPLE_VALUE_COUNT, len(column) // 8)]
    if 2 * len(set(sample)) <= len(sample):
        groups = [(*pair, count) for pair, count in Counter(zip(column, labels)).items()]
    number_groups: list[RowGroup] = []
    string_groups: list[RowGroup] = []
    for group in groups:
        (string_groups if type(group[0]) is str else number_groups).append(group)
    number_groups.sort(key=itemgetter(0))
    if split_type == "category":
        return number_groups + sorted(string_groups, key=itemgetter(0)), []
    return number_groups, string_groups


def count_labels(groups: list[RowGroup]) -> ValueCounts:
    """Return the number of rows in `groups` that have each label."""
    label_counts: dict[Value, int] = {}
    for _, label, count in groups:
        label_counts[label] = label_counts.get(label, 0) + count
    return label_counts


def compute_square(count: int) -> int:
    """Return the term of one `count` in the Gini index."""
    return count * count


@lru_cache(maxsize=1)
def tabulate_terms(compute_term: Callable[[int], int], row_count: int) -> list[int]:
    """Return the term of each count up to `row_count`. The features of a node share the list."""
    return list(map(compute_term, range(row_count + 1)))


def iter_split_candidates(
    groups: list[RowGroup], split_type: SplitType, criterion: Criterion
) -> Iterator[tuple[int, int, int, int]]:
    """Yield (impurity, start, stop, left_size) for each split with groups[start:stop] on its left.

    The impurity is compute_total_gini or compute_total_entropy, added over both sides. For each
    side, those need only its size and a sum of terms: c^2, or c log c, for each label count c.
    All rows start on the right, and move to the left in sort order. A move changes one term of
    each side, however many labels there are. After a category's candidate, its rows move back.
    """
    label_counts, is_gini = count_labels(groups), criterion == "gini"
    row_count = sum(label_counts.values())
    compute_term = compute_square if is_gini else compute_n_log_n
    needs_most_terms = 2 * len(groups) > row_count
    terms = tabulate_terms(compute_term, row_count) if needs_most_terms else Cache(compute_term)
    term_sum = sum(terms[count] for count in label_counts.values())

    left_counts: dict[Value, int] = {}
    start, left_size, left_term_sum, right_term_sum = 0, 0, 0, term_sum
    for stop, (value, label, count) in enumerate(groups, start=1):
        left_count = left_counts.get(label, 0)
        right_count = label_counts[label] - left_count
        left_term_sum += terms[left_count + count] - terms[left_count]
        right_term_sum += terms[right_count - count] - terms[right_count]
        left_counts[label] = left_count + count
        left_size += count
        right_size = row_count - left_size
        if right_size == 0 or (stop < len(groups) and value == groups[stop][0]):
            continue
        left, right = terms[left_size] - left_term_sum, terms[right_size] - right_term_sum
        if is_gini:  # left / left_size + right / right_size, by one division so that ties are exact
            numerator = left * right_size + right * left_size
            impurity = numerator * FIXED_POINT_ONE // (left_size * right_size)
        else:
            impurity = left + right
        yield impurity, start, stop, left_size
        if split_type == "category":
            left_counts = {}
            start, left_size, left_term_sum, right_term_sum = stop, 0, 0, term_sum


def compute_threshold(groups: list[RowGroup], stop: int, split_type: SplitType) -> Any:
    """Return the t of `<= t`, or the v of `= v`, for the candidate that ends at index `stop`."""
    value = groups[stop - 1][0]
    return value if split_type == "category" else compute_midpoint(value, groups[stop][0])


def find_best_split(
    column: Column, labels: Column, split_type: SplitType, criterion: Criterion
) -> SplitScores:
    """Return the scores of the first best split. As in C4.5, gain selects it under "ratio" too."""
    best_candidate = None
    if split_type != "multiway":
        groups, marker_groups = group_rows(column, labels, split_type)
        candidates = iter_split_candidates(groups, split_type, criterion)
        best_candidate = min(candidates, key=itemgetter(0), default=None)
    if best_candidate is None:
        return SplitScores(Counter(zip(column, labels)), split_type)
    _, start, stop, _ = best_candidate
    branches = groups[start:stop], groups[:start] + groups[stop:], marker_groups
    joint_counts: JointCounts = {
        (branch_index, label): count
        for branch_index, branch_groups in enumerate(branches)
        for label, count in count_labels(branch_groups).items()
    }
    return SplitScores(joint_counts, split_type, compute_threshold(groups, stop, split_type))


def score_split_candidates(
    column: Column, labels: Column, split_type: SplitType, criterion: Criterion
) -> Iterator[tuple[Any, ExactScore]]:
    """Yield the threshold, or the category, of each candidate and its score under `criterion`."""
    groups, marker_groups = group_rows(column, labels, split_type)
    marker_counts = count_labels(marker_groups).values()
    compute_impurity = compute_total_gini if criterion == "gini" else compute_total_entropy
    marker_impurity = compute_impurity(marker_counts) if marker_counts else 0
    marker_size, total_entropy = sum(marker_counts), compute_total_entropy(Counter(labels).values())
    for impurity, _, stop, left_size in iter_split_candidates(groups, split_type, criterion):
        impurity += marker_impurity
        if criterion == "ratio":
            branch_sizes = left_size, len(column) - left_size - marker_size, marker_size
            score = divide_exactly(total_entropy - impurity, compute_total_entropy(branch_sizes))
        elif criterion == "gain":
            score = compute_mean(total_entropy - impurity, len(column))
        else:
            score = compute_mean(impurity, len(column))
        yield compute_threshold(groups, stop, split_type), score


# ---- The tree ----


class Node:
    """The `rows` that reach one node of a tree, their label `counts`, and the majority `label`.

    Unless it is a leaf, it has `children` by branch, the index of the `feature` that it splits on,
    and that feature's scores in `split`.
    """

    feature: int
    split: SplitScores

    def __init__(self, rows: Sequence[Row], split_types: Mapping[int, SplitType], depth: int = 0):
        """`split_types` holds the features that are still usable here, by index."""
        self.rows: Final = rows
        self.split_types: Final = split_types
        self.depth: Final = depth
        self.counts: Final = Counter([row[-1] for row in rows])
        self.label: Final = max(sorted(self.counts, key=get_sort_key), key=self.counts.__getitem__)
        self.children: dict[Value, Node] = {}

    def score_features(self, criterion: Criterion) -> dict[int, SplitScores]:
        """Return the scores of the best split of each usable feature, by index."""
        *columns, labels = zip(*self.rows)
        return {
            index: find_best_split(columns[index], labels, split_type, criterion)
            for index, split_type in self.split_types.items()
        }

    def partition_rows(self, feature_index: int, split_scores: SplitScores) -> dict[Value, Node]:
        """Return a new leaf for each branch of a split, in sort order."""
        split_types = dict(self.split_types)
        if split_scores.threshold is None:  # the feature is constant in every branch
            del split_types[feature_index]
        column = [row[feature_index] for row in self.rows]
        branches = assign_branches(column, split_scores.split_type, split_scores.threshold)
        rows_by_branch = defaultdict(list)
        for branch, row in zip(branches, self.rows):
            rows_by_branch[branch].append(row)
        return {
            branch: Node(rows_by_branch[branch], split_types, self.depth + 1)
            for branch in sorted(rows_by_branch, key=get_sort_key)
        }

    def add_children(
        self, criterion: Criterion, max_depth: int | None, allows_zero_gain: bool = False
    ) -> None:
        """Split this leaf on its best feature, unless it is pure, at `max_depth` or has no gain."""
        if len(self.counts) == 1 or self.depth == max_depth:
            return
        feature_scores = {
            index: split_scores
            for index, split_scores in self.score_features(criterion).items()
            if split_scores.is_usable
        }
        has_gain = any(split_scores.total_gain for split_scores in feature_scores.values())
        if feature_scores and (has_gain or allows_zero_gain):
            self.feature = select_best_feature(feature_scores, criterion)
            self.split = feature_scores[self.feature]
            self.children = self.partition_rows(self.feature, self.split)

    def find_child(self, row: Row) -> Node | None:
        """Return the child that `row` belongs to, or None if its value has no branch here."""
        if not self.children:
            return None
        [branch] = assign_branches([row[self.feature]], self.split.split_type, self.split.threshold)
        return self.children.get(branch)

    def __repr__(self) -> str:
        if not self.children:
            return f"Leaf({self.label})"
        return f"Node(x{self.feature}, threshold={self.split.threshold}, {len(self.rows)} rows)"


# ---- Argument validation ----


def validate_argument(is_valid: bool, name: str, expected: str, actual: object) -> None:
    """Raise a ValueError that names the parameter and its `actual` value, unless `is_valid`."""
    if not is_valid:
        raise ValueError(f"{name} must be {expected}, got {actual!r:.40}")


def unwrap_numpy(argument: Any) -> Any:
    """Return a NumPy array, a NumPy scalar or a Series in Python's types, and others unchanged."""
    return argument.tolist() if hasattr(argument, "tolist") else argument


def convert_to_count(argument: Any, name: str) -> int:
    """Return `argument` as a non-negative integer, or raise ValueError."""
    count = unwrap_numpy(argument)
    validate_argument(isinstance(count, int) and count >= 0, name, "a non-negative integer", count)
    return int(count)


def convert_to_list(argument: Any, name: str) -> list[Any]:
    """Return the items of `argument`, or raise ValueError.

    A set has no order, and iterating over a mapping or a DataFrame would give only its keys.
    """
    items = unwrap_numpy(argument)
    if type(items) is not list:
        is_rejected = isinstance(items, (set, frozenset, Mapping)) or hasattr(items, "columns")
        is_sequence = hasattr(items, "__iter__") and not is_rejected
        validate_argument(is_sequence, name, "a list, a tuple or a NumPy array", items)
        items = list(items)
    validate_argument(len(items) > 0, name, "non-empty", items)
    return items


def are_plain_values(items: list[Any]) -> bool:
    """Return whether all the `items` have one of VALUE_TYPES, and none is NaN."""
    types = set(map(type, items))
    return types <= {int, bool, str} or (types.issubset(VALUE_TYPES) and not has_nan(items))


def has_nan(values: list[Value]) -> bool:
    """Return whether one of the `values` is NaN, the only value that differs from itself."""
    return any(map(ne, values, values))


def convert_to_values(argument: Any, name: str) -> list[Value]:
    """Return `argument` as a list of numbers and strings, or raise ValueError."""
    items = convert_to_list(argument, name)
    if not are_plain_values(items):
        # filter_strings tests the exact type, so copy a subclass of str into a plain one.
        items = ["".join(item) if isinstance(item, str) else unwrap_numpy(item) for item in items]
        for index, item in enumerate(items):
            is_value = isinstance(item, VALUE_TYPES) and not has_nan([item])
            validate_argument(is_value, f"{name}[{index}]", "a number, a string or '?'", item)
    return items


def convert_to_columns(column: Any, labels: Any) -> tuple[Column, Column]:
    """Return `column` and `labels` as lists of one length, or raise ValueError."""
    column, labels = convert_to_values(column, "column"), convert_to_values(labels, "labels")
    expected = f"{len(column)}, as for column"
    validate_argument(len(labels) == len(column), "len(labels)", expected, len(labels))
    return column, labels


def convert_to_label_counts(labels: Any) -> Collection[int]:
    """Return the count of each label, from the `labels` themselves or a mapping of counts."""
    if not isinstance(labels, Mapping):
        return Counter(convert_to_values(labels, "labels")).values()
    convert_to_values(list(labels), "labels")  # only to validate the keys
    counts = [convert_to_count(labels[label], f"labels[{label!r}]") for label in labels]
    validate_argument(any(counts), "labels", "counts with a positive sum", labels)
    return counts


def is_numeric_string(value: Value) -> bool:
    """Return whether `value` is a string that spells a number, as input().split() gives."""
    return isinstance(value, str) and parse_number(value) is not None


def resolve_split_types(
    columns: Sequence[Column], by: Criterion, branches: BranchMode
) -> dict[int, SplitType]:
    """Return the split type of each of the feature `columns`, by index, or raise ValueError."""
    for name, choice, choices in ("by", by, CRITERIA), ("branches", branches, BRANCH_MODES):
        is_choice = isinstance(choice, str) and choice in choices
        validate_argument(is_choice, name, f"one of {choices}", choice)
    if branches == "thresholds":
        has_only_numerals = all(map(is_numeric_string, chain.from_iterable(columns)))
        name = "a numeric feature under branches='thresholds'"
        validate_argument(not has_only_numerals, name, "converted with float()", columns[0][0])
    return {index: infer_split_type(column, branches) for index, column in enumerate(columns)}


def create_root(rows: Any, by: Criterion, branches: BranchMode) -> Node:
    """Return a leaf with all the `rows`, or raise ValueError for an invalid argument."""
    rows = convert_to_list(rows, "rows")
    validate_argument(not isinstance(rows[0], str), "rows[0]", "split into values", rows[0])
    are_sequences = set(map(type, rows)) <= {list, tuple}
    if not are_sequences or not are_plain_values(list(chain.from_iterable(rows))):
        rows = [convert_to_values(row, f"rows[{index}]") for index, row in enumerate(rows)]
    validate_argument(len(rows[0]) >= 2, "rows[0]", "features and a label", rows[0])
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            validate_argument(False, f"rows[{index}]", f"{len(rows[0])} values, as rows[0] is", row)
    # A multiway split doesn't depend on the values, so one row is enough to list the features.
    *columns, _ = zip(*rows[:1]) if branches == "values" else zip(*rows)
    return Node(rows, resolve_split_types(columns, by, branches))


def validate_query_type(tree: Node, index: int, value: Value) -> None:
    """Raise ValueError if `value` is "9" and feature `index` has only the like of 9, or reverse."""
    if isinstance(value, str) and not is_numeric_string(value):
        return
    example = None
    for row in tree.rows:
        if is_numeric_string(row[index]) or not isinstance(row[index], str):
            if isinstance(row[index], str) == isinstance(value, str):
                return
            example = row[index]
    validate_argument(example is None, f"row[{index}]", f"of the type of {example!r}", value)


# ---- Public API ----


def entropy(labels: Iterable[Value] | ValueCounts) -> ExactScore:
    """Return H(D), in bits, of a sequence of `labels` or a dict of label counts.

    >>> entropy(["yes", "no"])
    1.0
    """
    counts = convert_to_label_counts(labels)
    return compute_mean(compute_total_entropy(counts), sum(counts))


def gini(labels: Iterable[Value] | ValueCounts) -> ExactScore:
    """Return Gini(D) of a sequence of `labels` or a dict of label counts.

    >>> gini({"yes": 3, "no": 1})
    0.375
    """
    counts = convert_to_label_counts(labels)
    return compute_mean(compute_total_gini(counts), sum(counts))


def scores(
    column: Column, labels: Column, by: Criterion = "gain", branches: BranchMode = "values"
) -> SplitScores:
    """Return the scores of one feature. `by` only selects the t of `<= t`, or the v of `= v`.

    >>> wind = scores(["calm", "calm", "strong", "strong"], [1, 1, 1, 0])
    >>> rounded(wind.entropy, 3), wind.conditional, wind.gini
    ('0.811', 0.5, 0.25)
    """
    column, labels = convert_to_columns(column, labels)
    return find_best_split(column, labels, resolve_split_types([column], by, branches)[0], by)


def score_thresholds(
    column: Column, labels: Column, by: Criterion = "gain"
) -> list[tuple[Numeric, ExactScore]]:
    """Return every threshold of a numeric `column`, ascending, with the score that `by` names.

    >>> score_thresholds([1, 2, 4, 4], ["no", "no", "yes", "no"], by="gini")
    [(1.5, 0.3333333333333333), (3.0, 0.25)]
    """
    column, labels = convert_to_columns(column, labels)
    split_type = resolve_split_types([column], by, "thresholds")[0]
    validate_argument(split_type == "threshold", "column", "numbers", filter_strings(column))
    return list(score_split_candidates(column, labels, split_type, by))


def best_split(
    rows: Sequence[Row], by: Criterion = "gain", branches: BranchMode = "values"
) -> tuple[int, SplitScores]:
    """Return the index and the scores of the best feature. Each row ends in its label."""
    feature_scores = create_root(rows, by, branches).score_features(by)
    best_index = select_best_feature(feature_scores, by)
    return best_index, feature_scores[best_index]


def grow(
    rows: Sequence[Row],
    by: Criterion = "gain",
    branches: BranchMode = "values",
    depth: int | None = None,
    zero_gain: bool = False,
) -> Node:
    """Return the root of a tree with at most `depth` levels of splits.

    With `zero_gain`, a node is split even if no feature has any gain.
    """
    root = create_root(rows, by, branches)
    max_depth = None if depth is None else convert_to_count(depth, "depth")
    pending_nodes = [root]  # a stack, because a tree can be too deep for recursion
    while pending_nodes:
        node = pending_nodes.pop()
        node.add_children(by, max_depth, zero_gain)
        pending_nodes += node.children.values()
    return root


def predict(tree: Node, row: Row) -> Value:
    """Return the label for a `row` of features. A value with no branch gets its node's label."""
    validate_argument(isinstance(tree, Node), "tree", "a result of grow()", tree)
    row, first_features = convert_to_values(row, "row"), tree.rows[0][:-1]
    validate_argument(len(row) >= len(first_features), "row", "a value for every feature", row)
    for index, training_value in enumerate(first_features):
        if isinstance(training_value, str) or isinstance(row[index], str):  # else both are numbers
            validate_query_type(tree, index, row[index])
    node, child = tree, tree.find_child(row)
    while child:
        node, child = child, child.find_child(row)
    return node.label


def rounded(score: Numeric, digits: int) -> str:
    """Return `score` with `digits` decimals, rounded half up.

    A score is rounded by its exact value. Any other float is first rounded to 15 decimals, so that
    a difference of scores such as 0.12499999999999997 counts as 0.125.

    >>> rounded(0.125, 2), round(0.125, 2)
    ('0.13', 0.12)
    """
    score, digits = unwrap_numpy(score), convert_to_count(digits, "digits")
    is_finite = isinstance(score, (int, float, Decimal)) and convert_to_decimal(score).is_finite()
    validate_argument(is_finite, "score", "a finite int, float or Decimal", score)
    # statistics.mean constructs an ExactScore that has no scaled_value.
    if isinstance(score, ExactScore) and hasattr(score, "scaled_value"):
        score = score.to_decimal()
    elif isinstance(score, float):
        score = round(score, RELIABLE_FLOAT_DIGITS)
    text = round_half_up(convert_to_decimal(score), digits)
    return text if Decimal(text) else text.lstrip("-")  # never -0.00


# ==== 3. Shared types ====

type InputFormat = Literal["array", "counted", "table"]
type OutputFormat = Literal["template", "table", "steps", "tree", "mermaid", "predictions"]
type LineNumbers = Sequence[int]  # of each row, from 1; in an array they are row numbers

MISSING_VALUE: Final = "?"
MAX_QUOTED_CHARACTERS: Final = 40
MAX_LISTED_COLUMN_NAMES: Final = 50
# Below this row count, values are often unique by chance.
MIN_HEURISTIC_ROWS: Final = 5

CONTROL_CHARACTER_PATTERN: Final = r"""(?x)
    [\x00-\x1f\x7f-\x9f]                            # such as a tab, backspace or ESC
  | [\u2028-\u202e\u2066-\u2069]                    # line separators; text direction controls
"""
THOUSANDS_PATTERN: Final = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # 1,100 or 1.100, but not 0,125


class InputError(Exception):
    """The input is invalid, or doesn't fit the options. The message is for the user."""


class Options:
    """The command-line options. None leaves the choice to resolve_settings, or to the parser."""

    input_path: str = "-"
    encoding: str = "utf-8"
    header: Literal["yes", "no"] | None = None
    label_column: str | None = None
    ignored_columns: list[str] | None = None
    kept_columns: list[str] | None = None
    criterion: Criterion | None = None
    branch_mode: BranchMode | None = None
    max_depth: int | None = None
    output_format: OutputFormat | Literal["index", "gain"] | None = None
    template: str | None = None
    query_path: str | None = None
    digits: int | None = None
    submission: Literal["full", "minimal"] | None = None

    @property
    def has_header(self) -> bool | None:
        """The value of --header, or None if the parser should detect the header."""
        return None if self.header is None else self.header == "yes"


class Settings:
    """The `options`, with column names and the defaults of the input format resolved."""

    def __init__(
        self,
        options: Options,
        *,
        criterion: Criterion,
        label_index: int,
        ignored_indices: set[int],
        kept_indices: set[int],
        output_format: OutputFormat,
        template: str,
        digits: int,
    ) -> None:
        self.criterion: Final = criterion
        self.branch_mode: Final = options.branch_mode  # None: decided for each feature
        self.max_depth: Final = options.max_depth
        self.query_path: Final = options.query_path
        self.label_index: Final = label_index
        self.ignored_indices: Final = ignored_indices
        self.kept_indices: Final = kept_indices
        self.output_format: Final = output_format
        self.template: Final = template
        self.digits: Final = digits
        self.is_label_explicit: Final = bool(options.label_column)
        self.is_header_explicit: Final = options.header is not None


class DecimalLiteral(Decimal):
    """A number that prints as the input spells it, such as +1 or 1e3."""

    source_text: str

    def __str__(self) -> str:
        return self.source_text


class Table:
    """The parsed input in any format, as columns of values."""

    def __init__(
        self,
        input_format: InputFormat,
        columns: Sequence[Column],
        header: Sequence[str],
        line_numbers: LineNumbers,
        delimiter: str = ",",
        queries: Table | None = None,
    ) -> None:
        """`header` is empty if there is none. `queries` are the q rows of counted input."""
        self.input_format: Final = input_format
        self.columns: Final = columns
        self.header: Final = header
        self.line_numbers: Final = line_numbers
        self.delimiter: Final = delimiter
        self.queries: Final = queries
        self.has_header: Final = any(header)
        self.column_names: Final = [
            name or f"x{index}" for index, name in zip_longest(range(len(columns)), header)
        ]


def resolve_column_index(table: Table, option: str, column: str) -> int:
    """Return the index of `column`, the value of `option`, which is a name or else an index."""
    names = table.column_names
    if names.count(column) > 1:
        raise InputError(
            f"{names.count(column)} columns are named {column!r}; give {option} an index instead"
        )
    for identifiers in (names, list(map(str, range(len(names))))):
        if column in identifiers:
            return identifiers.index(column)
    raise InputError(
        f"unknown column {column!r} for {option}; give an index from 0 to {len(names) - 1},"
        f" or one of these names: {', '.join(names[:MAX_LISTED_COLUMN_NAMES])}"
    )


def resolve_label_index(table: Table, options: Options) -> int:
    """Return the index of the label column."""
    if options.label_column:
        return resolve_column_index(table, "--label", options.label_column)
    return len(table.columns) - 1


def format_location(input_format: InputFormat, line_number: int) -> str:
    """Return a location for a message, such as `line 3`, or `row 3` in an array."""
    return f"row {line_number}" if input_format == "array" else f"line {line_number}"


def format_count(count: int, noun: str) -> str:
    """Return `count` and `noun`, such as `1 row` or `2 rows`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def escape_control_characters(text: str) -> str:
    r"""Return `text` with a Python escape, such as \n or \x1b, for each control character."""
    if text.isprintable():
        return text
    return re.sub(CONTROL_CHARACTER_PATTERN, lambda match: ascii(match[0])[1:-1], text)


def quote_text(text: object) -> str:
    """Return the start of `text`, printable and in quotes, for a message."""
    return f"'{escape_control_characters(str(text)[:MAX_QUOTED_CHARACTERS])}'"


def add_query_path(message: str, query_path: str | None) -> str:
    """Return `message`, after the path of the query file that it is about, if there is one."""
    return message if query_path is None else f"{escape_control_characters(query_path)}: {message}"


# ==== 4. Parsers ====
#
# The grammar, where brackets mark an optional part and a slash a new line:
#
#     array    [prefix] [[cell, ...], ...]
#     counted  [titles] / n [m] / [header] / n rows / [q / q rows without a label]
#     table    [titles] / [header] / two or more rows
#
# Input that doesn't match raises InputError. Input that matches in two ways adds a warning.
# Patterns are strings, because re.compile would import re even for input that needs none.

type Cells = list[str]  # one row, before its cells are parsed
type Record = tuple[int, Cells]  # a line number, and the cells that start on that line
# The line numbers and the columns of some rows. Batches let one call parse many cells, while only
# a small part of the cells is in memory.
type Batch = tuple[LineNumbers, Iterable[Sequence[str]]]
type CellParser = Callable[[str], Value]

FULLWIDTH_COMMA: Final = "，"
SAMPLE_RECORD_COUNT: Final = 1000  # the layout is detected from this many records
ARRAY_FORMAT_HINT: Final = "write one nested array with each row's label last: [[0, 1], [1, 0]]"
CSV_FORMAT_HINT: Final = "provide only a header and rows, as CSV"


def parse_input(data: bytes, options: Options, warnings: list[str]) -> Table:
    """Return the table in `data`, by the fast path if it applies. Append to `warnings`."""
    if options.encoding == "utf-8" and options.has_header is None:
        if table := parse_integer_matrix(data):
            return table
    text = normalize_text(decode_input(data, options.encoding))
    if (array_start := find_array_start(text)) is not None:
        table = parse_array(text[array_start:], bool(options.has_header), warnings)
    else:
        table = parse_delimited_text(text, options.has_header, warnings)
    validate_table_size(table)
    return parse_deferred_columns(table, options, resolve_label_index(table, options))


def validate_table_size(table: Table) -> None:
    """Raise InputError if `table` has too few rows, or no feature."""
    row_count = len(table.line_numbers)
    if row_count < (2 if table.input_format == "table" else 1):
        raise InputError(format_row_count_error(row_count))
    if len(table.columns) < 2:
        location = format_location(table.input_format, table.line_numbers[0])
        raise InputError(f"{location}: the rows have only 1 column; add a feature before the label")


def format_row_count_error(row_count: int) -> str:
    """Return the message for an input that has only `row_count` rows."""
    return f"too few rows: found {row_count}; provide at least 2 in a table, or 1 in judge input"


# ---- Text ----

UNICODE_SPACE_PATTERN: Final = (
    "[\N{NO-BREAK SPACE}\N{EN QUAD}-\N{HAIR SPACE}\N{NARROW NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}]"
)
ZERO_WIDTH_PATTERN: Final = "[\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}]"

DECORATION_LINE_PATTERN: Final = r"""(?mx)
    ^(?:
        \ * ```\w* \ *                              # a code fence: ```text
      | \ * \[\d+\ rows\ x\ \d+\ columns\] \ *      # pandas' footer: [14 rows x 5 columns]
      | (?=.*(?:---|===)) [-=+:|\t\ ]+              # a horizontal rule: |---|---|
    )$
"""
# `| - | - |` is a rule only right under the first line. Further down it is a data row.
MARKDOWN_DELIMITER_ROW_PATTERN: Final = r"""(?mx)
    \A (?P<header> [^|]{0,999} \| .* \n             # | a | b |
                   (?: [\ \t]* \n )*+               # blank lines
    )
    [-:\ ]* \| [-:|\ ]* $                           # | - | - |
"""
INPUT_CAPTION_PATTERN: Final = r"""(?imx)
    \A (?P<blank_lines> \s* )
    (?: (?:sample\ |example\ )? input               # Sample Input
      | \w{0,4} 输入 \w{0,4}                        # the same in Chinese: 样例输入
    )
    \ ? \#? \d* [\ :：]* $                          # #1:
"""


def decode_input(data: bytes, encoding: str) -> str:
    """Return `data` as text, or raise InputError if it isn't text in `encoding`."""
    message = (
        f"the input is not {encoding.upper()} text;"
        " save it as CSV UTF-8, or pass --encoding, such as gbk, cp1252 or utf-16"
    )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line_number = len(data[: error.start + 1].splitlines())
        raise InputError(f"line {line_number}: {message}") from None
    if "\0" in text:  # UTF-16 can be valid UTF-8, and then only its NULs reveal it
        raise InputError(message)
    return text


def normalize_text(text: str) -> str:
    """Return `text` without what editors and web pages add. Lines keep their numbers."""
    text = normalize_characters(text.replace("\r\n", "\n").replace("\r", "\n"))
    if any(substring in text for substring in ("`", "-", "=", "columns]")):  # faster than re.sub
        text = re.sub(MARKDOWN_DELIMITER_ROW_PATTERN, r"\g<header>", text)
        text = re.sub(DECORATION_LINE_PATTERN, "", text)
    return re.sub(INPUT_CAPTION_PATTERN, r"\g<blank_lines>", text)


def normalize_characters(text: str) -> str:
    """Return `text` with one encoding for characters that look the same."""
    if text.isascii():
        return text
    text = re.sub(UNICODE_SPACE_PATTERN, " ", unicodedata.normalize("NFC", text))
    return re.sub(ZERO_WIDTH_PATTERN, "", text).replace("\N{MINUS SIGN}", "-")


def replace_fullwidth_commas(text: str, quoted_pattern: str) -> str:
    """Return `text` with ASCII commas, except inside the matches of `quoted_pattern`."""
    pattern = f"(?x) (?P<quoted> {quoted_pattern} ) | {FULLWIDTH_COMMA}"
    return re.sub(pattern, lambda match: match["quoted"] or ",", text)


# ---- Cells and columns ----

# A float holds the midpoint of two integers of this many digits exactly.
MAX_INTEGER_DIGITS: Final = 15
MISSING_VALUE_SPELLINGS: Final = frozenset({"", "?", "？", "NaN", "nan", "<NA>"})
EMPTY_CELL_SPELLINGS: Final = frozenset({"", "''", '""'})
ELLIPSIS_SPELLINGS: Final = frozenset({"..", "...", "\N{HORIZONTAL ELLIPSIS}"})
BATCH_RECORD_COUNT: Final = 1000


def parse_cell(cell: str, decimal_mark: str = ".") -> Value:
    """Return the number that `cell` spells, or else `cell` as a printable string."""
    number = parse_number(cell.replace(decimal_mark, "."))
    if number is None:
        return escape_control_characters(cell)
    if str(number) != cell:
        literal = DecimalLiteral(number)
        literal.source_text = cell
        return literal
    # A plain number prints as the cell does, and is faster.
    return int(cell) if cell.isdecimal() and len(cell) <= MAX_INTEGER_DIGITS else number


def parse_tab_delimited_cell(cell: str) -> Value:
    """Return the value of `cell`. A comma is a decimal mark, unless it could separate thousands."""
    has_decimal_comma = "," in cell and not re.fullmatch(THOUSANDS_PATTERN, cell)
    return parse_cell(cell, decimal_mark="," if has_decimal_comma else ".")


def get_cell_parser(input_format: InputFormat, delimiter: str) -> CellParser:
    """Return the parser for the cells of an input. Its `delimiter` determines the decimal mark."""
    if input_format == "array":
        return parse_array_cell
    if delimiter == "\t":
        return parse_tab_delimited_cell
    return partial(parse_cell, decimal_mark=",") if delimiter == ";" else parse_cell


def parse_data_cell(parse: CellParser, input_format: InputFormat, cell: str) -> Value:
    """Return the value of `cell` by `parse`, unless the cell is empty or elided."""
    cell = cell.strip()
    if input_format == "table" and cell in MISSING_VALUE_SPELLINGS:
        return MISSING_VALUE
    if cell in EMPTY_CELL_SPELLINGS:
        raise InputError("a cell is empty; write a value, or ? if it is missing")
    if cell in ELLIPSIS_SPELLINGS:
        raise InputError(f"{cell!r} marks elided cells; provide every row and column in full")
    return parse(cell)


def create_cell_cache(input_format: InputFormat, delimiter: str) -> Cache:
    """Return a mapping from data cells to values, which parses each distinct cell once."""
    return Cache(partial(parse_data_cell, get_cell_parser(input_format, delimiter), input_format))


def is_numeric_cell(cell: str) -> bool:
    """Return whether `cell` spells a number, with either decimal mark."""
    return not isinstance(parse_cell(cell, decimal_mark=","), str)


def has_unique_values(values: Collection[Value]) -> bool:
    """Return whether none of the `values` occurs twice."""
    return len(set(values)) == len(values)


def get_trimmed_width(cells: Cells) -> int:
    """Return the number of `cells`, not counting empty ones at the end."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 1)


def infer_column_count(rows: list[Cells]) -> int:
    """Return the most common width above 1, without empty cells that end all such `rows`."""
    width_counts = Counter(len(cells) for cells in rows if len(cells) > 1)
    common_width = max(width_counts, key=width_counts.__getitem__, default=0)
    common_rows = (cells for cells in rows if len(cells) == common_width)
    return max(map(get_trimmed_width, common_rows), default=1)


def format_width_error(
    input_format: InputFormat, line_number: int, cell_count: int, column_count: int
) -> str:
    """Return the message for a row of `cell_count` cells where `column_count` are expected."""
    hint = "give every row the same number of cells"
    if input_format == "table":
        hint = f"write ? for a missing cell, or {CSV_FORMAT_HINT}"
    location = format_location(input_format, line_number)
    return f"{location}: found {format_count(cell_count, 'cell')}, expected {column_count}; {hint}"


def iter_uniform_records(
    records: Iterable[Record], input_format: InputFormat, column_count: int
) -> Iterator[Record]:
    """Yield the `records`, each with `column_count` cells. Raise InputError for another width."""
    for record in records:
        line_number, cells = record
        if len(cells) == column_count:
            yield record
        elif (
            len(cells) > column_count and not any(cells[column_count:]) and input_format != "array"
        ):
            yield line_number, cells[:column_count]  # it only has trailing delimiters
        else:
            message = format_width_error(input_format, line_number, len(cells), column_count)
            raise InputError(message)


def skip_header_copies(
    records: Iterable[Record], header: Cells, input_format: InputFormat, warnings: list[str]
) -> Iterator[Record]:
    """Yield the `records` that differ from `header`, which recurs in concatenated files."""
    copy_line_numbers = []
    for record in records:
        line_number, cells = record
        if cells == header and not is_numeric_cell(cells[-1]):  # numeric names can recur as data
            copy_line_numbers.append(line_number)
        else:
            yield record
    if copy_line_numbers:
        location = format_location(input_format, copy_line_numbers[0])
        warnings.append(f"{location}: skipped a copy of the header; remove it if it is not data")


def parse_cells(
    cells: Sequence[str], line_numbers: LineNumbers, input_format: InputFormat, cache: Cache
) -> list[Value]:
    """Return the values of `cells`, from `cache`. Add the location to an InputError."""
    try:
        return list(map(cache.__getitem__, cells))
    except InputError as error:
        invalid_index = next(index for index, cell in enumerate(cells) if cell not in cache)
        location = format_location(input_format, line_numbers[invalid_index])
        raise InputError(f"{location}: {error}") from None


def parse_header(record: Record, input_format: InputFormat, delimiter: str) -> list[str]:
    """Return the column names in `record`. An unnamed column has an empty name."""
    line_number, cells = record
    parse = get_cell_parser(input_format, delimiter)
    cache = Cache(lambda cell: parse(cell.strip()))
    values = parse_cells(cells, [line_number] * len(cells), input_format, cache)
    return [str(value).strip() for value in values]


def parse_records(
    records: Iterable[Record],
    input_format: InputFormat,
    column_count: int,
    has_header: bool,
    delimiter: str,
    warnings: list[str],
) -> Table:
    """Return the table of `records`, the first of which is the header if `has_header`."""
    records = iter_uniform_records(records, input_format, column_count)
    header = []
    if has_header and (header_record := next(records, None)):
        header = parse_header(header_record, input_format, delimiter)
        records = skip_header_copies(records, header_record[1], input_format, warnings)
    return parse_columns(iter_batches(records), input_format, column_count, header, delimiter)


def iter_batches(records: Iterable[Record]) -> Iterator[Batch]:
    """Yield the `records` in batches, transposed to columns."""
    for batch in batched(records, BATCH_RECORD_COUNT, strict=False):
        line_numbers, rows = zip(*batch)
        yield line_numbers, zip(*rows)


def parse_columns(
    batches: Iterable[Batch],
    input_format: InputFormat,
    column_count: int,
    header: list[str],
    delimiter: str,
) -> Table:
    """Return the table of the data rows in `batches`."""
    cache = create_cell_cache(input_format, delimiter)
    columns: list[list[Any]] = [[] for _ in range(column_count)]
    line_numbers: list[int] = []
    for batch_line_numbers, cell_columns in batches:
        for index, cells in enumerate(cell_columns):
            if not line_numbers and input_format == "table" and should_defer(cells, header, index):
                columns[index] = DeferredColumn()
            if isinstance(columns[index], DeferredColumn):
                columns[index].append(CELL_SEPARATOR.join(cells))
            else:
                columns[index] += parse_cells(cells, batch_line_numbers, input_format, cache)
        line_numbers += batch_line_numbers
    return Table(input_format, columns, header, line_numbers, delimiter)


# ---- Continuous columns ----
#
# Parsing a cell costs about ten times as much as float(cell), and a cache doesn't help if few cells
# repeat. So such a column is kept as text until the options show if its spellings are needed.

CELL_SEPARATOR: Final = "\0"  # decode_input rejects it in the input
# Any decimal of 15 digits survives a round trip through float, and a midpoint has one digit more.
MAX_FLOAT_COLUMN_DIGITS: Final = 14
DIGIT_TO_ZERO_TABLE: Final = str.maketrans("123456789,", "000000000.")
NUMBER_MASK_PATTERN: Final = r"""(?x)
    -? (?P<integer> 0+ ) \.? (?P<fraction> 0* )     # -00.000, the mask of -12.345
    (?P<exponent> e [-+]? 00? )?                    # e-00
"""


class DeferredColumn(list[str]):
    """A column that is not yet parsed. Each item is a batch of cells, joined by CELL_SEPARATOR."""


def should_defer(cells: Sequence[str], header: Sequence[str], index: int) -> bool:
    """Return whether the column at `index`, whose first `cells` are given, looks continuous."""
    could_be_row_index = bool(header) and not header[index]
    return (
        len(cells) == BATCH_RECORD_COUNT
        and not could_be_row_index
        and 2 * len(set(cells)) > len(cells)
        and any("." in cell or "," in cell for cell in cells)
    )


def parse_deferred_columns(table: Table, options: Options, label_index: int | None) -> Table:
    """Return `table` with values in place of each DeferredColumn."""
    columns = list(table.columns)
    cache = create_cell_cache("table", table.delimiter)
    # The output spells out labels, branches by values, and constant features in the steps.
    needs_feature_spellings = options.branch_mode == "values" or options.output_format == "steps"
    for index, column in enumerate(columns):
        if isinstance(column, DeferredColumn):
            text = CELL_SEPARATOR.join(column)
            numbers = None
            if index != label_index and not needs_feature_spellings:
                numbers = parse_number_column(text, table.delimiter, options)
            columns[index] = numbers or parse_cells(
                text.split(CELL_SEPARATOR), table.line_numbers, "table", cache
            )
    return Table(
        table.input_format,
        columns,
        table.header,
        table.line_numbers,
        table.delimiter,
        table.queries,
    )


def parse_number_column(text: str, delimiter: str, options: Options) -> list[Value] | None:
    """Return the cells in `text` as plain numbers, or None if parse_cell must parse them.

    The numbers are floats if those order and print every value and midpoint exactly.
    """
    if has_ambiguous_decimal_mark(text, delimiter):
        return None
    # With every digit masked as 0, few distinct cells remain, so validating them is fast.
    masks = set(text.translate(DIGIT_TO_ZERO_TABLE).split(CELL_SEPARATOR))
    markers = masks & (MISSING_VALUE_SPELLINGS | {"NA"})
    matches = [match for mask in masks if (match := re.fullmatch(NUMBER_MASK_PATTERN, mask))]
    # With one number and a marker, a node splits by values and prints the number's spelling.
    max_marker_count = 0 if options.output_format in ("tree", "mermaid") else 1
    if len(matches) + len(markers) < len(masks) or len(markers) > max_marker_count:
        return None
    digit_count = sum(
        max(len(match[part]) for match in matches) for part in ("integer", "fraction")
    )
    has_exponent = any(match["exponent"] for match in matches)
    fits_in_float = digit_count <= MAX_FLOAT_COLUMN_DIGITS and not has_exponent
    # A query file may hold longer numbers, which a float threshold wouldn't separate exactly.
    convert: CellParser = float if fits_in_float and options.query_path is None else Decimal
    if convert is Decimal and delimiter == ";":
        return None  # check_thousands_separators would take 1,005 for 1.005
    cells = text.replace(",", ".").split(CELL_SEPARATOR)
    if not markers:
        return list(map(convert, cells))
    marker = "NA" if "NA" in markers else MISSING_VALUE
    return [marker if cell in markers else convert(cell) for cell in cells]


def has_ambiguous_decimal_mark(text: str, delimiter: str) -> bool:
    """Return whether a point or comma in `text`, a column's cells, may separate thousands."""
    if delimiter == "\t":
        return "," in text and bool(re.search(r",\d{3}\b", text))
    return "." in text if delimiter == ";" else "," in text


# ---- Arrays ----

ARRAY_SEARCH_LIMIT: Final = 2**16  # an array must start within this many characters

# These four patterns are parts of those below, which are all verbose.
WHITESPACE_OR_COMMENT_PATTERN: Final = r"\s* (?: \#.*\n \s* )*"
STRING_LITERAL_PATTERN: Final = r"""
    (?<![\w\\])                                     # not the quote in O'Neil, nor an escaped one
    (?: ' [^'\\\n]* (?: \\. [^'\\\n]* )* '          # 'it\'s'
      | " [^"\\\n]* (?: \\. [^"\\\n]* )* "          # "it's"
    )
"""
ARRAY_ROW_BODY_PATTERN: Final = rf"""
    [^][()'"]*                                      # unquoted text, with no bracket: 1, 2,
    (?: (?: {STRING_LITERAL_PATTERN} | \b'\b )      # a string, or the quote in O'Neil
        [^][()'"]*
    )*
"""
OUTER_BRACKET_PATTERN: Final = r"""
    \[ (?= \s*+ (?: \#.{0,999}\n \s*+ ){0,99}+      # any comments; the bounds keep the time linear
           [\[(] )                                  # the bracket of the first row
"""

ARRAY_START_PATTERN: Final = rf"""(?mx)
    ^ (?: {STRING_LITERAL_PATTERN}                  # a prefix, whose strings may hold anything:
        | (?! {OUTER_BRACKET_PATTERN} ) [^\n"]      # Out[3]: data = np.array(
      )*+
    {OUTER_BRACKET_PATTERN}
"""
LABEL_LIST_PATTERN: Final = r"""(?ix)
    (?<![a-z]) (?: y | labels? | targets? )         # y, train_labels
    (?: _\w{0,20} | \d | train | test )?            # y_train
    (?: (?: \ ?:[^=\n]{0,99} )? \ {0,99} =          # : list[int] =
        (?: [^\[\n]{0,99} \[ | \ {0,99} \( )        # np.array([, or a tuple
      | :\ {0,99} \[                                # y: [
    )
"""
ARRAY_ROW_PATTERN: Final = rf"""(?x)
    {WHITESPACE_OR_COMMENT_PATTERN}
    (?: (?P<row> \[ {ARRAY_ROW_BODY_PATTERN} \]     # [0, 'a']
               | \( {ARRAY_ROW_BODY_PATTERN} \)     # (0, 'a')
        )
        {WHITESPACE_OR_COMMENT_PATTERN} ,?
      | (?P<ending> [\s\S]* )                       # or else all the remaining text
    )
"""
ARRAY_END_PATTERN: Final = rf"""(?x)
    \]
    (?: , \s* (?:dtype|shape)= (?: [^()] | \([^()]*\) )* \)    # , shape=(9, 2), dtype=int8)
      | \s* \)
    )?
    ;? {WHITESPACE_OR_COMMENT_PATTERN}
"""
COMMA_TERMINATED_CELL_PATTERN: Final = rf"(?x) ( (?: {STRING_LITERAL_PATTERN} | [^,] )* ) ,"
SPACE_DELIMITED_CELL_PATTERN: Final = rf"(?x) {STRING_LITERAL_PATTERN} \S* | \S+"
QUOTED_CELL_PATTERN: Final = rf"(?x) {STRING_LITERAL_PATTERN}"
INVALID_BARE_WORD_PATTERN: Final = r"""(?x)
    [\n,]                                           # a delimiter
  | \B ['"]                                         # a quote that starts a word: a 'b'
  | \B \# \s                                        # a comment, unlike C#
"""
NUMPY_SCALAR_PATTERN: Final = rf"""(?x)
    (?P<quoted> {STRING_LITERAL_PATTERN} )          # matched so that its content is skipped
  | \b np\. (?: u?int | float | str ) \w*           # np.int64(1)
    \( (?P<argument> {STRING_LITERAL_PATTERN} | [^()]+ ) \)
"""
ESCAPE_SEQUENCE_PATTERN: Final = r"""(?x)
    \\ (?P<literal> ['"/\\] )                       # \' stands for the quote itself
  | \\ (?: [bfnrt] | x\w{2} | u\w{4} | U\w{8} )     # \n, \xe9
"""
FLAT_LIST_OR_OBJECT_PATTERN: Final = r"""(?mx)
    \s* (?: \w+ \ * = \ * )?                        # data =
    (?: [\[\s]* \{ \s* ['"]                         # JSON objects: [{"a": 1
      | [\[({] [^])}\n,]* , .* [])}] ,? \ * $       # a flat list on one line: [0, 1, 0]
      | \[ [^])\n]* $                               # an unclosed list, unlike the cell [0-5)
    )
"""


def find_array_start(text: str) -> int | None:
    """Return the index after the outer bracket of the array in `text`, or None for rows."""
    matches = re.finditer(ARRAY_START_PATTERN, text[:ARRAY_SEARCH_LIMIT])
    # An array in a comment counts only if there is no other.
    if match := min(matches, key=lambda match: match[0].lstrip().startswith("#"), default=None):
        validate_array_prefix(text[: match.end() - 1])
        return match.end()
    if re.match(FLAT_LIST_OR_OBJECT_PATTERN, text.lstrip()):
        raise InputError(f"line 1: found a flat list or JSON objects; {ARRAY_FORMAT_HINT}")
    return None


def validate_array_prefix(prefix: str) -> None:
    """Raise InputError if `prefix`, the text before an array, holds the array's labels."""
    if match := re.search(LABEL_LIST_PATTERN, prefix):
        line_number = prefix.count("\n", 0, match.start()) + 1
        raise InputError(
            f"line {line_number}: found a separate list of labels at {quote_text(match[0])};"
            f" {ARRAY_FORMAT_HINT}"
        )


def parse_array(text: str, has_header: bool, warnings: list[str]) -> Table:
    """Return the table of the array whose `text` starts after the outer bracket."""
    records = tokenize_array(text)
    sample = list(islice(records, SAMPLE_RECORD_COUNT))
    column_count = infer_column_count([cells for _, cells in sample])
    return parse_records(chain(sample, records), "array", column_count, has_header, ",", warnings)


def tokenize_array(text: str) -> Iterator[Record]:
    """Yield the rows in `text`, which starts after the outer bracket. Cells keep their quotes."""
    if "np." in text:
        text = re.sub(NUMPY_SCALAR_PATTERN, r"\g<quoted>\g<argument>", text)
    if FULLWIDTH_COMMA in text:
        text = replace_fullwidth_commas(text, STRING_LITERAL_PATTERN)
    cells: Cells = []
    for row_number, match in enumerate(re.finditer(ARRAY_ROW_PATTERN, text + "\n"), start=1):
        if not match["row"]:
            validate_array_ending(match["ending"], row_number)
            return
        body = match["row"][1:-1]
        if row_number == 1:  # NumPy prints no commas
            has_commas = len(re.findall(COMMA_TERMINATED_CELL_PATTERN, body + ",")) > 1
        if has_commas:
            cells = split_at_commas(body, expected_count=len(cells))
        else:
            cells = re.findall(SPACE_DELIMITED_CELL_PATTERN, body)
        yield row_number, cells


def split_at_commas(row_body: str, expected_count: int) -> Cells:
    """Return the cells of `row_body`, an array's row without its brackets."""
    cells = row_body.split(",")
    if len(cells) != expected_count:  # a comma may be inside quotes, which is slower to check
        cells = re.findall(COMMA_TERMINATED_CELL_PATTERN, row_body + ",")
    return cells if cells[-1].strip() else cells[:-1]  # a trailing comma is allowed


def validate_array_ending(ending: str, row_number: int) -> None:
    """Raise InputError unless `ending`, the text after the last row, closes the array."""
    if re.fullmatch(ARRAY_END_PATTERN, ending):
        return
    if ending.startswith("]"):
        cause = f"unexpected text after the array: {quote_text(ending[1:].strip())}"
    elif ending.startswith(("[", "(")):
        cause = f"unbalanced or nested brackets, or quotes, in {quote_text(ending.strip())}"
    elif ending:
        cause = f"expected a row in brackets, found {quote_text(ending.strip())}"
    else:
        cause = "unbalanced brackets: the input ends before the array's closing ]"
    raise InputError(f"row {row_number}: {cause}; {ARRAY_FORMAT_HINT}")


def parse_array_cell(cell: str) -> Value:
    """Return the value of an array's `cell`. A quoted cell is always a string."""
    value = parse_cell(cell)
    if not isinstance(value, str):
        return value
    if re.fullmatch(QUOTED_CELL_PATTERN, cell):
        return parse_string_literal(cell)
    if are_spaced_numbers(cell) or re.search(INVALID_BARE_WORD_PATTERN, cell):
        raise InputError(
            f"unexpected space, comma, quote or comment in the cell {quote_text(cell)};"
            " separate cells by commas, and put comments between rows"
        )
    return value


def parse_string_literal(literal: str) -> str:
    """Return the string that the quoted `literal` spells, with Python's and JSON's escapes."""

    def decode_escape(match: re.Match[str]) -> str:
        return match["literal"] or match[0].encode().decode("unicode_escape")

    try:
        string = re.sub(ESCAPE_SEQUENCE_PATTERN, decode_escape, literal[1:-1])
        # JSON writes an emoji as two surrogates, which this round trip joins.
        string = string.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        message = f"invalid escape sequence in {quote_text(literal)}; double the backslash"
        raise InputError(message) from None
    return escape_control_characters(normalize_characters(string))


# ---- Rows: the tokenizer ----

QUOTED_FIELD_PATTERN: Final = r"""(?<!\w) (?: "[^"]*" | '[^'\n]*' )+ (?!\w)"""  # verbose: 'it''s'
WHITESPACE_DELIMITER_PATTERN: Final = r"""(?x)
    (?<=[^\s|;,，]) [\ \t]+ (?=[^\s|;,，])          # between words, unlike the space in `a, b`
"""
# In order of precedence. A full-width comma stands for commas of either width.
DELIMITER_PATTERNS: Final = frozendict(
    {
        "\t": r"\t",
        "|": r"\|",
        ";": ";",
        ",": ",",
        FULLWIDTH_COMMA: f"[,{FULLWIDTH_COMMA}]",
        " ": WHITESPACE_DELIMITER_PATTERN,
    }
)
LEADING_LINES_PATTERN: Final = r"\A(?:\s*\S.*){0,100}"  # the first 100 lines that aren't blank


def detect_delimiter(text: str) -> str:
    """Return the delimiter that gives most of the first lines of `text` one width."""
    [leading_text] = re.findall(LEADING_LINES_PATTERN, text)
    unquoted_text = re.sub(f"(?x){QUOTED_FIELD_PATTERN}", "cell", leading_text)
    lines = [line.rstrip() for line in unquoted_text.split("\n")]
    lines = [
        line if has_tab_delimiter(line.replace(",", ".")) else line.replace("\t", " ")
        for line in lines
    ]
    return max(DELIMITER_PATTERNS, key=lambda delimiter: score_delimiter(delimiter, lines))


def score_delimiter(delimiter: str, lines: list[str]) -> int:
    """Return the largest number of `lines` that hold `delimiter` equally often, at least once."""
    delimiter_counts = [len(re.findall(DELIMITER_PATTERNS[delimiter], line)) for line in lines]
    return max(Counter(filter(None, delimiter_counts)).values(), default=0)


def detect_quote_character(text: str, delimiter: str) -> str:
    """Return `"`, unless `text` has none and `'` encloses a whole cell, unlike in rock 'n' roll."""
    whole_cell_pattern = rf"""(?mx)
        (?: ^ | [{delimiter}] ) (?<!\ \ ) \ *+      # a cell's start, once per run of spaces
        ' (?: [^'\n] | '' )*+ '                     # 'it''s'
        \ * (?: [{delimiter}] | $ )                 # its end
    """
    uses_single_quotes = "'" in text and '"' not in text and re.search(whole_cell_pattern, text)
    return "'" if uses_single_quotes else '"'


class RecordSource:
    """The records of delimited text. Iterating consumes nothing, so detection can look ahead."""

    def __init__(self, text: str, delimiter: str) -> None:
        if delimiter == FULLWIDTH_COMMA:
            text, delimiter = replace_fullwidth_commas(text, QUOTED_FIELD_PATTERN), ","
        if delimiter != "\t":
            text = text.replace("\t", " ")
        quote = detect_quote_character(text, delimiter)
        # csv rejects a space after a closing quote.
        text = re.sub(f"{quote} +(?=[{delimiter}])", quote, text)
        self.delimiter: Final = delimiter
        self.quote: Final = quote
        self.lines: Final = [line.rstrip(" \f\v") for line in text.rstrip("\n").split("\n")]
        # Whether str.split gives the same cells as csv, which skips the spaces before a cell.
        self.can_use_str_split: Final = not text.startswith(" ") and not any(
            substring in text for substring in (quote, "\n ", f"{delimiter} ")
        )
        sample = list(islice(self.iter_records(0), SAMPLE_RECORD_COUNT))
        self.sample_line_numbers: Final = [line_number for line_number, _ in sample]
        self.sample_rows: Final = [cells for _, cells in sample]

    def iter_records(self, start: int) -> Iterator[Record]:
        """Return a new iterator over the records from index `start`."""
        return islice(tokenize_rows(self.lines, self.delimiter, self.quote), start, None)


def tokenize_rows(lines: list[str], delimiter: str, quote: str) -> Iterator[Record]:
    """Yield the records in `lines` that have a cell that isn't empty."""
    reader = csv.reader(
        (line + "\n" for line in lines),  # a quoted cell may hold the line break
        delimiter=delimiter,
        quotechar=quote,
        skipinitialspace=True,
        strict=True,
    )
    line_number = 1
    try:
        for cells in reader:
            if any(cells):
                yield line_number, cells
            line_number = reader.line_num + 1
    except csv.Error as error:
        message = f"unbalanced quotes; close each quoted cell, and double a {quote} inside one"
        if "field limit" in str(error):
            limit = csv.field_size_limit()
            message = f"a cell has over {limit:,} characters; shorten it, or close its quotes"
        raise InputError(f"line {line_number}: {message}") from None


# ---- Rows: layout detection ----


class Layout:
    """Which records of delimited text are titles, the count line and the header."""

    def __init__(
        self, title_count: int, has_count_line: bool, has_header: bool, column_count: int
    ) -> None:
        self.title_count: Final = title_count  # also the index of the first other record
        self.has_count_line: Final = has_count_line
        self.has_header: Final = has_header
        self.column_count: Final = column_count


class HeaderVotes:
    """How many columns suggest that the first row is a header, and how many that it is data."""

    def __init__(self, header_count: int, data_count: int) -> None:
        """If no column votes, the row is taken as a header, but not unanimously."""
        self.header_count: Final = header_count
        self.is_header: Final = header_count > data_count or data_count == 0
        self.is_unanimous: Final = (header_count > 0) != (data_count > 0)


# Results that aren't unanimous, so that detect_header warns about them.
PROBABLY_HEADER: Final = HeaderVotes(header_count=2, data_count=1)
PROBABLY_DATA: Final = HeaderVotes(header_count=1, data_count=2)


def detect_layout(source: RecordSource, has_header: bool | None, warnings: list[str]) -> Layout:
    """Return the layout of `source`. Unless `has_header` is None, it overrides the detection."""
    title_count = count_title_lines(source, has_header)
    rows = source.sample_rows[title_count:]
    if len(rows) < 2:
        row_count = sum(not parse_count_line(cells) for cells in rows)
        raise InputError(format_row_count_error(row_count))
    has_count_line = detect_count_line(source, title_count, warnings)
    if has_count_line:
        row_count = parse_count_line(rows[0])[0]
        rows = rows[1 : row_count + 2]  # the declared rows, and one more in case of a header
        column_count = infer_column_count(rows)
        if has_header is None:
            line_number = source.sample_line_numbers[title_count + 1]
            has_header = (
                count_header_votes(rows).is_header
                and count_data_records(source.iter_records(title_count + 1)) == row_count + 1
                and detect_header(rows, line_number, warnings)
            )
    else:
        column_count = infer_column_count(rows)
        if has_header is None:
            line_number = source.sample_line_numbers[title_count]
            rows = [pad_header(rows[0], column_count), *rows[1:]]
            has_header = detect_header(rows, line_number, warnings)
    return Layout(title_count, has_count_line, has_header, column_count)


def parse_count_line(cells: Cells) -> list[int]:
    """Return [n] or [n, m] if `cells` could be a count line, and otherwise an empty list."""
    words = " ".join(cells).replace(",", " ").split()
    if len(words) > 2 or not cells[0]:
        return []
    if all(word.isdecimal() and len(word) <= MAX_INTEGER_DIGITS for word in words):
        return list(map(int, words))
    return []


def count_data_records(records: Iterable[Record]) -> int:
    """Return the number of `records` before the query count line, or the end."""
    rows = (cells for _, cells in records)
    return sum(1 for _ in takewhile(lambda cells: len(parse_count_line(cells)) != 1, rows))


def pad_header(cells: Cells, column_count: int) -> Cells:
    """Return `cells`, after an empty one if they are one short: a row index has no name."""
    return ["", *cells] if len(cells) == column_count - 1 else cells


def find_first_nontitle_index(rows: list[Cells]) -> int:
    """Return the index of the first of `rows` that could be data, a header or a count line."""
    column_count = infer_column_count(rows)
    widths = (column_count, max(column_count - 1, 2))  # a header above a row index is one short
    for index, cells in enumerate(rows):
        if get_trimmed_width(cells) in widths or parse_count_line(cells):
            return index
    return 0


def count_title_lines(source: RecordSource, has_header: bool | None) -> int:
    """Return the number of titles at the top of `source`.

    Lines of another width than the rows are titles. The next line is one too, if it stands above
    a valid count line or an unambiguous header.
    """
    index = find_first_nontitle_index(source.sample_rows)
    rows = source.sample_rows[index:]
    if len(rows) < 3 or parse_count_line(rows[0]):
        return index
    column_count = infer_column_count(source.sample_rows)
    if parse_count_line(rows[1]) and len(rows[1]) != column_count:
        is_title = is_valid_count_line(source, index + 1)
    else:
        is_title = has_header is None and is_title_above_header(
            rows, column_count, source.delimiter
        )
    return index + 1 if is_title else index


def is_title_above_header(rows: list[Cells], column_count: int, delimiter: str) -> bool:
    """Return whether the first of `rows` is a title, because the second is certainly a header."""
    first_row, second_row, *data_rows = rows
    if delimiter != " " and get_trimmed_width(first_row) == column_count:
        return False  # it is part of a well-formed CSV
    votes = count_header_votes([pad_header(second_row, column_count), *data_rows])
    name_count = sum(map(bool, second_row))
    return (
        len(data_rows) >= MIN_HEURISTIC_ROWS
        and votes.header_count == name_count
        and votes.is_unanimous
    )


def is_valid_count_line(source: RecordSource, index: int) -> bool:
    """Return whether the record at `index` gives the number of data rows below it."""
    declared_count = parse_count_line(source.sample_rows[index])[0]
    actual_count = count_data_records(source.iter_records(index + 1))
    if actual_count == declared_count + 1:
        return count_header_votes(source.sample_rows[index + 1 :]).is_header
    return actual_count == declared_count


def detect_count_line(source: RecordSource, index: int, warnings: list[str]) -> bool:
    """Return whether the record at `index` is a count line. Warn if it could also be a row."""
    cells, *rows = source.sample_rows[index:]
    counts = parse_count_line(cells)
    if not counts:
        return False
    has_two_cells = len(counts) == 2 and len(cells) > 1
    could_be_row = has_two_cells and infer_column_count(rows[: counts[0] + 1]) == 2
    if not could_be_row:
        return True
    # Above rows of two cells, `n m` looks like a row, so n and m must both be correct.
    row_count, width = counts
    if row_count == 0 or width not in (1, 2):
        return False
    location = f"line {source.sample_line_numbers[index]}"
    if not is_valid_count_line(source, index):
        warnings.append(
            f"{location}: parsed as data; if it is a count line,"
            f" change n={row_count} to the number of rows"
        )
        return False
    if not source.delimiter.isspace():
        warnings.append(f"{location}: parsed as a count line; if it is data, add a header above it")
    return True


def count_header_votes(rows: list[Cells]) -> HeaderVotes:
    """Return the votes of the columns on whether the first of `rows` is a header."""
    first_words = " ".join(rows[0]).split()
    if first_words == list(map(str, range(len(first_words)))):
        # pandas' default names are 0,1,2 and so on, but 0,1 is also a common row.
        return PROBABLY_HEADER if len(first_words) > 2 else PROBABLY_DATA
    header_count = data_count = 0
    for column in zip(*rows):
        first_cell, *other_cells = map(str.strip, column)
        if not first_cell:
            continue
        if (
            is_numeric_cell(first_cell)
            or first_cell in MISSING_VALUE_SPELLINGS
            or first_cell in other_cells
        ):
            data_count += 1
        # Above strings that are all unique, one more new string is no evidence.
        elif not has_unique_values(other_cells) or any(map(is_numeric_cell, other_cells)):
            header_count += 1
    return HeaderVotes(header_count, data_count)


def detect_header(rows: list[Cells], line_number: int, warnings: list[str]) -> bool:
    """Return whether the first of `rows`, at `line_number`, is a header. Warn if it is unclear."""
    # In concatenated files the header recurs, which would make it look like data. So vote without
    # its copies first, and accept that header if the other rows have at least 2 distinct labels.
    other_rows = [cells for cells in rows if cells != rows[0]]
    labels = {cells[get_trimmed_width(cells) - 1] for cells in other_rows}
    votes = count_header_votes([rows[0], *other_rows])
    if len(labels) < 2 or not votes.is_header:
        votes = count_header_votes(rows)
    if not votes.is_unanimous:
        if votes.is_header:
            warnings.append(
                f"line {line_number}: parsed as a header; if it is data, use --header no"
            )
        else:
            warnings.append(
                f"line {line_number}: parsed as data; if it is a header, use --header yes"
            )
    return votes.is_header


# ---- Rows: from a layout to a table ----


def parse_delimited_text(text: str, has_header: bool | None, warnings: list[str]) -> Table:
    """Return the table of the counted rows, or of the table, in `text`."""
    source = RecordSource(text, detect_delimiter(text))
    layout = detect_layout(source, has_header, warnings)
    if layout.has_count_line:
        table = parse_counted_rows(source, layout, warnings)
    else:
        table = parse_table_rows(source, layout, warnings)
    if layout.title_count:
        if has_header and not layout.has_count_line:
            validate_declared_header(source, layout)
        warnings += check_last_title(source, layout)
    return table


def validate_declared_header(source: RecordSource, layout: Layout) -> None:
    """Raise InputError if data follows the titles, so that --header yes meant the last title."""
    if not count_header_votes(source.sample_rows[layout.title_count :]).is_header:
        line_number = source.sample_line_numbers[layout.title_count - 1]
        width = get_trimmed_width(source.sample_rows[layout.title_count - 1])
        raise InputError(format_width_error("table", line_number, width, layout.column_count))


def check_last_title(source: RecordSource, layout: Layout) -> Iterator[str]:
    """Yield a warning if the last title could be a header or a row."""
    width = get_trimmed_width(source.sample_rows[layout.title_count - 1])
    if width == layout.column_count or not (layout.has_count_line or layout.has_header):
        yield (
            f"line {source.sample_line_numbers[layout.title_count - 1]}: skipped as a title;"
            " if it is the header, use --header yes, and CSV for column names with spaces"
        )


def parse_counted_rows(source: RecordSource, layout: Layout, warnings: list[str]) -> Table:
    """Return the table of a count line, any header, n rows, and any queries."""
    records = source.iter_records(layout.title_count)
    line_number, count_cells = next(records)
    row_count, *declared_width = parse_count_line(count_cells)
    column_count, delimiter = layout.column_count, source.delimiter
    record_count = row_count + 1 if layout.has_header else row_count
    table = parse_records(
        islice(records, record_count),
        "counted",
        column_count,
        layout.has_header,
        delimiter,
        warnings,
    )
    query_records = list(records)
    extra_row_count = count_data_records(query_records)
    # With too many rows, some are left over. With too few, the table has fewer than declared.
    actual_count = row_count + extra_row_count if extra_row_count else len(table.line_numbers)
    if actual_count != row_count:
        raise InputError(
            f"line {line_number}: the count line declares n={row_count}, but the input has"
            f" {format_count(actual_count, 'row')}; correct n or the rows"
        )
    if declared_width not in ([], [column_count - 1], [column_count]):
        raise InputError(
            f"line {line_number}: the count line declares m={declared_width[0]}, but the rows have"
            f" {format_count(column_count, 'cell')}; set m to the number of features or of cells"
        )
    if not query_records:
        return table
    queries = parse_counted_queries(query_records, column_count - 1, delimiter)
    return Table("counted", table.columns, table.header, table.line_numbers, delimiter, queries)


def parse_counted_queries(records: list[Record], feature_count: int, delimiter: str) -> Table:
    """Return the table of the queries in `records`: a line with q, and then q rows."""
    (line_number, count_cells), *query_records = records
    queries = parse_records(query_records, "counted", feature_count, False, delimiter, warnings=[])
    [query_count] = parse_count_line(count_cells)
    if query_count != len(query_records):
        raise InputError(
            f"line {line_number}: the query count line declares q={query_count}, but the input has"
            f" {format_count(len(query_records), 'query row')}; correct q or the rows"
        )
    return queries


def parse_table_rows(source: RecordSource, layout: Layout, warnings: list[str]) -> Table:
    """Return the table of any header and its rows, without empty columns or a row index."""
    records = source.iter_records(layout.title_count)
    line_number, first_cells = next(records)
    padded_cells = pad_header(first_cells, layout.column_count)
    records = chain([(line_number, padded_cells)], records)
    table = parse_plain_lines(source, layout) or parse_records(
        records, "table", layout.column_count, layout.has_header, source.delimiter, warnings
    )
    return drop_index_column(drop_empty_columns(table, padded_cells), source, layout, warnings)


def select_columns(table: Table, indices: Sequence[int]) -> Table:
    """Return a table with only the columns of `table` at `indices`."""
    columns = [table.columns[index] for index in indices]
    header = [table.header[index] for index in indices] if table.header else []
    return Table(table.input_format, columns, header, table.line_numbers, table.delimiter)


def drop_empty_columns(table: Table, first_cells: Cells) -> Table:
    """Return `table` without the columns that are empty, in `first_cells` and in every row."""
    indices = [
        index
        for index, column in enumerate(table.columns)
        if first_cells[index] or any(value != MISSING_VALUE for value in column)
    ]
    return select_columns(table, indices)


def drop_index_column(
    table: Table, source: RecordSource, layout: Layout, warnings: list[str]
) -> Table:
    """Return `table` without the row index of pandas or R. Reject a header of the wrong width."""
    line_number = source.sample_line_numbers[layout.title_count]
    first_cells = source.sample_rows[layout.title_count]
    is_header_short = len(first_cells) == layout.column_count - 1
    index_style = detect_index_style(table, source, layout) if layout.has_header else None
    expected_width = layout.column_count
    if index_style == "indented_header" or (index_style == "unnamed_column" and is_header_short):
        expected_width -= 1
    width = get_trimmed_width(first_cells)
    if (layout.has_header or is_header_short) and width != expected_width:
        raise InputError(format_width_error("table", line_number, width, expected_width))
    if index_style is None:
        return table
    index_column = table.columns[0]
    if is_header_short and not is_header_indented(source, layout):
        if not (starts_like_row_numbers(index_column) and has_unique_values(index_column)):
            warnings.append(
                f"line {line_number}: the header is one cell short, so the first column is skipped"
                " as a row index; if it is a feature, add its name"
            )
    return select_columns(table, range(1, len(table.columns)))


def detect_index_style(
    table: Table, source: RecordSource, layout: Layout
) -> Literal["indented_header", "unnamed_column"] | None:
    """Return how the first column of `table` shows that it is a row index, or None if it isn't."""
    column = table.columns[0]
    if is_header_indented(source, layout) and all(isinstance(value, int) for value in column):
        return "indented_header"  # print() indents the header past the index
    if not table.header[0] and (starts_like_row_numbers(column) or has_unique_values(column)):
        return "unnamed_column"  # to_csv() gives the index an empty name, and R gives it none
    return None


def starts_like_row_numbers(column: Column) -> bool:
    """Return whether `column` starts as the default index of pandas or of R does."""
    return list(column[:3]) in ([0, 1, 2], [1, 2, 3])


def is_header_indented(source: RecordSource, layout: Layout) -> bool:
    """Return whether the header starts to the right of the first cell of the first row."""
    header_line_number, row_line_number = source.sample_line_numbers[layout.title_count :][:2]
    first_cell = source.sample_rows[layout.title_count + 1][0]
    cell_end = source.lines[row_line_number - 1].find(first_cell) + len(first_cell)
    return (
        source.delimiter == " " and source.lines[header_line_number - 1][: cell_end + 1].isspace()
    )


# ---- The query file of --predict ----


def parse_query_file(data: bytes, table: Table, options: Options, warnings: list[str]) -> Table:
    """Return the rows in `data`. They have a header only if it names columns of `table`."""
    file_warnings: list[str] = []
    try:
        text = normalize_text(decode_input(data, options.encoding))
        if (array_start := find_array_start(text)) is not None:
            first_record = next(tokenize_array(text[array_start:]))
            has_header = has_column_names(parse_header(first_record, "array", ","), table)
            queries = parse_array(text[array_start:], has_header, file_warnings)
        else:
            queries = parse_query_rows(text, table, file_warnings)
        if not queries.line_numbers:
            raise InputError("found no rows to predict; provide at least 1")
        queries = parse_deferred_columns(queries, options, label_index=None)
    except InputError as error:
        raise InputError(add_query_path(str(error), options.query_path)) from None
    warnings += [add_query_path(warning, options.query_path) for warning in file_warnings]
    return queries


def parse_query_rows(text: str, table: Table, warnings: list[str]) -> Table:
    """Return the rows of the delimited `text`, which is the query file for `table`."""
    source = RecordSource(text, detect_query_delimiter(text, table))
    rows = source.sample_rows
    column_count = infer_column_count(rows)
    title_count = find_first_nontitle_index(rows)
    first_record = next(source.iter_records(title_count), None)
    has_header = first_record is not None and has_column_names(
        parse_header(first_record, "table", source.delimiter), table
    )
    first_query_index = title_count + 1 if has_header else 0
    if len(rows) <= first_query_index:
        return Table("table", [], [], [])
    if has_header:
        layout = Layout(
            title_count, has_count_line=False, has_header=True, column_count=column_count
        )
        return parse_table_rows(source, layout, warnings)
    feature_count = len(table.columns) - 1
    if column_count < feature_count <= len(rows[0]):
        column_count = feature_count  # the empty cells that end every row are missing values
    records = source.iter_records(0)
    return parse_records(records, "table", column_count, False, source.delimiter, warnings)


def detect_query_delimiter(text: str, table: Table) -> str:
    """Return the delimiter of `text`, which is the query file for `table`."""
    delimiter = detect_delimiter(text)
    if len(table.columns) > 2 or table.input_format == "array":
        return delimiter
    # A single feature needs no delimiter, so don't split what `table` keeps: New York, or 1,5.
    is_inside_cells = delimiter == " " or (delimiter == "," and table.delimiter in (";", "\t"))
    return table.delimiter if is_inside_cells else delimiter


def has_column_names(first_row: list[str], table: Table) -> bool:
    """Return whether `first_row` of a query file holds names from the header of `table`."""
    if table.has_header and first_row in (table.header, table.header[:-1]):
        return True
    # A name is no evidence if it is also a value, as the name y is above the labels y and n.
    # Case is ignored here, so that a header in another case is never predicted as a query.
    header_names = {name.casefold() for name in table.header if name}
    values = [parse_cell(name) for name in first_row if name.casefold() in header_names]
    return bool(set(values).difference(*table.columns)) if values else False


# ---- Fast paths ----
#
# Each returns the same table as the general parser above, or None to leave the input to that.

DIGITS: Final = b"0123456789"
ASCII_TO_DIGIT_TABLE: Final = bytes.maketrans(DIGITS, bytes(range(10)))
FAST_PATH_DELIMITERS: Final = (b",", b", ", b" ", b"\t")
MAX_SUFFIX_BYTES: Final = 99  # the most that may follow the last digit


def parse_plain_lines(source: RecordSource, layout: Layout) -> Table | None:
    """Return what parse_records would for a table, if each line is one row with no quotes."""
    delimiter, column_count = source.delimiter, layout.column_count
    start = source.sample_line_numbers[layout.title_count] - 1
    lines = source.lines[start:]
    if (
        not source.can_use_str_split
        or set(map(str.count, lines, repeat(delimiter))) != {column_count - 1}
        or max(map(len, lines)) > csv.field_size_limit()
        or delimiter * (column_count - 1) in lines  # an empty row
        or (layout.has_header and lines.count(lines[0]) > 1)
    ):
        return None
    header = []
    if layout.has_header:
        header = parse_header((start + 1, lines[0].split(delimiter)), "table", delimiter)
        start += 1
    batches = iter_plain_batches(source, start, column_count)
    return parse_columns(batches, "table", column_count, header, delimiter)


def iter_plain_batches(source: RecordSource, start: int, column_count: int) -> Iterator[Batch]:
    """Yield the lines of `source` from index `start` in batches, each split by one call."""
    for batch_start in range(start, len(source.lines), BATCH_RECORD_COUNT):
        lines = source.lines[batch_start : batch_start + BATCH_RECORD_COUNT]
        cells = source.delimiter.join(lines).split(source.delimiter)
        line_numbers = range(batch_start + 1, batch_start + 1 + len(lines))
        yield line_numbers, [cells[index::column_count] for index in range(column_count)]


def parse_integer_matrix(data: bytes) -> Table | None:
    r"""Return the table in `data` if its cells are unsigned integers, all delimited alike.

    `data` is seen as a prefix, rows with one separator between them, and a suffix:
    `[[` `0,1` `],[` `1,1` `]]`, or `2\n` `0 1` `\n` `1 1` `\n`.
    """
    is_array = data.startswith(b"[")
    row_opener = b"[" if is_array else b"\n"
    start = data.find(row_opener, 1) + 1
    stop = max(data.rfind(digit, -MAX_SUFFIX_BYTES) for digit in DIGITS) + 1
    row_and_separator = data[start : data.find(row_opener, start) + 1]
    first_row = row_and_separator.rstrip(b"[], \r\n")
    prefix, separator, suffix = data[:start], row_and_separator[len(first_row) :], data[stop:]
    delimiter = detect_integer_delimiter(first_row)
    if delimiter is None or not has_valid_row_boundaries(is_array, prefix, separator, suffix):
        return None
    column_count = first_row.count(delimiter) + 1
    row_template = delimiter.join([b"0"] * column_count) + separator
    columns = extract_digit_columns(data, start, stop, row_template, separator)
    if columns is None:
        columns = extract_integer_columns(data[start:stop], delimiter, separator, column_count)
    if not columns or len(columns[0]) < 2:
        return None
    if is_array:
        return Table("array", columns, [], range(1, len(columns[0]) + 1))
    return build_table_from_first_line(prefix, delimiter, columns)


def detect_integer_delimiter(row: bytes) -> bytes | None:
    """Return the delimiter that splits `row` into two or more unsigned integers, or None."""
    for delimiter in FAST_PATH_DELIMITERS:
        if delimiter in row and all(map(bytes.isdigit, row.split(delimiter))):
            return delimiter
    return None


def has_valid_row_boundaries(
    is_array: bool, prefix: bytes, separator: bytes, suffix: bytes
) -> bool:
    """Return whether the bytes around the rows are only an array's brackets, or line breaks."""
    if is_array:
        parts = [b"".join(part.split()) for part in (prefix, separator, suffix)]
        return parts == [b"[[", b"],[", b"]]"]
    return not (separator + suffix).replace(b"\r\n", b"").strip(b" \n")


def build_table_from_first_line(
    first_line: bytes, delimiter: bytes, columns: Sequence[Column]
) -> Table | None:
    """Return the table of `columns` if `first_line` is a valid count line, or a plain header."""
    row_count, column_count = len(columns[0]), len(columns)
    line_numbers = range(2, row_count + 2)
    count_lines = [f"{row_count}", f"{row_count} {column_count - 1}", f"{row_count} {column_count}"]
    if first_line.rstrip() in map(str.encode, count_lines):
        return Table("counted", columns, [], line_numbers, delimiter.decode()[0])
    header = normalize_text(decode_input(first_line, "utf-8"))[:-1].split(delimiter.decode())
    if len(header) == column_count and all(map(str.isidentifier, header)):
        return Table("table", columns, header, line_numbers, delimiter.decode()[0])
    return None


def extract_digit_columns(
    data: bytes, start: int, stop: int, row_template: bytes, separator: bytes
) -> Sequence[Column] | None:
    """Return the columns of data[start:stop] as bytes from 0 to 9, if every cell is one digit.

    Each row is then `row_template` with other digits for its zeros, and a slice whose stride is
    the length of a row takes the same offset from every row.
    """
    if (stop - start + len(separator)) % len(row_template):
        return None
    columns = []
    for offset, expected_byte in enumerate(row_template):
        strided_slice = data[start + offset : stop : len(row_template)]
        if expected_byte in DIGITS and strided_slice.isdigit():
            columns.append(strided_slice.translate(ASCII_TO_DIGIT_TABLE))
        elif strided_slice != bytes([expected_byte]) * len(strided_slice):
            return None
    return columns


def extract_integer_columns(
    body: bytes, delimiter: bytes, separator: bytes, column_count: int
) -> Sequence[Column] | None:
    """Return the columns of `body`, if its rows all have `column_count` plain integers."""
    punctuation = body.translate(None, delete=DIGITS)
    row_punctuation = delimiter * (column_count - 1) + separator
    if (punctuation + separator).replace(row_punctuation, b""):
        return None
    cells = body.replace(separator, delimiter)
    if b"," not in delimiter:
        cells = cells.replace(delimiter, b",")
    try:  # JSON rejects an empty cell, and a spelling such as 01
        values = json.loads(b"[%b]" % cells)
    except ValueError:
        return None
    row_count = body.count(separator) + 1
    if len(values) != row_count * column_count or max(values) >= 10**MAX_INTEGER_DIGITS:
        return None
    return [values[index::column_count] for index in range(column_count)]


# ==== 5. Column selection and scoring ====

# ---- Settings ----

DEFAULT_DIGITS: Final = 2
DEFAULT_DETAIL_DIGITS: Final = 4  # for the table, the steps and the Mermaid tree


def resolve_settings(options: Options, table: Table) -> Settings:
    """Return `options` with each default and column name resolved for `table`."""
    criterion = options.criterion or ("ratio" if table.input_format == "array" else "gain")
    output_format, template = resolve_output_format(options, table, criterion)
    default_digits = DEFAULT_DIGITS if output_format == "template" else DEFAULT_DETAIL_DIGITS
    ignored_names, kept_names = options.ignored_columns or [], options.kept_columns or []
    return Settings(
        options,
        criterion=criterion,
        label_index=resolve_label_index(table, options),
        ignored_indices={resolve_column_index(table, "--ignore", name) for name in ignored_names},
        kept_indices={resolve_column_index(table, "--keep", name) for name in kept_names},
        output_format=output_format,
        template=template,
        digits=default_digits if options.digits is None else options.digits,
    )


def resolve_output_format(
    options: Options, table: Table, criterion: Criterion
) -> tuple[OutputFormat, str]:
    """Return the output format, and the template if that format is a line on the best feature."""
    if options.template is not None:
        return "template", options.template
    if options.query_path is not None:
        return "predictions", ""
    match options.output_format:
        case "index":
            return "template", "{index}"
        case "gain":
            return "template", "{index} {gain}"
        case None if table.queries:
            return "predictions", ""
        case None if table.input_format == "array":
            return "template", "{index}"
        case None:
            return "template", "{index} {" + criterion + "}"
        case output_format:
            return output_format, ""


# ---- The dataset ----

CATEGORICAL_INTEGERS: Final = frozenset(range(-9, 10))
MIN_CONSECUTIVE_ID_ROWS: Final = 4
MAX_IDENTIFIER_VALUE: Final = 10**18

IDENTIFIER_NAME_PATTERN: Final = r"""(?x)
    (?i: (?: .* [^a-z] )? (?: id | no\.? | \# )     # ID, plant_id, Case No., #
       | id [\W_] .*                                # id_number
       | [prstu]id                                  # Tid, but not acid
       | index | unnamed:\ 0                        # what pandas names a saved index
    )
  | .* [a-z] I[Dd]                                  # PassengerId
  | .* [编序学]号                                   # Chinese for a serial or student number
"""
NUMBER_WITH_UNIT_PATTERN: Final = r"""(?x)
    [^\w<>]*                                        # a sign or currency, unlike the range <30
    \d [\d,.]*                                      # 1,250.5
    [^\d,.]*                                        # a unit: K, %, kg
"""


class Feature:
    """One column that is scored, over the rows that have a label."""

    def __init__(self, index: int, name: str, column: Column) -> None:
        self.index: Final = index
        self.name: Final = name
        self.column: Final = column
        self.distinct_values: Final = get_distinct_values(column)
        self.string_values: Final = filter_strings(self.distinct_values)


class Dataset:
    """A table whose columns have their roles: the features and the label."""

    def __init__(
        self,
        table: Table,
        labeled_rows: Table,
        queries: Table | None,
        label_index: int,
        features: list[Feature],
        split_types: Mapping[int, SplitType],
    ) -> None:
        """`labeled_rows` and `queries`, the rows to predict, have the columns of `table`."""
        self.table: Final = table
        self.columns: Final = labeled_rows.columns
        self.queries: Final = queries
        self.label_index: Final = label_index
        self.features: Final = features
        self.split_types: Final = split_types
        self.labels: Final = self.columns[label_index]
        self.label_counts: Final = count_values(self.labels)
        self.row_count: Final = len(self.labels)


def build_dataset(
    table: Table, settings: Settings, warnings: list[str], query_file: Table | None = None
) -> Dataset:
    """Return the features, labels and queries of `table`. Append to `warnings`."""
    labeled_rows, queries = partition_unlabeled_rows(table, settings, warnings)
    features = select_features(table, labeled_rows, settings, warnings)
    query_tables = [queries] if queries else []
    if query_file:
        queries = align_query_file(query_file, table, features, settings)
        query_tables.append(queries)
    split_types = {}
    for feature in features:
        branch_mode = settings.branch_mode or infer_branch_mode(feature, table, query_tables)
        # Only the strings affect the split type, and they are faster to scan than all the values.
        split_types[feature.index] = infer_split_type(feature.string_values, branch_mode)
    return Dataset(table, labeled_rows, queries, settings.label_index, features, split_types)


def partition_unlabeled_rows(
    table: Table, settings: Settings, warnings: list[str]
) -> tuple[Table, Table | None]:
    """Return the rows of `table` that have a label, and the queries if there are any."""
    if table.queries:
        return table, align_by_position(table.queries, table, settings.label_index)
    labels = table.columns[settings.label_index]
    if table.input_format != "table" or MISSING_VALUE not in get_distinct_values(labels):
        return table, None
    labeled_rows = select_rows(table, [label != MISSING_VALUE for label in labels])
    queries = select_rows(table, [label == MISSING_VALUE for label in labels])
    if not labeled_rows.line_numbers:
        name = table.column_names[settings.label_index]
        raise InputError(f"no row has a label in column {name}; select another with --label")
    if settings.output_format != "predictions" or settings.query_path is not None:
        warnings.append(
            f"line {queries.line_numbers[0]}: excluded"
            f" {format_count(len(queries.line_numbers), 'row')} with no label;"
            " to predict the label, use --show predictions"
        )
    return labeled_rows, queries


def align_query_file(
    query_file: Table, table: Table, features: list[Feature], settings: Settings
) -> Table:
    """Return the rows of `query_file` with the columns of `table`, matched by name or position."""
    try:
        if query_file.has_header and query_file.header != table.header:
            return align_by_name(query_file, table, features)
        return align_by_position(query_file, table, settings.label_index)
    except InputError as error:
        raise InputError(add_query_path(str(error), settings.query_path)) from None


def align_by_position(queries: Table, table: Table, label_index: int) -> Table:
    """Return `queries` with the columns of `table`. If they have no label column, it is all ?."""
    columns, column_count = list(queries.columns), len(table.columns)
    if len(columns) not in (column_count - 1, column_count):
        raise InputError(
            f"found {format_count(len(columns), 'column')}, expected {column_count - 1}, or"
            f" {column_count} with the label; add a header to match the columns by name"
        )
    if len(columns) < column_count:
        columns.insert(label_index, [MISSING_VALUE] * len(queries.line_numbers))
    return Table(queries.input_format, columns, table.header, queries.line_numbers)


def align_by_name(queries: Table, table: Table, features: list[Feature]) -> Table:
    """Return `queries` with the columns of `table`. Only the `features` are required."""
    query_name_counts, table_name_counts = (
        Counter(queries.column_names),
        Counter(table.column_names),
    )
    for feature in features:
        if feature.name not in query_name_counts:
            raise InputError(
                f"column {feature.name} is missing; add it, or exclude it with --ignore"
            )
        if query_name_counts[feature.name] > 1 or table_name_counts[feature.name] > 1:
            raise InputError(f"several columns are named {feature.name}; make the names unique")
    columns_by_name = dict(zip(queries.column_names, queries.columns))
    missing_column = [MISSING_VALUE] * len(queries.line_numbers)
    columns = [columns_by_name.get(name, missing_column) for name in table.column_names]
    return Table(queries.input_format, columns, table.header, queries.line_numbers)


def select_rows(table: Table, is_selected: list[bool]) -> Table:
    """Return a table with only the rows of `table` whose item in `is_selected` is true."""
    columns = [list(compress(column, is_selected)) for column in table.columns]
    line_numbers = list(compress(table.line_numbers, is_selected))
    return Table(table.input_format, columns, table.header, line_numbers)


def select_features(
    table: Table, labeled_rows: Table, settings: Settings, warnings: list[str]
) -> list[Feature]:
    """Return the columns to score: all but the label, the ignored ones and the identifiers."""
    if settings.label_index in settings.ignored_indices:
        name = table.column_names[settings.label_index]
        raise InputError(f"--ignore names column {name}, which is the label; name only features")
    features = {
        index: Feature(index, table.column_names[index], column)
        for index, column in enumerate(labeled_rows.columns)
        if index != settings.label_index and index not in settings.ignored_indices
    }
    if not features:
        raise InputError("--ignore leaves no feature to score; keep at least one")
    if table.input_format == "table" and settings.branch_mode != "values":
        for feature in list(features.values()):
            if len(features) == 1 or feature.index in settings.kept_indices:
                continue
            if reason := detect_identifier_reason(feature, table):
                del features[feature.index]
                hint = "use --keep"
                if are_numbers_with_units(feature.string_values):
                    hint = "write plain numbers, or use --keep"
                warnings.append(
                    f"column {feature.name} is excluded as an identifier ({reason});"
                    f" to score it, {hint}"
                )
    return list(features.values())


def get_distinct_values(column: Column) -> Sequence[Value]:
    """Return each value of `column` once."""
    if isinstance(column, bytes):
        return find_present_digits(column)
    return list(dict.fromkeys(column))


def find_present_digits(digits: bytes) -> list[int]:
    """Return the distinct values in a column of `digits`, which only the fast path produces."""
    return [digit for digit in range(10) if digit in digits]


def infer_branch_mode(feature: Feature, table: Table, query_tables: list[Table]) -> BranchMode:
    """Return the default for `feature`: thresholds if it is a continuous column of a table."""
    if table.input_format != "table":
        return "values"
    query_values = [*queries.columns[feature.index] for queries in query_tables]
    uses_thresholds = is_continuous(feature) or has_noncategorical_number(query_values)
    return "thresholds" if uses_thresholds else "values"


def has_noncategorical_number(values: Iterable[Value]) -> bool:
    """Return whether one of the `values` is a number, other than a small integer."""
    return any(not isinstance(value, str) and value not in CATEGORICAL_INTEGERS for value in values)


def count_distinct_numbers(feature: Feature) -> int:
    """Return how many of the distinct values of `feature` are numbers."""
    return len(feature.distinct_values) - len(feature.string_values)


def is_numeric_feature(feature: Feature) -> bool:
    """Return whether `feature` has numbers, and no string other than a missing-value marker."""
    return count_distinct_numbers(feature) > 0 and len(feature.string_values) <= 1


def has_mostly_distinct_values(feature: Feature) -> bool:
    """Return whether `feature` has more distinct values than 3, and than half its rows."""
    return len(feature.distinct_values) > max(3, len(feature.column) / 2)


def is_continuous(feature: Feature) -> bool:
    """Return whether `feature` has numbers, other than small integers that recur as categories."""
    if has_mostly_distinct_values(feature) and count_distinct_numbers(feature) > 0:
        return True
    return has_noncategorical_number(feature.distinct_values)


def is_increasing_integer_sequence(column: Sequence[Any]) -> bool:
    """Return whether `column` holds only integers, each greater than the one before."""
    # The bound comes first, because int() would take minutes on a number like 1e999999.
    return all(
        not isinstance(value, str)
        and previous < value < MAX_IDENTIFIER_VALUE
        and value == int(value)
        for previous, value in pairwise(chain([-MAX_IDENTIFIER_VALUE], column))
    )


def is_consecutive_integer_sequence(column: Sequence[Any]) -> bool:
    """Return whether `column` holds only integers, each 1 greater than the one before."""
    return is_increasing_integer_sequence(column) and column[-1] - column[0] == len(column) - 1


def detect_identifier_reason(feature: Feature, table: Table) -> str | None:
    """Return why `feature` only identifies the rows, or None if it doesn't."""
    row_count = len(feature.column)
    if len(feature.distinct_values) < row_count:
        return None
    if re.fullmatch(IDENTIFIER_NAME_PATTERN, feature.name):
        return "unique values under an ID name"
    # Queries between the labeled rows leave gaps, which the table's whole column doesn't have.
    columns = (feature.column, table.columns[feature.index])
    if row_count >= MIN_CONSECUTIVE_ID_ROWS and any(map(is_consecutive_integer_sequence, columns)):
        return "consecutive integers"
    if row_count >= MIN_HEURISTIC_ROWS and len(feature.string_values) == row_count:
        return f"unique strings, such as {quote_text(feature.column[0])}"
    return None


def are_numbers_with_units(strings: list[str]) -> bool:
    """Return whether there are `strings`, and all are like 125K, 15% or 1,100."""
    matches = (re.fullmatch(NUMBER_WITH_UNIT_PATTERN, string) for string in strings)
    return bool(strings) and all(matches)


# ---- Scoring ----

MIN_ROWS_PER_LABEL: Final = 50  # below this, a Counter per label costs more than it saves


def score_features(dataset: Dataset, criterion: Criterion) -> dict[int, SplitScores]:
    """Return the scores of the best split of each feature on all the rows, by index."""
    count_pairs = select_pair_counter(dataset)
    feature_scores = {}
    for index, split_type in dataset.split_types.items():
        column = dataset.columns[index]
        if split_type == "multiway":
            feature_scores[index] = SplitScores(count_pairs(column), split_type)
        else:
            feature_scores[index] = find_best_split(column, dataset.labels, split_type, criterion)
    return feature_scores


def select_pair_counter(dataset: Dataset) -> Callable[[Any], JointCounts]:
    """Return the fastest function that counts the (value, label) pairs of a column."""
    labels = dataset.labels
    if isinstance(labels, bytes):  # then all the columns are digits from the fast path
        return partial(count_pairs_with_bitsets, labels=labels)
    if min(dataset.label_counts.values()) < MIN_ROWS_PER_LABEL:
        return lambda column: Counter(zip(column, labels))
    row_indices = defaultdict(list)
    for index, label in enumerate(labels):
        row_indices[label].append(index)
    row_getters = {label: itemgetter(*indices) for label, indices in row_indices.items()}
    return partial(count_pairs_by_label, row_getters=row_getters)


def count_pairs_by_label(
    column: Column, row_getters: Mapping[Value, Callable[[Column], Column]]
) -> JointCounts:
    """Return the same counts as Counter(zip(column, labels)), without building a pair per row.

    `row_getters` has a function for each label that takes the label's rows from a column.
    """
    return {
        (value, label): count
        for label, get_rows in row_getters.items()
        for value, count in Counter(get_rows(column)).items()
    }


def count_values(column: Column) -> ValueCounts:
    """Return the number of rows that have each value of `column`."""
    if isinstance(column, bytes):
        return {digit: rows.bit_count() for digit, rows in build_label_bitsets(column).items()}
    return Counter(column)


def count_pairs_with_bitsets(digits: bytes, labels: bytes) -> JointCounts:
    """Return the same counts as Counter(zip(digits, labels)), without a loop over the rows."""
    return {
        (digit, label): count
        for digit, digit_rows in build_row_bitsets(digits).items()
        for label, label_rows in build_label_bitsets(labels).items()
        if (count := (digit_rows & label_rows).bit_count())
    }


def build_row_bitsets(digits: bytes) -> dict[Value, int]:
    """Return for each of the `digits` an integer with one bit per row, set where it occurs."""
    present_digits = find_present_digits(digits)
    bitsets: dict[Value, int] = dict.fromkeys(present_digits, (1 << len(digits)) - 1)
    # Each pass keeps the rows that agree with a digit in one bit, so 4 passes serve 10 digits.
    for shift in range(max(present_digits).bit_length()):
        rows_with_bit = int(digits.translate(build_bit_translation_table(shift)), base=2)
        for digit in present_digits:
            bitsets[digit] &= rows_with_bit if digit >> shift & 1 else ~rows_with_bit
    return bitsets


@lru_cache(maxsize=None)
def build_bit_translation_table(shift: int) -> bytes:
    """Return a table that translates each byte to "1" if its bit `shift` is set, or else "0"."""
    return b"".join(b"1" if byte >> shift & 1 else b"0" for byte in range(256))


build_label_bitsets: Final = lru_cache(maxsize=1)(build_row_bitsets)  # shared by all features


# ---- The dataset's tree ----


def create_dataset_root(dataset: Dataset) -> Node:
    """Return a leaf with all the rows of `dataset`. Its features keep their column indices."""
    rows = list(zip(*dataset.columns, dataset.labels))  # Node needs the label last, so repeat it
    return Node(rows, dataset.split_types, depth=0)


def iter_dataset_nodes(dataset: Dataset, settings: Settings) -> Iterator[Node]:
    """Yield the nodes of the tree of `dataset`, in preorder."""
    pending_nodes = [create_dataset_root(dataset)]
    while pending_nodes:
        node = pending_nodes.pop()
        node.add_children(settings.criterion, settings.max_depth)
        pending_nodes += reversed(node.children.values())
        yield node


def predict_queries(dataset: Dataset, settings: Settings) -> list[Value]:
    """Return the label of each query. Only the nodes that a query reaches are split."""
    if dataset.queries is None:
        raise InputError(
            "--show predictions found no query rows; write ? as their label in a table,"
            " add q and q rows after counted rows, or use --predict FILE"
        )
    queries = list(zip(*dataset.queries.columns))
    predictions: list[Value] = [MISSING_VALUE] * len(queries)
    pending_nodes = [(create_dataset_root(dataset), list(range(len(queries))))]
    while pending_nodes:
        node, query_indices = pending_nodes.pop()
        node.add_children(settings.criterion, settings.max_depth)
        indices_by_child = defaultdict(list)
        for index in query_indices:
            if child := node.find_child(queries[index]):
                indices_by_child[child].append(index)
            else:
                predictions[index] = node.label
        pending_nodes += indices_by_child.items()
    return predictions


# ==== 6. Data checks ====
#
# A check yields a warning for each suspicious case that it finds, and only the first is reported.

type DataCheck = Callable[[Dataset, Settings], Iterator[str]]

LABEL_COLUMN_NAMES: Final = frozenset({"class", "classification", "label", "target", "y", "类别"})
WEIGHT_COLUMN_NAMES: Final = frozenset({"count", "frequency", "计数", "人数"})
MISSING_VALUE_MARKERS: Final = frozenset({"?", "NA", "N/A", "null"})
MAX_DISTINCT_VALUE_SHARE: Final = 0.75
MIN_HIGH_CARDINALITY_ROWS: Final = 4
MIN_DELIMITER_CHECK_ROWS: Final = 3
MIN_UNIT_STRINGS: Final = 4
OUTER_PUNCTUATION: Final = " .,;:!?'\"。、"


def collect_data_warnings(dataset: Dataset, settings: Settings) -> list[str]:
    """Return the first warning of each check that applies to the input format."""
    checks: list[DataCheck] = [check_delimiter, check_spelling_variants, check_unseen_query_values]
    if dataset.table.input_format == "table":
        checks += [
            check_missing_values,
            check_label_position,
            check_singleton_labels,
            check_high_cardinality,
            check_increasing_first_column,
            check_duplicate_identifiers,
            check_row_weights,
            check_unit_suffixes,
            check_thousands_separators,
        ]
    else:  # judge input gets few, because some judges compare standard error too
        checks += [check_undeclared_header, check_continuous_judge_input]
    return [warning for check in checks if (warning := next(check(dataset, settings), None))]


def format_cell_location(table: Table, column_index: int, value: Value) -> str:
    """Return `value` and its first occurrence, such as `'NA' (line 4, column age)`."""
    line_number = table.line_numbers[table.columns[column_index].index(value)]
    location = format_location(table.input_format, line_number)
    return f"{quote_text(value)} ({location}, column {table.column_names[column_index]})"


def check_delimiter(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning if a single feature looks like several, as in `sunny hot<Tab>no`."""
    if len(dataset.columns) != 2 or dataset.row_count < MIN_DELIMITER_CHECK_ROWS:
        return
    [feature] = dataset.features
    values = feature.column[1:]  # the first row could be a title
    if all(isinstance(value, str) and re.search("[ ,;]", value) for value in values):
        yield (
            f"{format_cell_location(dataset.table, feature.index, values[0])} is parsed as one"
            " cell; if it is several, use the same delimiter throughout, and remove any title"
        )


def check_spelling_variants(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for two values of a column that are probably one, such as Yes and yes."""
    distinct_values: dict[int, Collection[Value]] = {
        feature.index: feature.distinct_values
        for feature in dataset.features
        if feature.string_values
    }
    distinct_values[dataset.label_index] = dataset.label_counts
    for index, values in distinct_values.items():
        first_values: dict[str, Value] = {
            str(value): value for value in values if not isinstance(value, str)
        }
        for string in filter_strings(values):
            normal_form = unicodedata.normalize("NFKC", string).casefold()
            normal_form = normal_form.strip(OUTER_PUNCTUATION) or normal_form
            first_value = first_values.setdefault(normal_form, string)
            if str(first_value) != string:
                yield (
                    f"{format_cell_location(dataset.table, index, first_value)} and"
                    f" {format_cell_location(dataset.table, index, string)} differ only in case,"
                    " width, spaces or punctuation; if they are one value, use one spelling"
                )


def check_missing_values(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a missing-value marker, or a string in a continuous column."""
    for feature in dataset.features:
        strings = feature.string_values
        if strings and not is_continuous(feature):
            markers = MISSING_VALUE_MARKERS if "+" in strings else MISSING_VALUE_MARKERS | {"-"}
            strings = [string for string in strings if string in markers]
        effect = "is treated as a separate category"
        if len(strings) > 1 and is_continuous(feature):
            effect = f"and {quote_text(strings[1])} are two strings, so the column has no threshold"
        for string in strings:
            yield (
                f"{format_cell_location(dataset.table, feature.index, string)} {effect};"
                " replace it if it is a missing or mistyped value"
            )
    for label in filter_strings(dataset.label_counts):
        if label in MISSING_VALUE_MARKERS:
            yield (
                f"{format_cell_location(dataset.table, dataset.label_index, label)} is treated as"
                " a separate label; if the label is missing, write ? instead"
            )


def check_label_position(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a column that is named like a label, if the last column isn't."""
    *feature_names, label_name = dataset.table.column_names
    if settings.is_label_explicit or label_name.lower() in LABEL_COLUMN_NAMES:
        return
    for name in feature_names:
        if name.lower() in LABEL_COLUMN_NAMES:
            yield (
                f"the last column, {label_name}, is used as the label;"
                f" if column {name} is the label, use --label {name}"
            )


def check_singleton_labels(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a label that occurs once: a total, a comment or a misparsed header."""
    if dataset.row_count < MIN_HEURISTIC_ROWS:
        return
    for label, count in dataset.label_counts.items():
        if count == 1:
            yield (
                f"label {format_cell_location(dataset.table, dataset.label_index, label)} occurs"
                " once; remove the row if it is not data, or select the label column with --label"
            )


def check_high_cardinality(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a feature with a branch for most rows, such as names or dates."""
    if dataset.row_count < MIN_HIGH_CARDINALITY_ROWS or settings.branch_mode:
        return
    for feature in dataset.features:
        value_count = len(feature.distinct_values)
        has_many_values = value_count > MAX_DISTINCT_VALUE_SHARE * dataset.row_count
        if dataset.split_types[feature.index] == "multiway" and has_many_values:
            yield (
                f"column {feature.name} has {value_count} distinct values in {dataset.row_count}"
                " rows; if it is an identifier, exclude it with --ignore"
            )


def check_increasing_first_column(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a first column that could be the IDs of a subset of rows."""
    first_feature, *other_features = dataset.features
    if (
        dataset.row_count >= MIN_HEURISTIC_ROWS
        and first_feature.index == 0
        and other_features
        and not settings.kept_indices
        and settings.branch_mode != "values"
        and is_increasing_integer_sequence(first_feature.column)
    ):
        yield (
            f"column {first_feature.name} is strictly increasing;"
            " if it is an identifier, use --ignore 0"
        )


def check_duplicate_identifiers(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a feature that is named as an ID, and scored because it repeats."""
    if settings.kept_indices or settings.branch_mode or len(dataset.features) == 1:
        return
    for feature in dataset.features:
        has_duplicates = len(feature.distinct_values) < dataset.row_count
        if has_duplicates and re.fullmatch(IDENTIFIER_NAME_PATTERN, feature.name):
            yield (
                f"column {feature.name} has an ID name, but is scored because it has duplicates;"
                " if it is an identifier, exclude it with --ignore"
            )


def check_row_weights(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a numeric feature that is named like a textbook's row weights."""
    for feature in dataset.features:
        if feature.name.lower() in WEIGHT_COLUMN_NAMES and is_numeric_feature(feature):
            yield (
                f"column {feature.name} is scored as a feature; if it holds row weights,"
                " repeat each row that many times and remove the column"
            )


def check_unit_suffixes(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for numbers that a unit or commas turn into strings, such as 125K."""
    if dataset.row_count < MIN_HEURISTIC_ROWS:
        return
    for feature in dataset.features:
        strings = feature.string_values
        if len(strings) >= MIN_UNIT_STRINGS and are_numbers_with_units(strings):
            yield (
                f"{format_cell_location(dataset.table, feature.index, strings[0])} is parsed as a"
                " string; to split by thresholds, write plain numbers such as 1250.5"
            )


def check_thousands_separators(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for 1.100 beside 800 between semicolons, where it probably means 1100."""
    if dataset.table.delimiter != ";":
        return
    for feature in dataset.features:
        column = dataset.table.columns[feature.index]
        numbers = [value for value in column if not isinstance(value, str)]
        numbers_with_point = [number for number in numbers if "." in str(number)]
        if 0 < len(numbers_with_point) < len(numbers) and all(
            re.fullmatch(THOUSANDS_PATTERN, str(number)) for number in numbers_with_point
        ):
            yield (
                f"{format_cell_location(dataset.table, feature.index, numbers_with_point[0])} is"
                " parsed with a decimal point; if points separate thousands, remove them"
            )


def check_unseen_query_values(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a category in a query that no labeled row has."""
    if dataset.queries is None or settings.output_format != "predictions":
        return
    for feature in dataset.features:
        query_values = dataset.queries.columns[feature.index]
        if dataset.table.input_format != "table":
            # Unseen values are normal in judge input, unlike a query file's header or "1" for 1.
            is_checked = settings.query_path is not None and not feature.string_values
            query_values = filter_strings(query_values) if is_checked else []
        elif dataset.split_types[feature.index] == "threshold":
            query_values = filter_strings(query_values)
        known_values = set(feature.distinct_values)
        for value in query_values:
            if value not in known_values:
                yield add_query_path(
                    f"query value {format_cell_location(dataset.queries, feature.index, value)}"
                    " is in no labeled row, so it has no branch of its own;"
                    " correct it if it is mistyped, or remove the row if it is not data",
                    settings.query_path,
                )


def check_undeclared_header(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning if the first row of judge input has only strings that never recur."""
    table = dataset.table
    if (
        dataset.row_count >= MIN_HEURISTIC_ROWS
        and not settings.is_header_explicit
        and len(dataset.label_counts) < dataset.row_count
        and all(
            isinstance(column[0], str) and column.count(column[0]) == 1 for column in table.columns
        )
    ):
        yield (
            f"{format_location(table.input_format, table.line_numbers[0])}: parsed as data;"
            " if it is a header, use --header yes, and don't count it as a row"
        )


def check_continuous_judge_input(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield a warning for a column of decimals that is split by values."""
    if settings.branch_mode:
        return
    for feature in dataset.features:
        if has_mostly_distinct_values(feature) and any(map(is_fractional, feature.distinct_values)):
            yield (
                f"column {feature.name} has decimals, and each value gets its own branch;"
                " if it is continuous, use --branches thresholds"
            )


def is_fractional(value: Value) -> bool:
    """Return whether `value` is a parsed number that is not an integer."""
    return isinstance(value, Decimal) and value != value.to_integral_value()


# ==== 7. Rendering ====

type Renderer = Callable[[Dataset, Settings], Iterable[str]]

# The heading of each score that the table and the steps show, by field.
SCORE_HEADINGS: Final = frozendict(
    conditional="H(D|A)", gain="gain", split="split", ratio="ratio", gini="gini"
)
TEMPLATE_FIELDS: Final = ("index", "name", *SCORE_FIELDS, "threshold")
MAX_SUMMARY_ITEMS: Final = 10
MAX_LISTED_CANDIDATES: Final = 30
MAX_BAR_LENGTH: Final = 10
MERMAID_MAX_EDGES: Final = 500
MERMAID_MAX_CHARACTERS: Final = 50_000

MERMAID_MARKUP_PATTERN: Final = r"""(?x)
    (?! \.\d ) [^\w\ =]                             # punctuation, except a decimal point
  | _                                               # Markdown emphasis
  | (?<=direction) \x20                             # `direction TB` is a command, even in quotes
  | ^ \x20                                          # a blank edge label is a syntax error
"""


def format_scores(split_scores: Scores, digits: int) -> dict[str, str]:
    """Return the rounded scores of a split, by heading."""
    return {
        heading: rounded(getattr(split_scores, field), digits)
        for field, heading in SCORE_HEADINGS.items()
    }


def format_impurities(label_counts: ValueCounts, digits: int) -> tuple[str, str]:
    """Return the entropy and the Gini index of `label_counts`, rounded."""
    return rounded(entropy(label_counts), digits), rounded(gini(label_counts), digits)


def format_threshold(split_type: SplitType, threshold: Any) -> str:
    """Return the t of `<= t` without trailing zeros, the v of `= v`, or an empty string."""
    if threshold is None:
        return ""
    if split_type == "threshold":
        return f"{MIDPOINT_CONTEXT.normalize(convert_to_decimal(threshold)):f}"
    return str(threshold)


def format_branch_condition(split_scores: SplitScores, branch: Value) -> str:
    """Return the condition that leads to `branch`, such as `= Sunny` or `<= 77.5`."""
    split_type = split_scores.split_type
    if split_scores.threshold is None or isinstance(branch, str):
        return f"= {branch!s}"
    left_operator, right_operator = ("=", "!=") if split_type == "category" else ("<=", ">")
    operator = left_operator if branch == LEFT else right_operator
    return f"{operator} {format_threshold(split_type, split_scores.threshold)}"


def format_list(items: list[str], max_count: int | None = None) -> str:
    """Return `items` separated by commas, with `...` in place of those after `max_count`."""
    if max_count is not None and len(items) > max_count:
        items = [*items[:max_count], "..."]
    return ", ".join(items)


def sort_label_counts(label_counts: ValueCounts) -> list[tuple[Value, int]]:
    """Return each label and its count, in sort order."""
    return [(label, label_counts[label]) for label in sorted(label_counts, key=get_sort_key)]


def format_label_counts(label_counts: ValueCounts, max_count: int | None = None) -> str:
    """Return up to `max_count` labels with their counts, such as `no (5), yes (9)`."""
    items = [f"{label!s} ({count})" for label, count in sort_label_counts(label_counts)]
    return format_list(items, max_count)


def format_dataset_summary(dataset: Dataset, max_label_count: int | None = None) -> str:
    """Return the size and the label counts of `dataset`, on one line."""
    table = dataset.table
    label_name = table.column_names[dataset.label_index] if table.has_header else "labels"
    return (
        f"{format_count(dataset.row_count, 'row')},"
        f" {format_count(len(dataset.features), 'feature')},"
        f" {label_name}: {format_label_counts(dataset.label_counts, max_label_count)}"
    )


def format_summary_line(dataset: Dataset, settings: Settings) -> str:
    """Return the line that lets the user verify how a table was parsed."""
    line = f"read {format_dataset_summary(dataset, MAX_SUMMARY_ITEMS)}"
    if settings.branch_mode:
        return line
    # With fewer than 3 numbers, both split types partition the rows alike.
    features = [
        feature
        for feature in dataset.features
        if is_numeric_feature(feature) and count_distinct_numbers(feature) >= 3
    ]
    for split_type, heading in ("threshold", "by threshold"), ("multiway", "by value"):
        names = [
            feature.name for feature in features if dataset.split_types[feature.index] == split_type
        ]
        if names:
            line += f"; {heading}: {format_list(names, MAX_SUMMARY_ITEMS)}"
    return line


def format_warning(warning: str) -> str:
    """Return the line for standard error that reports `warning`."""
    return f"warning: {warning}"


def annotate_best_and_ties(
    feature_scores: Mapping[int, Scores], criterion: Criterion
) -> dict[int, str]:
    """Return `best` for the best feature, and `tie` for each that ties with it, by index."""
    best_index = select_best_feature(feature_scores, criterion)
    best_key = feature_scores[best_index].compute_rank(criterion)
    return {
        index: "best" if index == best_index else "tie"
        for index, split_scores in feature_scores.items()
        if split_scores.compute_rank(criterion) == best_key
    }


def render_template(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield the template, filled in with the fields of the best feature."""
    feature_scores = score_features(dataset, settings.criterion)
    best_index = select_best_feature(feature_scores, settings.criterion)
    best_scores = feature_scores[best_index]
    used_fields = [field for field in SCORE_FIELDS if field in settings.template]
    yield settings.template.format(
        index=best_index,
        name=dataset.table.column_names[best_index],
        threshold=format_threshold(best_scores.split_type, best_scores.threshold),
        **{field: rounded(getattr(best_scores, field), settings.digits) for field in used_fields},
    )


# ---- The table ----


def render_table(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield the scores of every feature on all the rows."""
    feature_scores = score_features(dataset, settings.criterion)
    bars = format_bars(feature_scores, settings.criterion)
    annotations = annotate_best_and_ties(feature_scores, settings.criterion)
    rows = [["index", "name", "values", *SCORE_HEADINGS.values(), ""]]
    for feature in dataset.features:
        split_scores, name = feature_scores[feature.index], feature.name
        if split_scores.threshold is not None:
            name += " " + format_branch_condition(split_scores, LEFT)
        rows.append(
            [
                str(feature.index),
                name,
                str(len(feature.distinct_values)),
                *format_scores(split_scores, settings.digits).values(),
                f"{bars[feature.index]} {annotations.get(feature.index, '')}".strip(),
            ]
        )
    entropy_text, gini_text = format_impurities(dataset.label_counts, settings.digits)
    yield format_dataset_summary(dataset)
    yield f"H(D) = {entropy_text}   Gini(D) = {gini_text}"
    yield ""
    yield from align_table_rows(rows)


def format_bars(feature_scores: Mapping[int, Scores], criterion: Criterion) -> dict[int, str]:
    """Return a bar for the score of each feature under `criterion`, scaled to the best."""
    field = "gini_gain" if criterion == "gini" else criterion
    scaled_scores = {
        index: getattr(split_scores, field).scaled_value
        for index, split_scores in feature_scores.items()
    }
    best_score = max(*scaled_scores.values(), 1)
    return {
        index: "#" * int(MAX_BAR_LENGTH * score / best_score + 0.5)
        for index, score in scaled_scores.items()
    }


def align_table_rows(rows: list[list[str]]) -> Iterator[str]:
    """Yield the `rows` of render_table in columns: names to the left, numbers to the right."""
    index_width, name_width, *number_widths, _ = (
        max(map(get_display_width, column)) for column in zip(*rows)
    )
    for index, name, *numbers, bar in rows:
        padded_name = name + " " * (name_width - get_display_width(name))
        cells = [
            index.rjust(index_width),
            padded_name,
            *map(str.rjust, numbers, number_widths),
            bar,
        ]
        yield "  ".join(cells).rstrip()


def get_display_width(text: str) -> int:
    """Return the number of terminal columns that `text` fills. A Chinese character fills 2."""
    return sum(
        2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        for character in text
        if not unicodedata.combining(character)
    )


# ---- The steps and the tree ----


def iter_nodes_with_paths(dataset: Dataset, settings: Settings) -> Iterator[tuple[Node, list[str]]]:
    """Yield each node in preorder, with the conditions that lead to it: ["Wind = Weak"]."""
    conditions: dict[Node, str] = {}  # only of nodes that are not yet visited
    path: list[str] = []
    for node in iter_dataset_nodes(dataset, settings):
        if node.depth:
            path = [*path[: node.depth - 1], conditions.pop(node)]
        for branch, child in node.children.items():
            name = dataset.table.column_names[node.feature]
            conditions[child] = f"{name} {format_branch_condition(node.split, branch)}"
        yield node, path


def format_node_summary(node: Node, digits: int) -> str:
    """Return the label counts, the entropy and the Gini index of `node`."""
    entropy_text, gini_text = format_impurities(node.counts, digits)
    return f"{format_label_counts(node.counts)}; H = {entropy_text}, Gini = {gini_text}"


def render_steps(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield the calculation for the root, and for each other node that splits."""
    for node, path in iter_nodes_with_paths(dataset, settings):
        if path and not node.children:
            continue
        if path:
            yield ""
        yield f"{', '.join(path) or 'All rows'}: {format_node_summary(node, settings.digits)}"
        feature_scores = node.score_features(settings.criterion)
        annotations = annotate_best_and_ties(feature_scores, settings.criterion)
        for index, split_scores in feature_scores.items():
            formatted_scores = format_scores(split_scores, settings.digits)
            items = [f"{heading} = {score}" for heading, score in formatted_scores.items()]
            if index in annotations:
                items.append(annotations[index])
            yield f"  {dataset.table.column_names[index]}: {', '.join(items)}"
            for branch, child in node.partition_rows(index, split_scores).items():
                condition = format_branch_condition(split_scores, branch)
                yield f"    {condition}: {format_node_summary(child, settings.digits)}"
            if split_scores.threshold is not None:
                yield from render_split_candidates(node, index, settings)


def render_split_candidates(node: Node, feature_index: int, settings: Settings) -> Iterator[str]:
    """Yield a line with the score of each two-way split of a feature, unless there are too many."""
    column, labels = zip(*map(itemgetter(feature_index, -1), node.rows))
    split_type = node.split_types[feature_index]
    distinct_values = set(column)
    candidate_count = len(distinct_values)
    if split_type == "threshold":  # one for each gap between the numbers
        candidate_count -= len(filter_strings(distinct_values)) + 1
    if candidate_count > MAX_LISTED_CANDIDATES:
        return
    criterion: Criterion = "gini" if settings.criterion == "gini" else "gain"
    items = [
        f"{rounded(score, settings.digits)} at {format_threshold(split_type, threshold)}"
        for threshold, score in score_split_candidates(column, labels, split_type, criterion)
    ]
    yield f"    {criterion} by cut: {', '.join(items)}"


def format_leaf(node: Node) -> str:
    """Return the label and the size of a leaf: `yes (7)`, or `yes (7/2)` if 2 are misclassified."""
    row_count = len(node.rows)
    error_count = row_count - node.counts[node.label]
    size = f"{row_count}/{error_count}" if error_count else row_count
    return f"{node.label!s} ({size})"


def render_tree(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield the tree, with a line for each branch."""
    for node, path in iter_nodes_with_paths(dataset, settings):
        if path:
            line = "|  " * (len(path) - 1) + path[-1]
            yield line if node.children else f"{line}: {format_leaf(node)}"
        elif not node.children:
            yield format_leaf(node)


def escape_mermaid_text(value: Value) -> str:
    """Return `value` with an entity code for each character that Mermaid could interpret."""
    return re.sub(MERMAID_MARKUP_PATTERN, lambda match: f"#{ord(match[0])};", str(value))


def render_mermaid(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """Yield the tree as a Mermaid graph, with a line for each node and the edge into it."""
    yield "graph TD"
    edges: dict[Node, str] = {}  # only into nodes that are not yet visited
    for node_id, node in enumerate(iter_dataset_nodes(dataset, settings)):
        for branch, child in node.children.items():
            condition = format_branch_condition(node.split, branch).removeprefix("= ")
            edges[child] = f'n{node_id} -->|"{escape_mermaid_text(condition)}"| '
        label_counts = sort_label_counts(node.counts)
        lines = [
            f"entropy = {rounded(entropy(node.counts), settings.digits)}",
            f"rows = {len(node.rows)}",
            ", ".join(f"{escape_mermaid_text(label)}: {count}" for label, count in label_counts),
            f"label = {escape_mermaid_text(node.label)}",
        ]
        if node.children:
            lines.insert(0, escape_mermaid_text(dataset.table.column_names[node.feature]))
        yield f'    {edges.pop(node, "")}n{node_id}["{"<br>".join(lines)}"]'


def check_mermaid_limits(lines: list[str]) -> Iterator[str]:
    """Yield a warning if the graph in `lines` is larger than Mermaid draws by default."""
    edge_count = len(lines) - 2  # every line but `graph TD` and the root's has an edge
    character_count = sum(len(line) + 1 for line in lines)
    hint = "limit the tree with --depth"
    if edge_count > MERMAID_MAX_EDGES:
        yield f"the graph has {edge_count:,} edges, and Mermaid allows {MERMAID_MAX_EDGES}; {hint}"
    elif character_count > MERMAID_MAX_CHARACTERS:
        yield (
            f"the graph has {character_count:,} characters,"
            f" and Mermaid allows {MERMAID_MAX_CHARACTERS:,}; {hint}"
        )


def render_accuracy(dataset: Dataset, predictions: list[Value]) -> Iterator[str]:
    """Yield the share of `predictions` that are correct, if any of the queries has a label."""
    labels = dataset.queries.columns[dataset.label_index] if dataset.queries else []
    outcomes = [
        label == prediction
        for label, prediction in zip(labels, predictions)
        if label != MISSING_VALUE
    ]
    if outcomes:
        share = rounded(divide_exactly(sum(outcomes), len(outcomes)), DEFAULT_DIGITS)
        yield f"accuracy: {sum(outcomes)} of {len(outcomes)} ({share})"


RENDERERS: Final[Mapping[OutputFormat, Renderer]] = frozendict(
    {
        "template": render_template,
        "table": render_table,
        "steps": render_steps,
        "tree": render_tree,
        "mermaid": render_mermaid,
    }
)


def render_output(dataset: Dataset, settings: Settings) -> tuple[list[str], list[str]]:
    """Return the lines for standard output, and any lines about them for standard error."""
    if settings.output_format == "predictions":
        predictions = predict_queries(dataset, settings)
        return list(map(str, predictions)), list(render_accuracy(dataset, predictions))
    lines = list(RENDERERS[settings.output_format](dataset, settings))
    if settings.output_format == "mermaid":
        return lines, list(map(format_warning, check_mermaid_limits(lines)))
    return lines, []


# ==== 8. Submission generator ====

MINIMAL_SUBMISSION_TEMPLATE: Final = """\
# Generated by solve.py --submission minimal. Start reading at solve_judge_input, at the end.
import sys
{library}

print(solve_judge_input(sys.stdin.read()))"""
FULL_SUBMISSION_TEMPLATE: Final = """\
# Generated by solve.py --submission. It answers the gain and gain ratio problems.
# For another problem, replace the last line with your own input and output. The public functions
# end _create_library, which keeps the other names apart from yours. Each row ends in its label.
def _create_library():
{library}
    return {public_names}

{public_names} = _create_library()
del _create_library
print(solve_judge_input(__import__("sys").stdin.read()))"""


def render_submission(source: str, is_minimal: bool) -> list[str]:
    """Return the lines of a Python 3.6 program with section 1 of `source`, or sections 1 and 2."""
    header, *sections = re.split("(?m)^# ==== .*", source)
    if not sections:
        raise InputError("--submission can't read the source of solve.py; run it from a file")
    library = ast.parse("".join(sections[:1] if is_minimal else sections[:2]))
    for node in ast.walk(library):
        remove_annotations(node)
    statements = ast.parse(header).body
    if not is_minimal:  # the user's code may rebind a builtin, as in `max = 0`
        statements.append(ast.ImportFrom("builtins", list(map(ast.alias, dir(builtins))), level=0))
    code = "\n".join([*render_imports(statements, library), ast.unparse(library)])
    if is_minimal:
        return MINIMAL_SUBMISSION_TEMPLATE.format(library=code).splitlines()
    return FULL_SUBMISSION_TEMPLATE.format(
        library=textwrap.indent(code, "    "), public_names=", ".join(__all__)
    ).splitlines()


def remove_annotations(node: ast.AST) -> None:
    """Remove from `node`, in place, the annotations and type aliases that it holds."""
    if isinstance(node, ast.arg):
        node.annotation = None
    if isinstance(node, ast.FunctionDef):
        node.returns = None
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
        statements: list[ast.stmt] = []
        for statement in node.body:
            match statement:
                case ast.AnnAssign(target=target, value=ast.expr() as value):
                    statements.append(ast.Assign([target], value, lineno=statement.lineno))
                case ast.TypeAlias() | ast.AnnAssign():
                    pass
                case _:
                    statements.append(statement)
        node.body = statements


def render_imports(header: list[ast.stmt], library: ast.Module) -> Iterator[str]:
    """Yield an eager import for the names that `library` takes from the imports of `header`."""
    name_nodes = [node for node in ast.walk(library) if isinstance(node, ast.Name)]
    used_names = {node.id for node in name_nodes if isinstance(node.ctx, ast.Load)}
    for statement in header:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement.names = [alias for alias in statement.names if alias.name in used_names]
            if statement.names:
                yield ast.unparse(statement).removeprefix("lazy ")


# ==== 9. Command line ====

EXIT_SUCCESS: Final = 0
EXIT_INPUT_ERROR: Final = 2
EXIT_INTERRUPTED: Final = 130  # what a shell reports for SIGINT
EXIT_BROKEN_PIPE: Final = 141  # and for SIGPIPE
MAX_INPUT_BYTES: Final = 256 * 2**20
READ_CHUNK_BYTES: Final = 2**16
MAX_OUTPUT_DECIMALS: Final = 15

PROGRAM_DESCRIPTION: Final = """\
Print the feature, counted from 0, that a decision tree should split on.

Each row ends in its label. The input has one of three formats:
  an array       [[0,1,0],[1,1,1]]
  counted rows   a line with n, then n rows; to predict, add q and q rows
  a table        such as CSV; a row with the label ? is only predicted"""
PROGRAM_EXAMPLES: Final = """\
examples:
  echo '[[0,0,0],[0,1,1]]' | %(prog)s
  %(prog)s train.csv --label play --show steps
  %(prog)s train.csv --predict test.csv"""
CRITERION_HELP: Final = """\
gain: highest information gain (default)
ratio: highest gain ratio (default for an array)
gini: lowest weighted Gini index"""
BRANCHES_HELP: Final = """\
values: a branch for each value
thresholds: numbers split in two, at a threshold
binary: every feature splits in two
default: thresholds for a table's continuous
columns, and values for all others"""
SHOW_HELP: Final = """\
index: the best feature (default for an array)
gain: its index and its information gain
table: the scores of every feature
steps: the calculation at each node of the tree
tree: the decision tree, as text
mermaid: the decision tree, as a Mermaid graph
predictions: a label for each query row
default: the index and its score under --by"""
TEMPLATE_HELP: Final = """\
a line about the best feature, with the fields
{index} {name} {entropy} {conditional} {gain}
{split} {ratio} {gini} {gini_gain} {threshold}"""


def build_argument_parser() -> argparse.ArgumentParser:
    """Return the parser for the command line. Each `dest` is a field of Options."""
    parser = argparse.ArgumentParser(
        usage="%(prog)s [FILE] [options]",
        description=PROGRAM_DESCRIPTION,
        epilog=PROGRAM_EXAMPLES,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument(
        "--submission",
        nargs="?",
        choices=("full", "minimal"),
        const="full",
        help="print a program for an online judge and exit;\nfull (default) has the whole library",
    )
    add_input_arguments(parser.add_argument_group("input"))
    add_scoring_arguments(parser.add_argument_group("scoring"))
    add_output_arguments(parser.add_argument_group("output"))
    return parser


def add_input_arguments(group: argparse._ArgumentGroup) -> None:
    """Add the arguments that say what to read, and the role of each column."""
    group.add_argument(
        "input_path",
        nargs="?",
        default=argparse.SUPPRESS,
        metavar="FILE",
        help="default: standard input",
    )
    group.add_argument("--encoding", metavar="NAME", help="such as gbk or cp1252; default: utf-8")
    group.add_argument(
        "--header",
        choices=("yes", "no"),
        help="whether the first row names the columns;\ndefault: detected, or no for an array",
    )
    group.add_argument(
        "--label",
        dest="label_column",
        metavar="COLUMN",
        help="the label's name or index; default: the last column",
    )
    group.add_argument(
        "--ignore",
        dest="ignored_columns",
        action="append",
        metavar="COLUMN",
        help="exclude a feature; repeatable",
    )
    group.add_argument(
        "--keep",
        dest="kept_columns",
        action="append",
        metavar="COLUMN",
        help="score a column that looks like an ID; repeatable",
    )


def add_scoring_arguments(group: argparse._ArgumentGroup) -> None:
    """Add the arguments that say how to split."""
    group.add_argument("--by", dest="criterion", choices=CRITERIA, help=CRITERION_HELP)
    group.add_argument("--branches", dest="branch_mode", choices=BRANCH_MODES, help=BRANCHES_HELP)
    group.add_argument(
        "--depth", dest="max_depth", type=int, metavar="N", help="the tree's maximum depth"
    )


def add_output_arguments(group: argparse._ArgumentGroup) -> None:
    """Add the arguments that say what to print."""
    exclusive_group = group.add_mutually_exclusive_group()
    exclusive_group.add_argument(
        "--show",
        dest="output_format",
        choices=("index", "gain", "table", "steps", "tree", "mermaid", "predictions"),
        help=SHOW_HELP,
    )
    exclusive_group.add_argument("--format", dest="template", help=TEMPLATE_HELP)
    exclusive_group.add_argument(
        "--predict",
        dest="query_path",
        metavar="FILE",
        help="the predicted label for each row of a second file",
    )
    group.add_argument(
        "--digits",
        type=int,
        choices=range(MAX_OUTPUT_DECIMALS + 1),
        metavar="N",
        help=f"decimals, from 0 to {MAX_OUTPUT_DECIMALS}; default: {DEFAULT_DIGITS},\n"
        f"or {DEFAULT_DETAIL_DIGITS} for table, steps and mermaid",
    )


def parse_options(arguments: list[str]) -> Options:
    """Return the options in `arguments`. If one is invalid, exit with the usage."""
    if not arguments:  # importing argparse would add a fifth to the time for a small input
        return Options()
    parser = build_argument_parser()
    options = parser.parse_args(arguments, Options())
    if options.submission and len(vars(options)) > 1:  # vars() has only the arguments given
        parser.error("--submission takes no FILE and no other option")
    # Only whole fields are allowed, because str.format would also evaluate {name.__class__}.
    fields = [f"{{{field}}}" for field in TEMPLATE_FIELDS]
    literal_text = re.sub("|".join(["{{", "}}", *fields]), "", options.template or "")
    if "{" in literal_text or "}" in literal_text:
        parser.error(f"--format allows only {' '.join(fields)}, got {options.template!r}")
    if options.max_depth is not None and options.max_depth < 0:
        parser.error(f"--depth must be 0 or more, got {options.max_depth}")
    try:
        "".encode(options.encoding)
    except LookupError, UnicodeError:
        parser.error(f"--encoding must name a text encoding, such as gbk, got {options.encoding!r}")
    return options


def process_input(
    data: bytes, query_data: bytes | None, options: Options
) -> tuple[list[str], list[str]]:
    """Return the lines for standard output and standard error. `query_data` is for --predict."""
    warnings: list[str] = []
    table = parse_input(data, options, warnings)
    settings = resolve_settings(options, table)
    query_file = None
    if query_data is not None:
        query_file = parse_query_file(query_data, table, options, warnings)
    dataset = build_dataset(table, settings, warnings, query_file)
    warnings += collect_data_warnings(dataset, settings)
    try:
        output_lines, output_messages = render_output(dataset, settings)
    except MidpointError as error:
        names = [
            feature.name for feature in dataset.features if error.low in feature.distinct_values
        ]
        raise InputError(f"column {names[0]}: {error}") from None
    messages = [*map(format_warning, warnings), *output_messages]
    if table.input_format == "table" and settings.output_format != "table":
        messages.insert(0, format_summary_line(dataset, settings))
    return output_lines, messages


def read_input(path: str, encoding: str) -> bytes:
    """Return the content of the file at `path`, or of standard input if `path` is `-`."""
    if path != "-":
        with open(path, "rb") as stream:
            return read_stream(stream, encoding)
    if sys.stdin is None:  # it is closed
        return b""
    return read_stream(getattr(sys.stdin, "buffer", sys.stdin), encoding)


def read_stream(stream: IO[bytes] | IO[str], encoding: str) -> bytes:
    """Return the rest of `stream`. IDLE and notebooks provide text, which is put in `encoding`."""
    is_terminal = stream.isatty()
    if is_terminal:
        write_stderr(["Paste the table, then Ctrl-D on a new line (Windows: Ctrl-Z, Enter)."])
    buffer = io.BytesIO()
    # On a terminal, read() would need a second Ctrl-D.
    while chunk := stream.readline() if is_terminal else stream.read(READ_CHUNK_BYTES):
        buffer.write(chunk.encode(encoding) if isinstance(chunk, str) else chunk)
        if buffer.tell() > MAX_INPUT_BYTES:
            raise InputError(f"more than {MAX_INPUT_BYTES >> 20} MiB of input; use fewer rows")
    return buffer.getvalue()


def write_lines(stream: IO[str] | None, lines: list[str]) -> None:
    """Write `lines` to `stream` as UTF-8, unless the stream is closed."""
    if stream is None or getattr(stream, "closed", False):
        return
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        stream.write("\n".join([*lines, ""]))
        stream.flush()
    except OSError:
        stream.close()  # or Python would flush it again at exit, and print a traceback
        raise


def write_stderr(lines: list[str]) -> None:
    """Write `lines` to standard error. Ignore a failure, so that the result is still written."""
    try:
        write_lines(sys.stderr, lines)
    except OSError:
        pass


def run_command(options: Options) -> None:
    """Read the input, and write the result and any messages."""
    if options.submission:
        source = "".join(linecache.getlines(main.__code__.co_filename, globals()))
        write_lines(sys.stdout, render_submission(source, options.submission == "minimal"))
        return
    data = read_input(options.input_path, options.encoding)
    query_data = None
    if options.query_path is not None:
        query_data = read_input(options.query_path, options.encoding)
    output_lines, messages = process_input(data, query_data, options)
    write_stderr(messages)
    write_lines(sys.stdout, output_lines)


def main(argv: list[str] | None = None) -> int:
    """Run the command line with the arguments `argv`, and return the exit status."""
    options = parse_options(sys.argv[1:] if argv is None else argv)
    gc.disable()  # the rows form no reference cycles, so scanning them would only cost time
    try:
        run_command(options)
    except BrokenPipeError:
        return EXIT_BROKEN_PIPE
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except MemoryError:
        write_stderr(["error: out of memory; use fewer rows, or limit the tree with --depth"])
        return EXIT_INPUT_ERROR
    except (InputError, OSError, UnicodeError) as error:
        write_stderr([f"error: {error}"])
        return EXIT_INPUT_ERROR
    finally:
        gc.enable()
    return EXIT_SUCCESS


if __name__ == "__main__":
    sys.exit(main())
