#!/usr/bin/env python3
"""Which feature should a decision tree split on? Exact gain, gain ratio and Gini index.

Run `python3 solve.py --help` for the command line, or `import solve` for the names in `__all__`.

Section 1 is the whole solver for the two judge problems. No section depends on a later one:

    1. Judge solver          the formulas, the exact logarithm, and solve_judge_input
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
import itertools
import sys
from collections import Counter, defaultdict
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal, Inexact
from functools import cached_property, lru_cache, partial
from itertools import chain, compress, islice, pairwise, zip_longest
from operator import itemgetter, ne
lazy import argparse  # A SyntaxError here means an old Python: solve.py requires Python 3.15.
lazy import ast
lazy import builtins
lazy import csv
lazy import linecache
lazy import re
lazy import textwrap
lazy import unicodedata
lazy from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
lazy from fractions import Fraction
lazy from typing import IO, Any, Final, Literal

__version__ = "5.2.0"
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

type Value = float | Decimal | str
type PairCounts = Mapping[tuple[Value, Value], int]  # row counts by (value, label)

# ---- Formulas ----

VALUE, LABEL = 0, 1  # the positions in a pair


def compute_entropy(counts: Collection[int]) -> Fraction:
    """Return H = sum(p * log2(1 / p)) in bits, where p = count / n and n = sum(`counts`)."""
    n = sum(counts)
    total = sum(count * (compute_log(n) - compute_log(count)) for count in counts)
    return Fraction(total, n * compute_log(2))


def compute_conditional_entropy(pair_counts: PairCounts) -> Fraction:
    """Return H(D|A), where `pair_counts` counts the rows D by (value of feature A, label).

    It is sum(|Dv| / |D| * H(Dv)) over the branches Dv where A = v, which equals H(A, D) - H(A).
    """
    return compute_entropy(pair_counts.values()) - compute_entropy(sum_counts(pair_counts, VALUE))


def compute_gain(pair_counts: PairCounts) -> Fraction:
    """Return the information gain, H(D) - H(D|A)."""
    label_entropy = compute_entropy(sum_counts(pair_counts, LABEL))
    return label_entropy - compute_conditional_entropy(pair_counts)


def compute_gain_ratio(pair_counts: PairCounts) -> Fraction:
    """Return gain / H(A), or -1 to rank a constant A last."""
    split_entropy = compute_entropy(sum_counts(pair_counts, VALUE))
    return compute_gain(pair_counts) / split_entropy if split_entropy else Fraction(-1)


def sum_counts(pair_counts: PairCounts, position: int) -> list[int]:
    """Return the number of rows with each VALUE, or with each LABEL, such as [9, 5]."""
    sums: dict[Value, int] = defaultdict(int)
    for pair, count in pair_counts.items():
        sums[pair[position]] += count
    return list(sums.values())


# ---- The exact logarithm ----


@lru_cache(maxsize=None)
def compute_log(number: int) -> int:
    """Return ln(`number`) * 2**320 as an integer. The scale cancels in log(x) / log(2).

    Floats can misorder equal or close gains. Here only the logs of primes are approximated, so
    log(a * b) == log(a) + log(b) holds exactly, and equal gains are equal Fractions.
    For a prime p and x = 1 / (2p - 1), ln p = ln(p - 1) + 2 * (x + x^3/3 + x^5/5 + ...).
    """
    if number <= 1:
        return 0
    for factor in range(2, int(number**0.5) + 1):
        if number % factor == 0:
            return compute_log(factor) + compute_log(number // factor)
    series_sum, exponent = 0, 1
    scaled_power = 2**320 // (2 * number - 1)
    while scaled_power:
        series_sum += scaled_power // exponent
        scaled_power //= (2 * number - 1) ** 2
        exponent += 2
    return compute_log(number - 1) + 2 * series_sum


# ---- The two judge formats ----

BYTE_ORDER_MARK: Final = "\ufeff\udcef\udcbb\udcbf"  # decoded, or as Python 3.6's escaped bytes
QUOTED: Final = r"""\B (?: '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" )"""  # 'a' or "b"
BARE: Final = r"""[^\[\]'"]* (?: \b' [^\[\]'"]* )*"""  # no bracket or quote, except as in O'Neil
ROW_PATTERN: Final = rf"(?x) \[ ( {BARE} (?: {QUOTED} {BARE} )* ) \]"  # captures the text in [ ]
CELL_PATTERN: Final = rf"(?x) {QUOTED} | [^,\s] [^,]*"  # quoted, or up to a comma
EMPTY_ROWS_PATTERN: Final = r"(?x) [^\[\]]* \[ \s* (\[\] [\s,]*)+ \] [^\[\]]*"  # data = [[], []]


@lru_cache(maxsize=1000)
def parse_value(cell: str) -> Decimal | str:
    """Return `cell` as a number if it is one, so that 1 equals 1.0. 1_0 and nan stay text."""
    try:
        number = Decimal(cell)
    except ArithmeticError:
        return cell
    return number if number.is_finite() and "_" not in cell else cell


def parse_row(row: str, is_array: bool) -> list[Value]:
    """Return the values in `row`. In an array, a quoted cell is a string."""
    if not is_array:
        return list(map(parse_value, row.split()))
    cells = re.findall(CELL_PATTERN, row)
    return [cell[1:-1] if cell[0] in "'\"" else parse_value(cell.strip()) for cell in cells]


def split_array(text: str) -> list[str]:
    """Return the text of each row of a nested array."""
    pieces = re.split(ROW_PATTERN, text)
    rows, text_with_empty_rows = pieces[1::2], "[]".join(pieces[0::2])
    if not re.fullmatch(EMPTY_ROWS_PATTERN, text_with_empty_rows):
        raise ValueError(f"text must be one array of rows, got {ascii(text[:40])}")
    return rows


def split_counted_rows(text: str) -> list[str]:
    """Return the n rows below the first line, whose first word is n."""
    lines = [line for line in text.lstrip(BYTE_ORDER_MARK).splitlines() if line.strip()]
    n = int(lines[0].split()[0]) if lines else 0
    if not 0 < n < len(lines):
        raise ValueError(f"text must be n and then n rows, got {ascii(text[:40])}")
    return lines[1 : n + 1]


def solve_judge_input(text: str) -> str:
    """Return the best feature's index by gain ratio for [[...]], or else its index and gain.

    Each row ends in its label. The first of tied features wins. Rounding is half up.
    """
    if not isinstance(text, str):
        raise ValueError(f"text must be a string, got {type(text)}")
    is_array = text.partition("[")[2].lstrip().startswith("[")
    rows = split_array(text) if is_array else split_counted_rows(text)
    feature_count = len(parse_row(rows[0], is_array)) - 1
    pair_counts_by_feature: list[Counter[Any]] = [Counter() for _ in range(feature_count)]
    for row, count in Counter(rows).items():
        *values, label = parse_row(row, is_array)
        if not values or len(values) != feature_count:
            raise ValueError(f"rows must have equal length, at least 2, got {ascii(row)}")
        for pair_counts, value in zip(pair_counts_by_feature, values):
            pair_counts[value, label] += count
    if is_array:
        ratios = list(map(compute_gain_ratio, pair_counts_by_feature))
        return str(ratios.index(max(ratios)))
    gains = list(map(compute_gain, pair_counts_by_feature))
    hundredths = int(100 * max(gains) + Fraction(1, 2))
    return f"{gains.index(max(gains))} {hundredths / 100:.2f}"


# ==== 2. Thresholds and trees ====

type Numeric = float | Decimal
type Column = Sequence[Value]
type Row = Sequence[Value]  # the features, then the label
type ValueCounts = Mapping[Value, int]  # row counts by label
type RowGroup = tuple[Any, Value, int]  # a value, a label, and a number of rows that have both
type Criterion = Literal["gain", "ratio", "gini"]
type BranchMode = Literal["values", "thresholds", "binary"]  # the user's choice for all features
type SplitType = Literal["multiway", "threshold", "category"]  # what it means for one feature

CRITERIA: Final = ("gain", "ratio", "gini")
BRANCH_MODES: Final = ("values", "thresholds", "binary")
SCORE_FIELDS: Final = ("entropy", "conditional", "gain", "split", "ratio", "gini", "gini_gain")
LEFT: Final = 0
RIGHT: Final = 1
MIN_SAMPLE_SIZE: Final = 64
MIDPOINT_CONTEXT: Final = Context(prec=1000, Emin=-1000, Emax=1000, traps=[Inexact])
RELIABLE_FLOAT_DIGITS: Final = 15
MAX_LABEL_COUNT: Final = 10**12  # compute_log factors a count by trial division
FIXED_POINT_LN_2: Final = compute_log(2)
SCORE_DIGITS: Final = 80  # rounding to this many digits removes the error of a scaled score
RANK_SCALE: Final[int] = 10**SCORE_DIGITS

# ---- Scores ----
#
# Fractions are too slow for the search, so it compares scaled scores: over n rows, the integer
# n * score * FIXED_POINT_LN_2. A split's scaled impurity is the sum of those of its branches.


@lru_cache(maxsize=None)
def compute_n_log_n(count: int) -> int:
    """Return `count` * log(`count`), its term in the scaled entropy."""
    return count * compute_log(count)


def compute_scaled_entropy(counts: Collection[int]) -> int:
    """Return the scaled H, from n * H = n log n - sum(c log c) for the label `counts` c."""
    return compute_n_log_n(sum(counts)) - sum(map(compute_n_log_n, counts))


def compute_square(count: int) -> int:
    """Return `count` squared, its term in the Gini index."""
    return count * count


def compute_scaled_gini(counts: Collection[int]) -> int:
    """Return the scaled Gini, rounded down, from n * Gini = (n^2 - sum(c^2)) / n."""
    n = sum(counts)
    return (n * n - sum(map(compute_square, counts))) * FIXED_POINT_LN_2 // n


def compute_gini(branches: Iterable[Collection[int]]) -> Fraction:
    """Return the weighted average of 1 - sum(p^2) over `branches`, each a list of label counts."""
    square_sums: Counter[int] = Counter()  # by branch size, so that few Fractions are added
    row_count = 0
    for counts in branches:
        square_sums[sum(counts)] += sum(map(compute_square, counts))
        row_count += sum(counts)
    return Fraction(row_count - sum(map(Fraction, square_sums.values(), square_sums)), row_count)


class ExactScore(float):
    """A float that also keeps its exact value, as a (numerator, denominator) `fraction`."""

    fraction: tuple[int, int]


def create_score(value: Fraction | int, divisor: int = 1) -> ExactScore:
    """Return `value` / `divisor`. Reducing that fraction would only cost time."""
    numerator, denominator = value.numerator, value.denominator * divisor
    score = ExactScore(numerator / denominator)
    score.fraction = numerator, denominator
    return score


class SplitScores:
    """The scores of a feature, and how the feature is split:

    multiway    a branch for each value
    threshold   LEFT for `<= threshold`, RIGHT for `> threshold`, and a branch for any string
    category    LEFT for `= threshold`, RIGHT for `!= threshold`

    The last two are binary splits, unless the feature has too few values: then each gets a branch.
    If that is only one branch, the split is degenerate, and is never selected over another.
    """

    def __init__(self, pair_counts: PairCounts, split_type: SplitType, threshold: Any = None):
        """`pair_counts` is the number of rows for each pair (branch, label)."""
        self.pair_counts: Final = pair_counts
        self.split_type: Final = split_type
        self.threshold: Final = threshold
        self.label_counts: Final = sum_counts(pair_counts, LABEL)
        counts_by_branch = defaultdict(list)
        for (branch, _), count in pair_counts.items():
            counts_by_branch[branch].append(count)
        self.branch_counts: Final = list(counts_by_branch.values())  # the label counts of each
        self.is_constant: Final = len(self.branch_counts) == 1
        self.is_binary: Final = threshold is not None
        self.is_degenerate: Final = split_type != "multiway" and self.is_constant
        scaled_conditional = sum(map(compute_scaled_entropy, self.branch_counts))
        self.scaled_gain: Final = compute_scaled_entropy(self.label_counts) - scaled_conditional

    @property
    def entropy(self) -> ExactScore:
        """H(D), the entropy of the labels."""
        return create_score(compute_entropy(self.label_counts))

    @property
    def conditional(self) -> ExactScore:
        """H(D|A), the entropy that remains after the split."""
        return create_score(compute_conditional_entropy(self.pair_counts))

    @property
    def gain(self) -> ExactScore:
        """The information gain."""
        return create_score(compute_gain(self.pair_counts))

    @property
    def split(self) -> ExactScore:
        """H(A), the split information: the entropy of the branch sizes."""
        return create_score(compute_entropy(sum_counts(self.pair_counts, VALUE)))

    @property
    def ratio(self) -> ExactScore:
        """The gain ratio. It is defined as 0 for a constant feature."""
        return create_score(0 if self.is_constant else compute_gain_ratio(self.pair_counts))

    @property
    def gini(self) -> ExactScore:
        """The weighted Gini index."""
        return create_score(compute_gini(self.branch_counts))

    @property
    def gini_gain(self) -> ExactScore:
        """Gini(D) minus the weighted Gini index."""
        return create_score(compute_gini([self.label_counts]) - compute_gini(self.branch_counts))

    def compute_rank_key(self, criterion: Criterion) -> int:
        """Return an integer that is higher for a better split of these rows, or -1 to skip it."""
        if self.is_degenerate or (criterion == "ratio" and self.is_constant):
            return -1
        if criterion == "gain":
            return self.scaled_gain
        if criterion == "ratio":
            scaled_split = compute_scaled_entropy(list(map(sum, self.branch_counts)))
            return self.scaled_gain * RANK_SCALE // scaled_split
        scaled_gini = sum(map(compute_scaled_gini, self.branch_counts))
        scaled_gini_gain = compute_scaled_gini(self.label_counts) - scaled_gini
        # Round to SCORE_DIGITS decimals, so that the errors of floor division don't break ties.
        return (scaled_gini_gain * RANK_SCALE + FIXED_POINT_LN_2 // 2) // FIXED_POINT_LN_2

    def assign_branches(self, column: Column) -> Column:
        """Return the branch of each value in `column`: LEFT, RIGHT, or the value itself."""
        if not self.is_binary:
            return column
        if self.split_type == "category":
            return [LEFT if value == self.threshold else RIGHT for value in column]
        return [
            value if isinstance(value, str) else (LEFT if value <= self.threshold else RIGHT)
            for value in column
        ]

    def __repr__(self) -> str:
        return str({name: getattr(self, name) for name in (*SCORE_FIELDS, "threshold")})


def select_best_feature(feature_scores: Mapping[int, SplitScores], criterion: Criterion) -> int:
    """Return the index of the best feature. A tie goes to the lowest index."""
    indices = sorted(feature_scores)
    return max(indices, key=lambda index: feature_scores[index].compute_rank_key(criterion))


# ---- Splits ----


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


def select_strings(values: Iterable[Value]) -> list[str]:
    """Return the `values` that are strings."""
    return [value for value in values if type(value) is str]  # faster than isinstance


def infer_split_type(values: Column, branch_mode: BranchMode) -> SplitType:
    """Return how a feature is split. Thresholds need numbers, and at most one distinct string."""
    if branch_mode == "values":
        return "multiway"
    strings = select_strings(values)
    if len(strings) < len(values) and len(set(strings)) <= 1:
        return "threshold"
    return "category" if branch_mode == "binary" else "multiway"


def convert_to_decimal(number: Numeric) -> Decimal:
    """Return `number` as it prints, so that the float 0.1 becomes exactly one tenth."""
    return Decimal(str(number) if isinstance(number, float) else number)


def compute_midpoint(low: Numeric, high: Numeric) -> Numeric:
    """Return a threshold t with `low` <= t < `high`, as near to their midpoint as possible.

    Try float(midpoint), float(low), midpoint and low, in that order. If an argument is a Decimal,
    skip the two floats.
    """
    try:
        total = MIDPOINT_CONTEXT.add(convert_to_decimal(low), convert_to_decimal(high))
        midpoint = MIDPOINT_CONTEXT.divide(total, 2)
    except Inexact:
        pair = f"{low!s:.40} and {high!s:.40}"
        error = MidpointError(f"the threshold between {pair} has over 1,000 digits; rescale them")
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
    """Return the sorted groups of rows to split in two, and those of a missing-value string.

    A group is (value, label, row count). Merging equal rows into one group costs time, so it is
    done only if the values in the first eighth of the column occur twice or more on average.
    """
    counts = [1] * len(column)
    sample = column[: max(MIN_SAMPLE_SIZE, len(column) // 8)]
    if 2 * len(set(sample)) <= len(sample):
        pair_counts = Counter(zip(column, labels))
        column, labels = zip(*pair_counts)
        counts = list(pair_counts.values())
    number_indices: list[int] = []
    string_indices: list[int] = []
    for index, value in enumerate(column):
        (string_indices if type(value) is str else number_indices).append(index)
    order = sorted(number_indices, key=column.__getitem__)
    order += sorted(string_indices, key=column.__getitem__)
    groups = [(column[index], labels[index], counts[index]) for index in order]
    missing_start = len(groups) if split_type == "category" else len(number_indices)
    return groups[:missing_start], groups[missing_start:]


def count_labels(groups: list[RowGroup]) -> ValueCounts:
    """Return the number of rows in `groups` that have each label."""
    label_counts: dict[Value, int] = {}
    for _, label, count in groups:
        label_counts[label] = label_counts.get(label, 0) + count
    return label_counts


@lru_cache(maxsize=1)
def tabulate_terms(compute_term: Callable[[int], int], row_count: int) -> list[int]:
    """Return the term of each count up to `row_count`. The features of a node share the list."""
    return list(map(compute_term, range(row_count + 1)))


def iter_split_candidates(
    groups: list[RowGroup], label_counts: ValueCounts, split_type: SplitType, criterion: Criterion
) -> Iterator[tuple[int, int, int, int]]:
    """Yield (impurity, start, stop, left_size) for each split with groups[start:stop] on its left.

    The impurity is compute_scaled_entropy or compute_scaled_gini, added over both sides. For a side
    of n rows with label counts c, both start from the difference term(n) - sum(term(c)). With
    term(c) = c log c that is n * H, and with term(c) = c^2 it is n^2 * Gini.

    All rows start on the right, and move to the left in sort order. A move changes one term of
    each side, however many labels there are. For thresholds, `start` stays 0. For categories, the
    rows move back after each candidate, so that the left side holds one value at a time.
    """
    row_count, is_gini = sum(label_counts.values()), criterion == "gini"
    compute_term = compute_square if is_gini else compute_n_log_n
    has_many_groups = 2 * len(groups) > row_count  # then most terms are used, and a list is faster
    terms = tabulate_terms(compute_term, row_count) if has_many_groups else Cache(compute_term)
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
        is_next_value_equal = stop < len(groups) and groups[stop][0] == value
        if is_next_value_equal or right_size == 0:
            continue
        left_difference = terms[left_size] - left_term_sum
        right_difference = terms[right_size] - right_term_sum
        if is_gini:  # each difference over its size, with a common denominator to keep ties exact
            numerator = left_difference * right_size + right_difference * left_size
            impurity = numerator * FIXED_POINT_LN_2 // (left_size * right_size)
        else:
            impurity = left_difference + right_difference
        yield impurity, start, stop, left_size
        if split_type == "category":
            left_counts = {}
            start, left_size, left_term_sum, right_term_sum = stop, 0, 0, term_sum


def compute_threshold(groups: list[RowGroup], start: int, stop: int, split_type: SplitType) -> Any:
    """Return the v of `= v`, or the t of `<= t`, that puts groups[start:stop] on the left."""
    if split_type == "category":
        return groups[start][0]
    return compute_midpoint(groups[stop - 1][0], groups[stop][0])


def find_best_split(
    column: Column, labels: Column, split_type: SplitType, criterion: Criterion
) -> SplitScores:
    """Return the scores of the split with the lowest impurity, and in a tie the lowest threshold.

    So under "ratio" too, the gain selects the threshold, as in C4.5.
    """
    best_candidate = None
    if split_type != "multiway":
        groups, missing_groups = group_rows(column, labels, split_type)
        label_counts = count_labels(groups)
        candidates = iter_split_candidates(groups, label_counts, split_type, criterion)
        best_candidate = min(candidates, default=None)  # by impurity, then by position
    if best_candidate is None:
        return SplitScores(Counter(zip(column, labels)), split_type)
    _, start, stop, _ = best_candidate
    left_counts = count_labels(groups[start:stop])
    pair_counts: dict[tuple[Value, Value], int] = {
        ("missing", label): count for label, count in count_labels(missing_groups).items()
    }
    for label, count in label_counts.items():
        pair_counts[LEFT, label] = left_counts.get(label, 0)
        pair_counts[RIGHT, label] = count - left_counts.get(label, 0)
    return SplitScores(pair_counts, split_type, compute_threshold(groups, start, stop, split_type))


def score_split_candidates(
    column: Column, labels: Column, split_type: SplitType, criterion: Criterion
) -> Iterator[tuple[Any, ExactScore]]:
    """Yield the threshold, or the category, of each candidate and its score under `criterion`."""
    groups, missing_groups = group_rows(column, labels, split_type)
    missing_counts = count_labels(missing_groups).values()
    compute_impurity = compute_scaled_gini if criterion == "gini" else compute_scaled_entropy
    missing_impurity = compute_impurity(missing_counts) if missing_counts else 0
    missing_size = sum(missing_counts)
    scaled_entropy = compute_scaled_entropy(Counter(labels).values())
    candidates = iter_split_candidates(groups, count_labels(groups), split_type, criterion)
    for impurity, start, stop, left_size in candidates:
        impurity += missing_impurity
        scaled_score = impurity if criterion == "gini" else scaled_entropy - impurity
        if criterion == "ratio":
            branch_sizes = left_size, len(column) - left_size - missing_size, missing_size
            score = create_score(scaled_score, compute_scaled_entropy(branch_sizes))
        else:
            score = create_score(scaled_score, len(column) * FIXED_POINT_LN_2)
        yield compute_threshold(groups, start, stop, split_type), score


# ---- The tree ----


class Node:
    """The `rows` that reach one node of a tree, their label `counts`, and the majority `label`.

    Unless it is a leaf, it has `children` by branch, the index of the `feature` that it splits on,
    and that feature's scores in `split`. Of tied labels, the first in sort order is the majority.
    """

    feature: int
    split: SplitScores

    def __init__(self, rows: Sequence[Row], split_types: Mapping[int, SplitType], depth: int = 0):
        """`split_types` holds the features that remain here, by index."""
        self.rows: Final = rows
        self.split_types: Final = split_types
        self.depth: Final = depth
        self.counts: Final = Counter([row[-1] for row in rows])
        self.label: Final = max(sorted(self.counts, key=get_sort_key), key=self.counts.__getitem__)
        self.children: dict[Value, Node] = {}
        self.numeric_examples: dict[int, dict[str, Value]] = {}  # validate_query_type's cache

    def score_features(self, criterion: Criterion) -> dict[int, SplitScores]:
        """Return the scores of the best split of each remaining feature, by index."""
        *columns, labels = zip(*self.rows)
        return {
            index: find_best_split(columns[index], labels, split_type, criterion)
            for index, split_type in self.split_types.items()
        }

    def partition_rows(self, feature_index: int, split: SplitScores) -> dict[Value, list[Row]]:
        """Return the rows in each branch of a `split` of one feature, in sort order."""
        branches = split.assign_branches([row[feature_index] for row in self.rows])
        rows_by_branch = defaultdict(list)
        for branch, row in zip(branches, self.rows):
            rows_by_branch[branch].append(row)
        return {each: rows_by_branch[each] for each in sorted(rows_by_branch, key=get_sort_key)}

    def add_children(
        self, criterion: Criterion, max_depth: int | None, allows_zero_gain: bool = False
    ) -> dict[int, SplitScores]:
        """Split this leaf on its best feature, unless it is pure, at `max_depth` or has no gain.

        Return the scores of the features if they were computed. The node keeps only the best.
        """
        if len(self.counts) == 1 or self.depth == max_depth:
            return {}
        feature_scores = self.score_features(criterion)
        usable = {index: each for index, each in feature_scores.items() if not each.is_degenerate}
        if any(allows_zero_gain or split_scores.scaled_gain for split_scores in usable.values()):
            self.feature = select_best_feature(usable, criterion)
            self.split = usable[self.feature]
            split_types = dict(self.split_types)
            if not self.split.is_binary:  # the feature is constant in every branch
                del split_types[self.feature]
            for branch, rows in self.partition_rows(self.feature, self.split).items():
                self.children[branch] = Node(rows, split_types, self.depth + 1)
        return feature_scores

    def find_child(self, row: Row) -> Node | None:
        """Return the child that `row` belongs to, or None if its value has no branch here."""
        if not self.children:
            return None
        [branch] = self.split.assign_branches([row[self.feature]])
        return self.children.get(branch)

    def __repr__(self) -> str:
        if not self.children:
            return f"Leaf({self.label})"
        return f"Node(x{self.feature}, threshold={self.split.threshold}, {len(self.rows)} rows)"


# ---- Argument validation ----


def validate_argument(is_valid: bool, name: str, expected: str, actual: object) -> None:
    """Raise a ValueError that names the parameter and its `actual` value, unless `is_valid`."""
    if not is_valid:
        raise ValueError(f"{name} must be {expected}, got {repr(actual)[:40]}")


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


def are_numbers_or_strings(items: list[Any]) -> bool:
    """Return whether all `items` are numbers or strings, and none is NaN (x != x finds it)."""
    types = set(map(type, items)) - {int, bool, str}
    try:
        return not types or (types <= {float, Decimal} and not any(map(ne, items, items)))
    except ArithmeticError:  # Decimal("sNaN") can't even be compared
        return False


def convert_to_values(argument: Any, name: str) -> list[Value]:
    """Return `argument` as a list of numbers and strings, or raise ValueError."""
    items = convert_to_list(argument, name)
    if not are_numbers_or_strings(items):
        # select_strings tests the exact type, so copy a subclass of str into a plain one.
        items = ["".join(item) if isinstance(item, str) else unwrap_numpy(item) for item in items]
        for index, item in enumerate(items):
            is_nan = isinstance(item, (float, Decimal)) and Decimal(item).is_nan()
            is_value = isinstance(item, (int, float, Decimal, str)) and not is_nan
            validate_argument(is_value, f"{name}[{index}]", "a number or a string", item)
    return items


def convert_to_columns(column: Any, labels: Any) -> tuple[Column, Column]:
    """Return `column` and `labels` as lists of one length, or raise ValueError."""
    column, labels = convert_to_values(column, "column"), convert_to_values(labels, "labels")
    expected = f"{len(column)}, as for column"
    validate_argument(len(labels) == len(column), "len(labels)", expected, len(labels))
    return column, labels


def convert_to_row(argument: Any, name: str) -> list[Value]:
    """Return the values of a row, or raise ValueError. The characters of a line are no row."""
    validate_argument(not isinstance(argument, (str, bytes)), name, "split into values", argument)
    return convert_to_values(argument, name)


def is_series_of_counts(argument: Any) -> bool:
    """Return whether `argument` is like the Series of value_counts() or groupby().size()."""
    index = getattr(argument, "index", None)
    if index is None or not hasattr(index, "names") or hasattr(argument, "columns"):
        return False
    if argument.name in ("count", "proportion"):
        return not hasattr(index, "step")  # a column with such a name has a RangeIndex
    return argument.name is None and any(name is not None for name in index.names)


def convert_to_label_counts(labels: Any) -> Collection[int]:
    """Return the count of each label, from the `labels` themselves or a mapping of counts."""
    expected = "converted with .to_dict() if it holds counts, or else with .tolist()"
    validate_argument(not is_series_of_counts(labels), "the Series labels", expected, labels)
    if not isinstance(labels, Mapping):
        return Counter(convert_to_values(labels, "labels")).values()
    convert_to_values(list(labels), "labels")  # only to validate the keys
    counts = [convert_to_count(labels[label], f"labels[{label!r}]") for label in labels]
    validate_argument(any(counts), "labels", "counts with a positive sum", labels)
    validate_argument(max(counts) <= MAX_LABEL_COUNT, "labels", "counts up to 10**12", max(counts))
    return counts


def is_numeric_string(value: Value) -> bool:
    """Return whether `value` is a string that spells a number, as input().split() gives."""
    return isinstance(value, str) and not isinstance(parse_value(value), str)


def resolve_split_types(
    columns: Sequence[Column], by: Criterion, branches: BranchMode
) -> dict[int, SplitType]:
    """Return the split type of each of the feature `columns`, by index, or raise ValueError."""
    for name, choice, choices in [("by", by, CRITERIA), ("branches", branches, BRANCH_MODES)]:
        is_choice = isinstance(choice, str) and choice in choices
        validate_argument(is_choice, name, f"one of {choices}", choice)
    if branches == "thresholds":
        has_number = any(type(value) is not str for value in chain(*columns))
        numeric_strings = [] if has_number else list(filter(is_numeric_string, chain(*columns)))
        expected = "converted with float() for branches='thresholds'"
        validate_argument(not numeric_strings, "numeric strings", expected, numeric_strings)
    return {index: infer_split_type(column, branches) for index, column in enumerate(columns)}


def create_root(rows: Any, by: Criterion, branches: BranchMode) -> Node:
    """Return a leaf with all the `rows`, or raise ValueError for an invalid argument."""
    if hasattr(rows, "itertuples"):  # a DataFrame, whose .values would turn integers into floats
        rows = rows.itertuples(index=False, name=None)
    rows = convert_to_list(rows, "rows")
    are_sequences = set(map(type, rows)) <= {list, tuple}
    if not are_sequences or not are_numbers_or_strings(list(chain.from_iterable(rows))):
        rows = [convert_to_row(row, f"rows[{index}]") for index, row in enumerate(rows)]
    validate_argument(len(rows[0]) >= 2, "rows[0]", "features and a label", rows[0])
    if len(set(map(len, rows))) > 1:
        for index, row in enumerate(rows):
            validate_argument(len(row) == len(rows[0]), f"rows[{index}]", "as long as rows[0]", row)
    # A multiway split doesn't depend on the values, so one row is enough to list the features.
    *columns, _ = zip(*(rows[:1] if branches == "values" else rows))
    return Node(rows, resolve_split_types(columns, by, branches))


def validate_query_type(tree: Node, index: int, value: Value) -> None:
    """Raise ValueError for '9' where feature `index` has numbers, or 9 where it has '9'."""
    if isinstance(value, str) and not is_numeric_string(value):
        return
    if index not in tree.numeric_examples:
        tree.numeric_examples[index] = {
            "string" if isinstance(each, str) else "number": each
            for each in map(itemgetter(index), tree.rows)
            if not isinstance(each, str) or is_numeric_string(each)
        }
    examples = tree.numeric_examples[index]
    if examples and ("string" if isinstance(value, str) else "number") not in examples:
        [example] = examples.values()
        validate_argument(False, f"row[{index}]", f"of the type of {example!r}", value)


# ---- Public API ----


def entropy(labels: Iterable[Value] | ValueCounts) -> ExactScore:
    """Return H(D), in bits, of a sequence of `labels` or a dict of label counts.

    >>> entropy(["yes", "no"])
    1.0
    """
    return create_score(compute_entropy(convert_to_label_counts(labels)))


def gini(labels: Iterable[Value] | ValueCounts) -> ExactScore:
    """Return Gini(D) of a sequence of `labels` or a dict of label counts.

    >>> gini({"yes": 3, "no": 1})
    0.375
    """
    return create_score(compute_gini([convert_to_label_counts(labels)]))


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
    resolve_split_types([column], by, "thresholds")  # only to validate the arguments
    strings = select_strings(column)
    validate_argument(len(set(strings)) <= 1, "column", "numbers", strings)
    return list(score_split_candidates(column, labels, "threshold", by))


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
    row, first_features = convert_to_row(row, "row"), tree.rows[0][:-1]
    has_valid_length = len(row) - len(first_features) in (0, 1)
    validate_argument(has_valid_length, "row", "a value per feature, and at most a label", row)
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
    # statistics.mean constructs an ExactScore that has no fraction.
    if isinstance(score, ExactScore) and hasattr(score, "fraction"):
        score = Context(SCORE_DIGITS).divide(*score.fraction)
    elif isinstance(score, float):
        score = round(score, RELIABLE_FLOAT_DIGITS)
    context = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
    text = format(context.quantize(convert_to_decimal(score), Decimal(f"1e-{digits}")), "f")
    return text if Decimal(text) else text.lstrip("-")  # never -0.00


# ==== 3. Shared types ====

type InputFormat = Literal["array", "counted", "table"]

MISSING_VALUE: Final = "?"
MAX_LISTED_ITEMS: Final = 10
MIN_HEURISTIC_ROWS: Final = 5  # in fewer rows, values are often unique by chance
CONTROL_CHARACTER_PATTERN: Final = r"""(?x)
    [\x00-\x1f\x7f-\x9f]                            # such as a tab, backspace or ESC
  | [\u2028-\u202e\u2066-\u2069]                    # line separators; text direction controls
"""
THOUSANDS_PATTERN: Final = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # 1,100 or 1.100, but not 0,125


class InputError(Exception):
    """The input is invalid, or doesn't fit the options. The message is for the user."""


class Options:
    """The command-line options. None leaves the choice to the parser, or to Dataset."""

    input_path: str = "-"
    encoding: str = "utf-8"
    header: Literal["yes", "no"] | None = None
    label_column: str | None = None
    ignored_columns: list[str] | None = None
    kept_columns: list[str] | None = None
    criterion: Criterion | None = None
    branch_mode: BranchMode | None = None
    max_depth: int | None = None
    output_format: str | None = None
    template: str | None = None
    query_path: str | None = None
    digits: int | None = None
    submission: Literal["full", "minimal"] | None = None


class Table:
    """The input in any format, as columns: first of cells, and once they are parsed, of values."""

    def __init__(
        self,
        input_format: InputFormat,
        columns: Sequence[Sequence[Any]],
        header: Sequence[str],
        line_numbers: Sequence[int],
        delimiter: str = ",",
        queries: Table | None = None,
    ) -> None:
        self.input_format: Final = input_format
        self.columns: Final = columns
        self.header: Final = header  # empty if there is none; an unnamed column has ""
        self.line_numbers: Final = line_numbers  # of each row; in an array they are row numbers
        self.delimiter: Final = delimiter
        self.queries: Final = queries  # the q rows of counted input

    def replace(self, **fields: Any) -> Table:
        """Return a copy that has other values for some `fields`."""
        return Table(**(vars(self) | fields))

    def list_column_names(self) -> list[str]:
        """Return the name of each column: its name in the header, or else x0, x1 and so on."""
        indices = range(len(self.columns))
        return [name or f"x{index}" for index, name in zip_longest(indices, self.header)]


class EncodedColumn(Sequence):  # type: ignore[type-arg]  # as for Cache
    """A column as its distinct items in order of occurrence, and each row's index into those."""

    def __init__(self, dictionary: Sequence[Any], codes: Sequence[int]) -> None:
        self.dictionary: Final = dictionary
        self.codes: Final = codes

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Any]:
        return map(self.dictionary.__getitem__, self.codes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self.dictionary[code] for code in self.codes[index]]
        return self.dictionary[self.codes[index]]


def format_location(input_format: InputFormat, line_number: int) -> str:
    """Return a location for a message, such as `line 3`, or `row 3` in an array."""
    return f"row {line_number}" if input_format == "array" else f"line {line_number}"


def format_count(count: int, noun: str) -> str:
    """Return `count` and `noun`, such as `1 row` or `2 rows`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def format_list(items: list[str], max_count: int | None = MAX_LISTED_ITEMS) -> str:
    """Return `items` separated by commas, with `...` in place of those after `max_count`."""
    if max_count is not None and len(items) > max_count:
        items = [*items[:max_count], "..."]
    return ", ".join(items)


def escape_control_characters(text: str) -> str:
    r"""Return `text` with a Python escape, such as \n or \x1b, for each control character."""
    if text.isprintable():
        return text
    return re.sub(CONTROL_CHARACTER_PATTERN, lambda match: ascii(match[0])[1:-1], text)


def quote_text(text: object) -> str:
    """Return the start of `text`, printable and in quotes, for a message."""
    return f"'{escape_control_characters(f'{text!s:.40}')}'"


def add_query_path(message: str, options: Options) -> str:
    """Return `message` about the queries, after the path of their file if they have one."""
    path = options.query_path
    return message if path is None else f"{escape_control_characters(path)}: {message}"


# ==== 4. Parsers ====
#
# The grammar, where brackets mark an optional part and a slash a new line:
#
#     array    [prefix] [[cell, ...], ...]
#     counted  [titles] / n [m] / [header] / n rows / [q / q rows without a label]
#     table    [titles] / [header] / two or more rows
#
# The input becomes text, then records, then a Table of cells, then a Table of values. Input that
# doesn't match raises InputError, and input that matches in two ways adds a warning. Patterns are
# strings, because re.compile would import re even for input that needs none.

type Cells = list[str]  # one row, before its cells are parsed
type Record = tuple[int, Cells]  # a line number, and the cells that start on that line

FULLWIDTH_COMMA: Final = "，"
SAMPLE_ROW_COUNT: Final = 1000  # the heuristics inspect this many rows
ARRAY_FORMAT_HINT: Final = "write one nested array with each row's label last: [[0, 1], [1, 0]]"
TOO_FEW_ROWS_MESSAGE: Final = "too few rows; provide at least 2 in a table, or 1 in judge input"


def parse_input(data: bytes, options: Options, warnings: list[str]) -> Table:
    """Return the table in `data`, by the fast path if it applies. Append to `warnings`."""
    has_header = None if options.header is None else options.header == "yes"
    table = parse_plain_rows(data, has_header) if options.encoding == "utf-8" else None
    table = table or parse_text(decode_text(data, options.encoding), has_header, warnings)
    if len(table.line_numbers) < (2 if table.input_format == "table" else 1):
        raise InputError(TOO_FEW_ROWS_MESSAGE)
    if len(table.columns) < 2:
        location = format_location(table.input_format, table.line_numbers[0])
        raise InputError(f"{location}: the rows have only 1 column; add a feature before the label")
    # Floats can't be compared exactly with the numbers of a second file, which may be longer.
    return parse_columns(table, allows_floats=options.query_path is None)


def parse_text(text: str, has_header: bool | None, warnings: list[str]) -> Table:
    """Return the cells of `text` in any format. This is the general parser."""
    if records := tokenize_array(text):
        return build_table(records, "array", ",", bool(has_header), warnings)
    return parse_delimited_text(text, has_header, warnings)


# ---- Text ----

UNICODE_SPACE_PATTERN: Final = "[\xa0\u2000-\u200a\u202f\u3000]"  # no-break and wider spaces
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
                   (?: [\ \t]* \n )*+ )             # blank lines
    [-:\ ]* \| [-:|\ ]* $                           # | - | - |
"""
INPUT_CAPTION_PATTERN: Final = r"""(?imx)
    \A (?P<blank_lines> \s* )
    (?: (?:sample\ |example\ )? input               # Sample Input
      | \w{0,4} 输入 \w{0,4} )                      # the same in Chinese: 样例输入
    \ ? \#? \d* [\ :：]* $                          # #1:
"""


def decode_text(data: bytes, encoding: str) -> str:
    """Return `data` as text, without what editors and web pages add. Lines keep their numbers."""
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
    text = normalize_characters(text.replace("\r\n", "\n").replace("\r", "\n"))
    if any(substring in text for substring in ("`", "-", "=", "columns]")):  # faster than re.sub
        text = re.sub(MARKDOWN_DELIMITER_ROW_PATTERN, r"\g<header>", text)
        text = re.sub(DECORATION_LINE_PATTERN, "", text)
    return re.sub(INPUT_CAPTION_PATTERN, r"\g<blank_lines>", text) + "\n"


def normalize_characters(text: str) -> str:
    """Return `text` with one encoding for characters that look the same."""
    if text.isascii():
        return text
    text = re.sub(UNICODE_SPACE_PATTERN, " ", unicodedata.normalize("NFC", text))
    text = re.sub("[\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}]", "", text)
    return text.replace("\N{MINUS SIGN}", "-")


def replace_fullwidth_commas(text: str, quoted_pattern: str) -> str:
    """Return `text` with ASCII commas, except inside the matches of `quoted_pattern`."""
    pattern = f"(?x) (?P<quoted> {quoted_pattern} ) | {FULLWIDTH_COMMA}"
    return re.sub(pattern, lambda match: match["quoted"] or ",", text)


# ---- From records to a table of cells ----


def get_sample_rows(records: list[Record]) -> list[Cells]:
    """Return the cells of the first `records`."""
    return [cells for _, cells in records[:SAMPLE_ROW_COUNT]]


def get_trimmed_width(cells: Cells) -> int:
    """Return the number of `cells`, not counting empty ones at the end."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 1)


def infer_column_count(records: list[Record]) -> int:
    """Return the most common width above 1, without empty cells that end all such `records`."""
    rows = [cells for cells in get_sample_rows(records) if len(cells) > 1]
    width_counts = Counter(map(len, rows))
    common_width = max(width_counts, key=width_counts.__getitem__, default=0)
    widths = (get_trimmed_width(cells) for cells in rows if len(cells) == common_width)
    return max(widths, default=1)


def validate_width(input_format: InputFormat, line_number: int, width: int, expected: int) -> None:
    """Raise InputError unless `width`, the number of cells at `line_number`, is as `expected`."""
    if width != expected:
        location = format_location(input_format, line_number)
        hint = "give every row the same number of cells"
        if input_format == "table":
            hint = "write ? for a missing cell, or provide only a header and rows, as CSV"
        raise InputError(f"{location}: expected {expected} cells, found {width}; {hint}")


def build_table(
    records: list[Record],
    input_format: InputFormat,
    delimiter: str,
    has_header: bool,
    warnings: list[str],
    column_count: int | None = None,
) -> Table:
    """Return the cells of `records` by column. The first record is the header if `has_header`."""
    column_count = infer_column_count(records) if column_count is None else column_count
    rows: list[Cells] = []
    line_numbers, header_copies = [], []
    for line_number, cells in records:
        if len(cells) != column_count:
            if input_format != "array" and not any(cells[column_count:]):
                cells = cells[:column_count]  # trailing delimiters add no cells
            validate_width(input_format, line_number, len(cells), column_count)
        # A header recurs in concatenated files, but numeric names can also recur as data.
        if has_header and rows and cells == rows[0] and not is_numeric_cell(cells[-1]):
            header_copies.append(format_location(input_format, line_number))
        else:
            line_numbers.append(line_number)
            rows.append(cells)
    if header_copies:
        warnings.append(f"{header_copies[0]}: skipped a copy of the header; remove it if unneeded")
    header = []
    if has_header and rows:
        header = parse_header((line_numbers.pop(0), rows.pop(0)), input_format, delimiter)
    columns = list(zip(*rows)) or [()] * column_count
    return Table(input_format, columns, header, line_numbers, delimiter)


# ---- From cells to values ----

MAX_INTEGER_DIGITS: Final = 15  # a float holds the midpoint of two such integers exactly
MAX_FLOAT_DIGITS: Final = 14  # a float prints 15 digits exactly, and a midpoint has one more
MISSING_VALUE_SPELLINGS: Final = frozenset({"", "?", "？", "NaN", "nan", "<NA>"})
DIGIT_MASK_TABLE: Final = str.maketrans("123456789", "000000000")
NUMBER_MASK_PATTERN: Final = r"-?(?P<integer>0+)\.?(?P<fraction>0*)(?:e[-+]?00?)?"  # -00.000e-00


class DecimalLiteral(Decimal):
    """A number that prints as the input spells it, such as +1 or 1e3."""

    source_text: str

    def __str__(self) -> str:
        return self.source_text


def is_numeric_cell(cell: str) -> bool:
    """Return whether `cell` spells a number, with either decimal mark."""
    return is_numeric_string(cell.replace(",", "."))


def parse_cell(cell: str, input_format: InputFormat, delimiter: str) -> Value:
    """Return the number that `cell` spells, or else a printable string."""
    if cell.isdecimal() and len(cell) <= MAX_INTEGER_DIGITS and str(integer := int(cell)) == cell:
        return integer  # faster than a Decimal
    may_be_thousands = delimiter == "\t" and "," in cell and re.fullmatch(THOUSANDS_PATTERN, cell)
    has_decimal_comma = delimiter in (";", "\t") and not may_be_thousands
    number = parse_value(cell.replace(",", ".") if has_decimal_comma else cell)
    if isinstance(number, str):
        string = parse_array_string(cell) if input_format == "array" else cell
        return escape_control_characters(string)
    if str(number) != cell:
        literal = DecimalLiteral(number)
        literal.source_text = cell
        return literal
    return number


def parse_header(record: Record, input_format: InputFormat, delimiter: str) -> list[str]:
    """Return the column names in `record`. An unnamed column has an empty name."""
    line_number, cells = record
    try:
        return [str(parse_cell(cell.strip(), input_format, delimiter)).strip() for cell in cells]
    except InputError as error:
        raise InputError(f"{format_location(input_format, line_number)}: {error}") from None


def parse_data_cell(table: Table, cell: str) -> Value:
    """Return the value of a `cell` of `table`, which must not be empty or elided."""
    cell = cell.strip()
    if table.input_format == "table" and cell in MISSING_VALUE_SPELLINGS:
        return MISSING_VALUE
    if cell in ("", "''", '""'):
        raise InputError("a cell is empty; write a value, or ? if it is missing")
    if cell in ("..", "...", "\N{HORIZONTAL ELLIPSIS}"):
        raise InputError(f"{cell!r} marks elided cells; provide every row and column in full")
    return parse_cell(cell, table.input_format, table.delimiter)


def parse_columns(table: Table, allows_floats: bool = False) -> Table:
    """Return `table` with values in place of its cells. Each distinct cell is parsed once."""
    cache = Cache(partial(parse_data_cell, table))
    columns = []
    for cells in table.columns:
        is_table = table.input_format == "table"
        numbers = is_table and parse_distinct_decimals(cells, table.delimiter, allows_floats)
        try:
            columns.append(numbers or convert_cells(cells, cache.__getitem__))
        except InputError as error:
            index = next(index for index, cell in enumerate(cells) if cell not in cache)
            location = format_location(table.input_format, table.line_numbers[index])
            raise InputError(f"{location}: {error}") from None
    return table.replace(columns=columns, queries=table.queries and parse_columns(table.queries))


def convert_cells(cells: Sequence[str], convert: Callable[[str], Value]) -> Column:
    """Return the value of each of the `cells`, encoded in a byte per row if there are few."""
    if not isinstance(cells, EncodedColumn):
        encoder = create_encoder()
        codes = list(map(encoder.__getitem__, cells))
        cells = EncodedColumn(list(encoder), codes)
    values = list(map(convert, cells.dictionary))
    if len(values) <= 256 and len(set(values)) == len(values):  # 1 beside 1.0 would have 2 codes
        return EncodedColumn(values, bytearray(cells.codes))
    return [values[code] for code in cells.codes]


def create_encoder() -> dict[Any, int]:
    """Return a dict that gives each new key the next code, from 0."""
    return defaultdict(itertools.count().__next__)


def parse_distinct_decimals(cells: Sequence[str], delimiter: str, allows_floats: bool) -> Column:
    """Return the values of many `cells` that are mostly distinct decimals, or else an empty list.

    This fast path drops the spelling of the numbers, and returns floats where those are exact.
    """
    if len(cells) < SAMPLE_ROW_COUNT or 2 * len(set(cells[:SAMPLE_ROW_COUNT])) <= SAMPLE_ROW_COUNT:
        return []
    text = "\0".join(cells)  # decode_text rejects a NUL in the input
    if delimiter == ";" and "." in text:  # a point there may separate thousands
        return []
    if delimiter == ";" or (delimiter == "\t" and not re.search(r",\d{3}\b", text)):
        text = text.replace(",", ".")
        cells = text.split("\0")
    # With every digit masked as 0, few distinct cells remain, so validating them is fast.
    markers = dict.fromkeys(MISSING_VALUE_SPELLINGS, MISSING_VALUE) | {"NA": "NA"}
    masks = set(text.translate(DIGIT_MASK_TABLE).split("\0")).difference(markers)
    matches = [match for mask in masks if (match := re.fullmatch(NUMBER_MASK_PATTERN, mask))]
    if "." not in text or len(matches) < len(masks):
        return []
    digit_counts = [max(len(match[part]) for match in matches) for part in ("integer", "fraction")]
    fits_in_float = allows_floats and sum(digit_counts) <= MAX_FLOAT_DIGITS and "e" not in text
    if delimiter == ";" and not fits_in_float:  # a Decimal would print 1,005 as 1.005
        return []
    convert: Callable[[str], Value] = float if fits_in_float else Decimal
    return [markers.get(cell) or convert(cell) for cell in cells]


# ---- Arrays ----

ARRAY_SEARCH_LIMIT: Final = 2**16  # an array must start within this many characters

# These two patterns are parts of the verbose patterns below.
WHITESPACE_OR_COMMENT_PATTERN: Final = r"\s* (?: \#.*\n \s* )*"
STRING_LITERAL_PATTERN: Final = r"""
    (?<![\w\\])                                     # not the quote in O'Neil, nor an escaped one
    (?: ' [^'\\\n]* (?: \\. [^'\\\n]* )* '          # 'it\'s'
      | " [^"\\\n]* (?: \\. [^"\\\n]* )* " )        # "it's"
"""
ARRAY_START_PATTERN: Final = rf"""(?mx)
    ^ (?> {STRING_LITERAL_PATTERN} | [^\n"] )*?     # a prefix: Out[3]: data = np.array(
    \[ (?= \s*+ (?: \#.{{0,999}}\n \s*+ ){{0,99}}+  # any comments; the bounds keep the time linear
           [\[(] )                                  # the bracket of the first row
"""
ARRAY_ROW_PATTERN: Final = rf"""(?x)
    {WHITESPACE_OR_COMMENT_PATTERN}
    (?: (?: (?P<is_list> \[ ) | \( )                # [0, 'a'] or (0, 'a')
        (?P<row> [^][()'"]*                         # unquoted text, with no bracket: 1, 2,
            (?: (?: {STRING_LITERAL_PATTERN} | \b'\b ) [^][()'"]* )* )    # a string, or O'Neil
        (?(is_list) \] | \) ) {WHITESPACE_OR_COMMENT_PATTERN} ,?
      | (?P<ending> [\s\S]* ) )                     # or else all the remaining text
"""
ARRAY_END_PATTERN: Final = rf"""(?x)
    \] (?: , \s* (?:dtype|shape)= (?: [^()] | \([^()]*\) )* \)    # , shape=(9, 2), dtype=int8)
         | \s* \) )?
    ;? {WHITESPACE_OR_COMMENT_PATTERN}
"""
NUMPY_SCALAR_PATTERN: Final = rf"""(?x)
    (?P<quoted> {STRING_LITERAL_PATTERN} )          # matched so that its content is skipped
  | \b np\. (?: u?int | float | str ) \w*           # np.int64(1)
    \( (?P<argument> {STRING_LITERAL_PATTERN} | [^()]+ ) \)
"""
INVALID_BARE_WORD_PATTERN: Final = r"""(?x)
    [\n,]                                           # a delimiter
  | \B ['"]                                         # a quote that starts a word: a 'b'
  | \B \# \s                                        # a comment, unlike C#
"""
ESCAPE_SEQUENCE_PATTERN: Final = r"""(?x)
    \\ (?P<literal> ['"/\\] )                       # \' stands for the quote itself
  | \\ (?: [bfnrt] | x\w{2} | u\w{4} | U\w{8} )     # \n, \xe9
"""
LABEL_LIST_PATTERN: Final = r"""(?ix)
    (?<![a-z]) (?: y | labels? | targets? )         # y, train_labels
    (?: _\w{0,20} | \d | train | test )?            # y_train
    (?: (?: \ ?:[^=\n]{0,99} )? \ {0,99} =          # : list[int] =
        (?: [^\[\n]{0,99} \[ | \ {0,99} \( )        # np.array([, or a tuple
      | :\ {0,99} \[ )                              # y: [
"""
FLAT_LIST_OR_OBJECT_PATTERN: Final = r"""(?mx)
    \s* (?: \w+ \ * = \ *+ )?                       # data =
    (?: [\[\s]* \{ \s* ['"]                         # JSON objects: [{"a": 1
      | [\[({] [^])}\n,]* , .* [])}] ,? \ * $       # a flat list on one line: [0, 1, 0]
      | \[ [^])\n]* $ )                             # an unclosed list, unlike the cell [0-5)
"""


def extract_array_body(text: str) -> str | None:
    """Return what follows the outer bracket of the array in `text`, or None if it has no array."""
    matches = re.finditer(ARRAY_START_PATTERN, text[:ARRAY_SEARCH_LIMIT])
    # An array in a comment counts only if there is no other.
    start = min(matches, key=lambda match: match[0].lstrip().startswith("#"), default=None)
    if start is None:
        if re.match(FLAT_LIST_OR_OBJECT_PATTERN, text.lstrip()):
            raise InputError(f"line 1: found a flat list or JSON objects; {ARRAY_FORMAT_HINT}")
        return None
    if label_list := re.search(LABEL_LIST_PATTERN, text[: start.end() - 1]):
        line_number = text.count("\n", 0, label_list.start()) + 1
        raise InputError(f"line {line_number}: found a separate label list; {ARRAY_FORMAT_HINT}")
    body = text[start.end() :]
    if "np." in body:
        body = re.sub(NUMPY_SCALAR_PATTERN, r"\g<quoted>\g<argument>", body)
    if FULLWIDTH_COMMA in body:
        body = replace_fullwidth_commas(body, STRING_LITERAL_PATTERN)
    return body


def tokenize_array(text: str) -> list[Record]:
    """Return the rows of the array in `text`, or none if it has none. Cells keep their quotes."""
    if (body := extract_array_body(text)) is None:
        return []
    comma_pattern = f"(?x) ( (?: {STRING_LITERAL_PATTERN} | [^,] )* ) ,"
    space_pattern = rf"(?x) {STRING_LITERAL_PATTERN} \S* | \S+"
    records: list[Record] = []
    for row_number, match in enumerate(re.finditer(ARRAY_ROW_PATTERN, body), start=1):
        if (row := match["row"]) is None:
            break
        if not records:  # NumPy prints no commas
            has_commas = len(re.findall(comma_pattern, row + ",")) > 1
        cells = row.split(",") if has_commas else re.findall(space_pattern, row)
        if has_commas and (not records or len(cells) != len(records[-1][1])):
            cells = re.findall(comma_pattern, row + ",")  # slower, but skips commas in quotes
        if cells and not cells[-1].strip():  # a trailing comma is allowed
            del cells[-1]
        records.append((row_number, list(map(sys.intern, cells))))  # equal cells share memory
    ending = match["ending"]
    if re.fullmatch(ARRAY_END_PATTERN, ending):
        return records
    cause = f"expected a row in balanced brackets and quotes, found {quote_text(ending.strip())}"
    if ending.startswith("]"):
        cause = f"unexpected text after the array: {quote_text(ending[1:].strip())}"
    elif not ending:
        cause = "unbalanced brackets: the input ends before the array's closing ]"
    raise InputError(f"row {row_number}: {cause}; {ARRAY_FORMAT_HINT}")


def parse_array_string(cell: str) -> str:
    """Return the string in an array's `cell`: a bare word, or quoted with backslash escapes."""
    if not re.fullmatch(f"(?x) {STRING_LITERAL_PATTERN}", cell):
        if are_spaced_numbers(cell) or re.search(INVALID_BARE_WORD_PATTERN, cell):
            raise InputError(
                f"unexpected space, comma, quote or comment in the cell {quote_text(cell)};"
                " separate cells by commas, and put comments between rows"
            )
        return cell
    try:
        string = re.sub(
            ESCAPE_SEQUENCE_PATTERN,
            lambda match: match["literal"] or match[0].encode().decode("unicode_escape"),
            cell[1:-1],
        )
        # JSON writes an emoji as two surrogates, which this round trip joins.
        return normalize_characters(string.encode("utf-16", "surrogatepass").decode("utf-16"))
    except UnicodeError:
        raise InputError(f"invalid escape in {quote_text(cell)}; double the backslash") from None


# ---- Rows: the tokenizer ----

DELIMITER_SAMPLE_LINES: Final = 100
QUOTED_FIELD_PATTERN: Final = r"""(?<!\w) (?: "[^"]*" | '[^'\n]*' )+ (?!\w)"""  # verbose: 'it''s'
# In order of precedence. A full-width comma stands for commas of either width.
DELIMITER_PATTERNS: Final = {
    "\t": r"\t",
    "|": r"\|",
    ";": ";",
    ",": ",",
    FULLWIDTH_COMMA: f"[,{FULLWIDTH_COMMA}]",
    " ": r"(?<=[^\s|;,，])[ \t]+(?=[^\s|;,，])",  # between words, unlike the space in `a, b`
}
NUMBER_WITH_COMMA_PATTERN: Final = r"""(?x)
    (?<!\S) [-+]? (?: \d+ [,，] \d+                  # a whole word: 1,5
      | \d{1,3} (?: [,，] \d{3} )+ (?: \.\d+ )? )    # or 1,250,000.5
    (?= [\ \t] )                                    # but not the last of its line: Type 1,3
"""
BOLD_CELL_PATTERN: Final = r"""(?mx)
    (?: ^ | (?<=\|) ) \ *+                          # a cell's start
    \*\* (?P<content> [^*|\n]+ (?: \* [^*|\n]+ )* ) \*\*
    (?= \ *+ (?: \| | $ ) )                         # its end
"""


def are_spaced_numbers(text: str) -> bool:
    """Return whether `text` is only numbers with a space among them, such as `0 1`."""
    has_inner_space = any(" " in part.strip() for part in text.split("\t"))
    return has_inner_space and all(map(is_numeric_string, text.split()))


def has_tab_delimiter(line: str) -> bool:
    """Return whether tabs alone delimit `line`: true of `New York<Tab>1`, not of `0 1<Tab>1`."""
    before_last_tab = line.rpartition("\t")[0]
    return "\t" in line and not (are_spaced_numbers(line) or are_spaced_numbers(before_last_tab))


def detect_delimiter(text: str, preferred_delimiter: str = "") -> str:
    """Return the delimiter that gives most of the first lines of `text` one width."""
    [leading_text] = re.findall(rf"\A(?:\s*\S.*){{0,{DELIMITER_SAMPLE_LINES}}}", text)
    unquoted_text = re.sub(f"(?x){QUOTED_FIELD_PATTERN}", "cell", leading_text)
    lines = [
        line if has_tab_delimiter(line.replace(",", ".")) else line.replace("\t", " ")
        for line in filter(None, map(str.rstrip, unquoted_text.split("\n")))
    ]

    def count_matching_lines(delimiter: str) -> int:
        """Return the largest number of lines that hold `delimiter` equally often, at least once."""
        counts = [len(re.findall(DELIMITER_PATTERNS[delimiter], line)) for line in lines]
        return max(Counter(filter(None, counts)).values(), default=0)

    # In a tie, whitespace beats commas that are all inside numbers, as in `1,200 rent no`.
    remaining_text = re.sub(NUMBER_WITH_COMMA_PATTERN, "", "\n".join(lines))
    has_other_comma = "," in remaining_text or FULLWIDTH_COMMA in remaining_text
    delimiters = "".join(DELIMITER_PATTERNS) if has_other_comma else f"\t|; ,{FULLWIDTH_COMMA}"
    return max(preferred_delimiter + delimiters, key=count_matching_lines)


def detect_quote_character(text: str, delimiter: str) -> str:
    """Return `"`, unless `text` has none and `'` encloses a whole cell, unlike in rock 'n' roll."""
    whole_cell_pattern = rf"""(?mx)
        (?: ^ | [{delimiter}] ) (?<!\ \ ) \ *+      # a cell's start, once per run of spaces
        ' (?: [^'\n] | '' )*+ '                     # 'it''s'
        \ * (?: [{delimiter}] | $ )                 # its end
    """
    uses_single_quotes = "'" in text and '"' not in text and re.search(whole_cell_pattern, text)
    return "'" if uses_single_quotes else '"'


def strip_trailing_spaces(text: str, delimiter: str, quote: str) -> str:
    """Return `text` without the spaces after a line or a quoted cell, which csv doesn't skip."""
    has_space_after_quote = delimiter != " " and f"{quote} " in text
    if not has_space_after_quote and not any(end in text for end in (" \n", "\f", "\v")):
        return text
    if quote not in text:  # several times faster than the pattern
        return "\n".join([line.rstrip(" \f\v") for line in text.split("\n")])
    pattern = rf"""(?mx)
        (?P<quoted> (?: ^ | (?<=[{delimiter}]) ) (?<!\ \ ) \ *+     # a cell's start
            (?: {quote} [^{quote}]*+ {quote} )++ )                  # "5"" , bent" keeps its spaces
        (?: \ ++ (?=[{delimiter}]) )?
      | (?<![\ \f\v]) [\ \f\v]++ $
    """
    return re.sub(pattern, r"\g<quoted>", text)


def tokenize_rows(text: str, delimiter: str) -> tuple[str, list[Record]]:
    """Return the ASCII form of `delimiter`, and the records in `text` that aren't empty."""
    if delimiter == FULLWIDTH_COMMA:
        text, delimiter = replace_fullwidth_commas(text, QUOTED_FIELD_PATTERN), ","
    if delimiter != "\t":
        text = text.replace("\t", " ")
    if delimiter == "|" and "**" in text:
        text = re.sub(BOLD_CELL_PATTERN, r"\g<content>", text)
    quote = detect_quote_character(text, delimiter)
    text = strip_trailing_spaces(text, delimiter, quote)
    return delimiter, list(iter_records(text, delimiter, quote))


def iter_records(text: str, delimiter: str, quote: str) -> Iterator[Record]:
    """Yield the records that aren't empty. A quoted cell may hold the delimiter or a line break."""
    source = (line + "\n" for line in text.split("\n"))
    reader = csv.reader(
        source, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    line_number = 1
    known_cells: dict[str, str] = {}  # later rows share the first rows' strings, to save memory
    try:
        for cells in reader:
            share = known_cells.setdefault if line_number <= SAMPLE_ROW_COUNT else known_cells.get
            if any(cells):
                yield line_number, list(map(share, cells, cells))
            line_number = reader.line_num + 1
    except csv.Error as error:
        is_unclosed = reader.line_num > line_number  # the cell ran past the end of its line
        cause = "unbalanced quotes" if is_unclosed else "text after a closing quote"
        hint = f"enclose the whole cell in quotes, and double a {quote} inside it"
        if "field limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters"
            hint = "shorten it, or close its quotes"
        raise InputError(f"line {line_number}: {cause}; {hint}") from None


# ---- Rows: titles, the count line and the header ----

type HeaderOutcome = Literal["header", "probable header", "probable data", "data"]

POSITIVE_OUTCOMES: Final = ("header", "probable header")


def parse_count_line(cells: Cells) -> list[int]:
    """Return [n] or [n, m] if `cells` could be a count line, and otherwise an empty list."""
    words = " ".join(cells).replace(",", " ").split()
    are_counts = all(word.isdecimal() and len(word) <= MAX_INTEGER_DIGITS for word in words)
    return list(map(int, words)) if are_counts and len(words) <= 2 and cells[0] else []


def count_data_records(records: list[Record]) -> int:
    """Return the number of `records` before the query count line, or the end."""
    is_count_line = (len(parse_count_line(cells)) == 1 for _, cells in records)
    return next(compress(range(len(records)), is_count_line), len(records))


def pad_header(records: list[Record], column_count: int) -> list[Record]:
    """Return `records`, with an empty name for a row index if the first is one cell short."""
    line_number, cells = records[0]
    is_short = len(cells) == column_count - 1
    return [(line_number, ["", *cells]), *records[1:]] if is_short else records


def collect_header_votes(records: list[Record]) -> list[bool]:
    """Return a vote for each column with evidence: True if the first of `records` has its name."""
    votes = []
    for column in zip(*get_sample_rows(records)):
        first, *others = map(str.strip, column)
        if not first:
            continue
        if is_numeric_cell(first) or first in MISSING_VALUE_SPELLINGS or first in others:
            votes.append(False)
        # Above strings that are all unique, one more new string is no evidence.
        elif len(set(others)) < len(others) or any(map(is_numeric_cell, others)):
            votes.append(True)
    return votes


def infer_header_outcome(records: list[Record]) -> HeaderOutcome:
    """Return what the first of `records` is. It is certain only if the vote is unanimous."""
    first_words = " ".join(records[0][1]).split()
    if first_words == list(map(str, range(len(first_words)))):
        # pandas' default names are 0,1,2 and so on, but 0,1 is also a common row.
        return "probable header" if len(first_words) > 2 else "probable data"
    votes = collect_header_votes(records)
    if len(set(votes)) == 1:
        return "header" if votes[0] else "data"
    return "probable header" if not votes or 2 * sum(votes) > len(votes) else "probable data"


def has_header_majority(records: list[Record]) -> bool:
    """Return whether the first of `records` is certainly or probably a header."""
    return infer_header_outcome(records) in POSITIVE_OUTCOMES


def detect_header(records: list[Record], warnings: list[str]) -> bool:
    """Return whether the first of `records` is a header. Warn unless that is certain."""
    (line_number, first_cells), *others = records[:SAMPLE_ROW_COUNT]
    outcome = infer_header_outcome(records)
    # In concatenated files the header recurs, which makes it look like data. So leave out any
    # copies, if it then wins the vote and the other rows have at least 2 distinct labels.
    non_copies = [record for record in others if record[1] != first_cells]
    labels = {cells[get_trimmed_width(cells) - 1] for _, cells in non_copies}
    if len(non_copies) < len(others) and len(labels) >= 2:
        outcome_without_copies = infer_header_outcome([records[0], *non_copies])
        if outcome_without_copies in POSITIVE_OUTCOMES:
            outcome = outcome_without_copies
    if outcome == "probable header":
        warnings.append(f"line {line_number}: parsed as a header; if it is data, use --header no")
    if outcome == "probable data":
        warnings.append(f"line {line_number}: parsed as data; if it is a header, use --header yes")
    return outcome in POSITIVE_OUTCOMES


def has_correct_count(records: list[Record]) -> bool:
    """Return whether the first of `records` gives the number of rows below it and any header."""
    extra_count = count_data_records(records[1:]) - parse_count_line(records[0][1])[0]
    return extra_count == 0 or (extra_count == 1 and has_header_majority(records[1:]))


def detect_count_line(records: list[Record], delimiter: str, warnings: list[str]) -> bool:
    """Return whether the first of `records` is a count line. Warn if it could also be a row."""
    line_number, cells = records[0]
    counts = parse_count_line(cells)
    if len(counts) != 2 or len(cells) == 1 or infer_column_count(records[1 : counts[0] + 2]) != 2:
        return bool(counts)
    # Above rows of two cells, `n m` looks like a row, so n and m must both be correct.
    if counts[0] == 0 or counts[1] not in (1, 2):
        return False
    if not has_correct_count(records):
        warnings.append(f"line {line_number}: parsed as data; if it is a count line, correct its n")
        return False
    if not delimiter.isspace():
        warnings.append(f"line {line_number}: parsed as a count line; if it is data, add a header")
    return True


def find_first_row(records: list[Record]) -> int:
    """Return the index of the first of `records` that could be data, a header or a count line."""
    column_count = infer_column_count(records)
    widths = (column_count, max(column_count - 1, 2))  # a header above a row index is one short
    for index, cells in enumerate(get_sample_rows(records)):
        if get_trimmed_width(cells) in widths or parse_count_line(cells):
            return index
    return 0


def count_titles(records: list[Record], delimiter: str, has_header: bool | None) -> int:
    """Return the number of titles at the top of `records`.

    Lines of another width than the rows are titles. The next line is one too, if it stands above
    a correct count line, or above a header that every column votes for.
    """
    index, column_count = find_first_row(records), infer_column_count(records)
    rows = get_sample_rows(records[index:])
    if len(rows) < 3 or parse_count_line(rows[0]):
        return index
    if parse_count_line(rows[1]) and len(rows[1]) != column_count:
        return index + 1 if has_correct_count(records[index + 1 :]) else index
    is_well_formed_csv = delimiter != " " and get_trimmed_width(rows[0]) == column_count
    if has_header is not None or is_well_formed_csv or len(rows[2:]) < MIN_HEURISTIC_ROWS:
        return index
    votes = collect_header_votes(pad_header(records[index + 1 :], column_count))
    return index + 1 if votes == [True for name in rows[1] if name] else index


# ---- Rows: counted rows and tables ----

type RowIndexKind = Literal["printed", "certain", "probable"]


def parse_delimited_text(text: str, has_header: bool | None, warnings: list[str]) -> Table:
    """Return the cells of the counted rows or the table in `text`. None detects the header."""
    delimiter, records = tokenize_rows(text, detect_delimiter(text))
    title_count = count_titles(records, delimiter, has_header)
    titles, records = records[:title_count], records[title_count:]
    if len(records) < 2:
        raise InputError(TOO_FEW_ROWS_MESSAGE)
    if detect_count_line(records, delimiter, warnings):
        table = parse_counted_rows(records, delimiter, has_header, warnings)
    else:
        table = parse_table_rows(records, text, delimiter, has_header, warnings)
    if titles:
        line_number, cells = titles[-1]
        is_table, width = table.input_format == "table", get_trimmed_width(cells)
        column_count = infer_column_count(records) if is_table else len(table.columns)
        # If the next line looks like data, --header yes refers to the skipped line.
        if is_table and has_header and not has_header_majority(records):
            validate_width("table", line_number, width, column_count)
        if width == column_count or (is_table and not table.header):
            warnings.append(
                f"line {line_number}: skipped as a title;"
                " if it is the header, use --header yes, and CSV for column names with spaces"
            )
    return table


def validate_count(record: Record, name: str, declared_count: int, actual_count: int) -> None:
    """Raise InputError unless the count `name` in `record` is the actual number of rows."""
    if declared_count != actual_count:
        raise InputError(
            f"line {record[0]}: the count line declares {name}={declared_count}, but the input has"
            f" {format_count(actual_count, 'row')}; correct {name} or the rows"
        )


def parse_counted_rows(
    records: list[Record], delimiter: str, has_header: bool | None, warnings: list[str]
) -> Table:
    """Return the cells of a count line, any header, n rows, and any queries."""
    count_record, *records = records
    row_count, *declared_width = parse_count_line(count_record[1])
    first_records = records[: row_count + 1]  # the rows, and one more in case of a header
    column_count = infer_column_count(first_records)
    if has_header is None:
        has_header = (
            has_header_majority(first_records)
            and count_data_records(records) == row_count + 1
            and detect_header(first_records, warnings)
        )
    stop = row_count + 1 if has_header else row_count
    table = build_table(records[:stop], "counted", delimiter, has_header, warnings, column_count)
    extra_count = count_data_records(records[stop:])
    actual_count = row_count + extra_count if extra_count else len(table.line_numbers)
    validate_count(count_record, "n", row_count, actual_count)
    if declared_width not in ([], [column_count - 1], [column_count]):
        raise InputError(
            f"line {count_record[0]}: the count line declares m={declared_width[0]}, but the rows"
            f" have {format_count(column_count, 'cell')}; set m to the number of features"
        )
    if not records[stop:]:
        return table
    count_record, *records = records[stop:]
    queries = build_table(records, "counted", delimiter, False, warnings, column_count - 1)
    validate_count(count_record, "q", parse_count_line(count_record[1])[0], len(records))
    return table.replace(queries=queries)


def parse_table_rows(
    records: list[Record], text: str, delimiter: str, has_header: bool | None, warnings: list[str]
) -> Table:
    """Return the cells of any header and its rows, without empty columns or a row index."""
    column_count = infer_column_count(records)
    line_number, first_cells = records[0]
    is_short = len(first_cells) == column_count - 1
    is_indented = delimiter == " " and is_header_indented(records, text)
    records = pad_header(records, column_count)
    if has_header is None:
        has_header = detect_header(records, warnings)
    table = build_table(records, "table", delimiter, has_header, warnings, column_count)
    table = drop_empty_columns(table, records[0][1])
    row_index = detect_row_index(table, is_indented) if has_header else None
    if has_header or is_short:
        lacks_index_name = row_index == "printed" or (row_index and is_short)
        name_count = column_count - 1 if lacks_index_name else column_count
        validate_width("table", line_number, get_trimmed_width(first_cells), name_count)
    if row_index == "probable" and is_short:
        warnings.append(
            f"line {line_number}: the header is one cell short, so the first column is"
            " skipped as a row index; if it is a feature, add its name"
        )
    return select_columns(table, range(1, len(table.columns))) if row_index else table


def drop_empty_columns(table: Table, first_cells: Cells) -> Table:
    """Return `table` without the columns that are empty in `first_cells`, and have no value."""
    indices = [
        index
        for index, (first_cell, cells) in enumerate(zip(first_cells, table.columns))
        if first_cell or not MISSING_VALUE_SPELLINGS.issuperset(map(str.strip, cells))
    ]
    return select_columns(table, indices)


def detect_row_index(table: Table, is_indented: bool) -> RowIndexKind | None:
    """Return which kind of row index the first column is, or None if it is a feature.

    print() indents the header past an index of integers. to_csv() and R leave the index unnamed.
    """
    is_unnamed = not table.header[0]
    if not is_unnamed and not is_indented:
        return None
    [values] = parse_columns(select_columns(table, [0])).columns
    if is_indented and all(isinstance(value, int) for value in values):
        return "printed"
    is_unique = len(set(values)) == len(values)
    has_row_numbers = values[:3] in ([0, 1, 2], [1, 2, 3])
    if is_unnamed and (is_unique or has_row_numbers):
        return "certain" if is_indented or (is_unique and has_row_numbers) else "probable"
    return None


def select_columns(table: Table, indices: Sequence[int]) -> Table:
    """Return a table with only the columns of `table` at `indices`."""
    header = [table.header[index] for index in indices] if table.header else []
    return table.replace(columns=[table.columns[index] for index in indices], header=header)


def is_header_indented(records: list[Record], text: str) -> bool:
    """Return whether the first of `records` starts to the right of the second one's first cell."""
    (header_line_number, _), (row_line_number, (first_cell, *_)) = records[:2]
    lines = text.split("\n", row_line_number)
    cell_end = lines[row_line_number - 1].find(first_cell) + len(first_cell)
    return lines[header_line_number - 1][: cell_end + 1].isspace()


# ---- The query file of --predict ----


def parse_query_file(data: bytes, table: Table, encoding: str, warnings: list[str]) -> Table:
    """Return the rows in `data`. They have a header only if it names columns of `table`."""
    try:
        text = decode_text(data, encoding)
    except InputError as error:
        raise InputError(f"{error}; --encoding applies to both files") from None
    if records := tokenize_array(text):
        has_header = has_column_names(parse_header(records[0], "array", ","), table)
        queries = build_table(records, "array", ",", has_header, warnings)
    else:
        queries = parse_query_rows(text, table, warnings)
    if not queries.line_numbers:
        raise InputError("found no rows to predict; provide at least 1")
    return parse_columns(queries)


def parse_query_rows(text: str, table: Table, warnings: list[str]) -> Table:
    """Return the cells of the delimited `text`, which is the query file for `table`."""
    training_delimiter = "" if table.input_format == "array" else table.delimiter
    delimiter, feature_count = detect_delimiter(text, training_delimiter), len(table.columns) - 1
    # A single feature needs no delimiter, so don't split what `table` keeps: New York, or 1,5.
    is_inside_cells = delimiter == " " or (delimiter == "," and table.delimiter in (";", "\t"))
    if feature_count == 1 and training_delimiter and is_inside_cells:
        delimiter = training_delimiter
    delimiter, records = tokenize_rows(text, delimiter)
    rows = records[find_first_row(records) :]
    if rows and has_column_names(parse_header(rows[0], "table", delimiter), table):
        if len(rows) > 1:
            return parse_table_rows(rows, text, delimiter, True, warnings)
        records = []
    if delimiter == "|" and not any(cells[0] or cells[-1] for _, cells in records):  # Markdown
        records = [(line_number, cells[1:-1]) for line_number, cells in records]
    column_count = infer_column_count(records)
    if records:  # the empty cells that end every row are missing values, if they can be features
        column_count = max(column_count, min(len(records[0][1]), feature_count))
    return build_table(records, "table", delimiter, False, warnings, column_count)


def has_column_names(first_row: list[str], table: Table) -> bool:
    """Return whether `first_row` of a query file holds names from the header of `table`."""
    if any(table.header) and first_row in (table.header, table.header[:-1]):
        return True
    # A name is no evidence if it is also a value, as the name y is above the labels y and n.
    header_names = {name.casefold() for name in table.header if name}
    names = [name for name in first_row if name.casefold() in header_names]
    values = {parse_cell(name, "table", ",") for name in names}
    return bool(values and values.difference(*table.columns))


# ---- The fast path for plain rows ----

PLAIN_BYTES: Final = bytes(range(33, 127)).translate(None, b",;|'\"[](){}#\\`")  # ASCII, no syntax
MAX_PLAIN_CELL_LENGTH: Final = 1000
MAX_SUFFIX_BYTES: Final = 99  # the most that may follow the last cell
BATCH_BYTES: Final = 2**15  # the cells of one batch stay in the processor's cache


def parse_plain_rows(data: bytes, has_header: bool | None) -> Table | None:
    r"""Return the general parser's cells if they are plain and all delimited alike, or else None.

    `data` is seen as a prefix, rows with one separator between them, and a suffix:
    `[[` `0,a` `],[` `1,b` `]]`, or `2\n` `0 a` `\n` `1 b` `\n`.
    """
    row_opener = b"[" if data.startswith(b"[") else b"\n"
    start, tail = data.find(row_opener, 1) + 1, data[-MAX_SUFFIX_BYTES:]
    stop = len(data) - len(tail) + len(tail.rstrip(b"], \r\n"))
    row_and_separator = data[start : data.find(row_opener, start) + 1]
    row = row_and_separator.rstrip(b"[], \r\n")
    for delimiter in (b",", b", ", b" ", b"\t", b";"):
        cells = row.split(delimiter)
        if len(cells) > 1 and not b"".join(cells).translate(None, PLAIN_BYTES):
            break
    else:
        return None
    prefix, separator, suffix = data[:start], row_and_separator[len(row) :], data[stop:]
    brackets = [b"".join(part.split()) for part in (prefix, separator, suffix)]
    if brackets == [b"[[", b"],[", b"]]"] and delimiter != b";" and not has_header:
        table = Table("array", [], [], [1])
    elif (separator + suffix).replace(b"\r\n", b"").strip(b" \n"):
        return None
    elif parse_count_line([prefix.decode("latin-1")]) and not has_header:
        # Above rows with one tab, detect_delimiter counts the space in `n m`, and selects a space.
        is_spaced = delimiter == b"\t" and len(cells) == 2 and b" " in prefix.rstrip()
        table = Table("counted", [], [], [2], " " if is_spaced else delimiter.decode()[0])
    elif sample := parse_table_sample(data, has_header, cells):
        table, start = sample, start if sample.header else 0
    else:
        return None
    width, body = len(cells), range(start, stop)
    columns = extract_character_columns(data, body, delimiter.join([b"0"] * width) + separator)
    columns = columns or extract_cell_columns(data, body, width, delimiter, separator)
    if not columns or (row_count := len(columns[0])) < 2:
        return None
    count_lines = [f"{row_count}", f"{row_count} {width - 1}", f"{row_count} {width}"]
    if table.input_format == "counted" and prefix.rstrip() not in map(str.encode, count_lines):
        return None
    if any(name in column.dictionary for name, column in zip(table.header, columns)):
        return None  # that could change the vote, or be a copy of the header
    line_numbers = range(table.line_numbers[0], table.line_numbers[0] + row_count)
    return table.replace(columns=columns, line_numbers=line_numbers)


def parse_table_sample(data: bytes, has_header: bool | None, cells: list[bytes]) -> Table | None:
    """Return the general parser's table for the first lines, unless it warns or skips anything.

    `cells` are those of line 2. If all are integers, the header vote needs no more lines.
    """
    line_count = 2 if all(map(bytes.isdigit, cells)) else SAMPLE_ROW_COUNT + 2
    lines = list(islice(io.BytesIO(data), line_count))
    warnings: list[str] = []
    try:
        table = parse_text(decode_text(b"".join(lines), "utf-8"), has_header, warnings)
    except InputError:
        return None
    decimals = [parse_distinct_decimals(column, table.delimiter, True) for column in table.columns]
    if 2 * sum(map(bool, decimals)) > len(cells):  # encoding them would only cost time
        return None
    has_all_rows = table.line_numbers == list(range(2 if table.header else 1, len(lines) + 1))
    is_complete = has_all_rows and len(table.columns) == len(cells) and b"\r" not in lines[0][:-2]
    return table if table.input_format == "table" and is_complete and not warnings else None


def extract_character_columns(data: bytes, body: range, row_mask: bytes) -> list[EncodedColumn]:
    """Return the columns in the `body` of `data` if every cell is one digit or letter.

    Each row is then `row_mask` with other characters for its zeros, and a slice whose stride is the
    length of a row takes the same offset from every row.
    """
    if len(body) % len(row_mask) != row_mask.rindex(b"0") + 1:  # the last row isn't complete
        return []
    columns = []
    for offset, mask_byte in enumerate(row_mask):
        cells = data[body.start + offset : body.stop : len(row_mask)]
        if mask_byte == ord("0") and cells.isalnum():
            # Deleting the first cells' characters usually leaves none, and is faster than hashing.
            first_cells = cells[:MIN_SAMPLE_SIZE]
            distinct = bytes(dict.fromkeys(first_cells + cells.translate(None, first_cells)))
            codes = cells.translate(bytes.maketrans(distinct, bytes(range(len(distinct)))))
            columns.append(EncodedColumn(list(distinct.decode()), codes))
        elif cells != bytes([mask_byte]) * len(cells):
            return []
    return columns


def extract_cell_columns(
    data: bytes, body: range, width: int, delimiter: bytes, separator: bytes
) -> list[EncodedColumn]:
    """Return the columns in the `body` of `data` if every row has `width` plain cells."""
    if b"---" in data or b"===" in data:  # the general parser skips horizontal rules
        return []
    start, row_syntax = body.start, delimiter * (width - 1) + separator
    encoders = [create_encoder() for _ in range(width)]
    code_columns: list[list[int]] = [[] for _ in range(width)]
    while start <= body.stop:
        stop = data.find(separator, start + BATCH_BYTES, body.stop)
        batch = data[start : body.stop if stop < 0 else stop]
        start += len(batch) + len(separator)
        row_count = batch.count(separator) + 1
        cells = batch.replace(separator, delimiter).split(delimiter)
        has_same_syntax = batch.translate(None, PLAIN_BYTES) + separator == row_syntax * row_count
        if not has_same_syntax or len(cells) != row_count * width:
            return []
        for index, (encoder, codes) in enumerate(zip(encoders, code_columns)):
            codes += map(encoder.__getitem__, cells[index::width])
    lengths = set(map(len, chain(*encoders)))
    if 0 in lengths or max(lengths) > MAX_PLAIN_CELL_LENGTH:
        return []
    columns = []
    for encoder, codes in zip(encoders, code_columns):
        columns.append(EncodedColumn(list(map(bytes.decode, encoder)), codes))
        encoder.clear()  # or distinct cells would all be in memory twice
    return columns


# ==== 5. Column selection ====

CATEGORICAL_INTEGERS: Final = frozenset(range(-9, 10))
MIN_CONSECUTIVE_ID_ROWS: Final = 4
MAX_IDENTIFIER_VALUE: Final = 10**18
MAX_LISTED_COLUMN_NAMES: Final = 50
MAX_BITSET_PAIRS: Final = 1000  # with more (value, label) pairs, a Counter is faster
DEFAULT_DIGITS: Final = 2
DEFAULT_DETAIL_DIGITS: Final = 4

IDENTIFIER_NAME_PATTERN: Final = r"""(?x)
    (?i: (?: .* [^a-z] )? (?: id | no\.? | \# )     # ID, plant_id, Case No., #
       | id [\W_] .*                                # id_number
       | [prstu]id                                  # Tid, but not acid
       | index | unnamed:\ 0 )                      # what pandas names a saved index
  | .* [a-z] I[Dd]                                  # PassengerId
  | .* [编序学]号                                   # Chinese for a serial or student number
"""
NUMBER_WITH_UNIT_PATTERN: Final = r"""(?x)
    [^\w<>]*                                        # a sign or currency, unlike the range <30
    \d [\d,.]*                                      # 1,250.5
    [^\d,.]*                                        # a unit: K, %, kg
"""


class DatasetColumn:
    """A feature or the label: one column, over the rows that have a label."""

    def __init__(self, index: int, name: str, values: Column) -> None:
        self.index: Final = index
        self.name: Final = name
        self.values: Final = values
        self.distinct_values: Final = list_distinct_values(values)
        self.strings: Final = select_strings(self.distinct_values)
        self.number_count: Final = len(self.distinct_values) - len(self.strings)
        self.is_numeric: Final = self.number_count > 0 and len(self.strings) <= 1
        self.is_mostly_distinct: Final = len(self.distinct_values) > max(3, len(values) / 2)

    def is_continuous(self) -> bool:
        """Return whether there are numbers, other than small integers that recur as categories."""
        has_distinct_numbers = self.is_mostly_distinct and self.number_count > 0
        return has_distinct_numbers or has_noncategorical_number(self.distinct_values)

    def has_units(self) -> bool:
        """Return whether there are strings, and all are like 125K, 15% or 1,100."""
        matches = (re.fullmatch(NUMBER_WITH_UNIT_PATTERN, string) for string in self.strings)
        return bool(self.strings) and all(matches)


class Dataset:
    """A table whose columns have their roles, and the options with their defaults resolved."""

    def __init__(self, table: Table, options: Options, warnings: list[str]) -> None:
        """Select the label and the features. Append to `warnings`."""
        self.table: Final = table
        self.options: Final = options
        self.is_table: Final = table.input_format == "table"
        self.column_names: Final = table.list_column_names()
        is_array = table.input_format == "array"
        self.criterion: Final[Criterion] = options.criterion or ("ratio" if is_array else "gain")
        default_format = "index" if is_array else "score"
        if options.query_path is not None or (table.queries and options.template is None):
            default_format = "predictions"
        self.output_format: Final = options.output_format or default_format
        is_detailed = self.output_format in ("table", "steps", "mermaid")
        default_digits = DEFAULT_DETAIL_DIGITS if is_detailed else DEFAULT_DIGITS
        self.digits: Final = default_digits if options.digits is None else options.digits

        index = len(table.columns) - 1
        if options.label_column is not None:
            index = self.find_column("--label", options.label_column)
        self.labeled_rows, self.input_queries = self.partition_unlabeled_rows(index, warnings)
        self.queries = self.input_queries  # --predict replaces them, before anything is scored
        self.label: Final = self.create_column(index)
        self.features: Final = self.select_features(warnings)

    @cached_property
    def split_types(self) -> dict[int, SplitType]:
        """How each feature is split, by index."""
        return {feature.index: self.resolve_split_type(feature) for feature in self.features}

    @cached_property
    def label_counts(self) -> ValueCounts:
        """The number of rows that have each label."""
        labels = self.label.values
        if isinstance(labels, EncodedColumn):
            return {label: labels.codes.count(code) for code, label in enumerate(labels.dictionary)}
        return Counter(labels)

    def create_column(self, index: int) -> DatasetColumn:
        """Return the column at `index`, over the rows that have a label."""
        return DatasetColumn(index, self.column_names[index], self.labeled_rows.columns[index])

    def find_column(self, option: str, column: str) -> int:
        """Return the index of `column`, the value of `option`, which is a name or else an index."""
        names = self.column_names
        if names.count(column) > 1:
            raise InputError(f"several columns are named {column!r}; give {option} an index")
        for identifiers in (names, list(map(str, range(len(names))))):
            if column in identifiers:
                return identifiers.index(column)
        raise InputError(
            f"unknown column {column!r} for {option}; give an index from 0 to {len(names) - 1},"
            f" or one of these names: {', '.join(names[:MAX_LISTED_COLUMN_NAMES])}"
        )

    def partition_unlabeled_rows(
        self, label_index: int, warnings: list[str]
    ) -> tuple[Table, Table | None]:
        """Return the rows that have a label, and the queries in the input if there are any."""
        table, labels = self.table, self.table.columns[label_index]
        if table.queries:
            feature_indices = [index for index in range(len(table.columns)) if index != label_index]
            return table, align_columns(table.queries, feature_indices, len(table.columns))
        if not self.is_table or MISSING_VALUE not in list_distinct_values(labels):
            return table, None
        labeled_rows = select_rows(table, [label != MISSING_VALUE for label in labels])
        queries = select_rows(table, [label == MISSING_VALUE for label in labels])
        if not labeled_rows.line_numbers:
            name = self.column_names[label_index]
            raise InputError(f"no row has a label in column {name}; select another with --label")
        if self.options.output_format != "predictions":
            warnings.append(
                f"line {queries.line_numbers[0]}: excluded"
                f" {format_count(len(queries.line_numbers), 'row')} with no label;"
                " to predict the label, use --show predictions"
            )
        return labeled_rows, queries

    def select_features(self, warnings: list[str]) -> list[DatasetColumn]:
        """Return the columns to score: all but the label, the ignored ones and the identifiers."""
        options = self.options
        ignored = {self.find_column("--ignore", name) for name in options.ignored_columns or []}
        kept = {self.find_column("--keep", name) for name in options.kept_columns or []}
        if self.label.index in ignored:
            raise InputError(f"--ignore names the label, {self.label.name}; name only features")
        indices = sorted(set(range(len(self.column_names))) - ignored - {self.label.index})
        features = {index: self.create_column(index) for index in indices}
        if not features:
            raise InputError("--ignore leaves no feature to score; keep at least one")
        if self.is_table and options.branch_mode != "values":
            for feature in [features[index] for index in indices if index not in kept]:
                if len(features) > 1 and (reason := detect_identifier(feature, self.table)):
                    del features[feature.index]
                    hint = "write plain numbers, or " if feature.has_units() else ""
                    warnings.append(
                        f"column {feature.name} is excluded as an identifier ({reason});"
                        f" to score it, {hint}use --keep"
                    )
        return list(features.values())

    def resolve_split_type(self, feature: DatasetColumn) -> SplitType:
        """Return how `feature` is split. By default, a table's continuous ones get thresholds."""
        branch_mode = self.options.branch_mode
        if branch_mode is None and self.is_table:
            query_tables = filter(None, {self.input_queries, self.queries})
            query_values = [*queries.columns[feature.index] for queries in query_tables]
            if feature.is_continuous() or has_noncategorical_number(query_values):
                branch_mode = "thresholds"
        return infer_split_type(feature.distinct_values, branch_mode or "values")


def list_distinct_values(column: Column) -> Sequence[Value]:
    """Return each value of `column` once, in the order of first occurrence."""
    return column.dictionary if isinstance(column, EncodedColumn) else list(dict.fromkeys(column))


def select_rows(table: Table, is_selected: list[bool]) -> Table:
    """Return a table with only the rows of `table` whose item in `is_selected` is true."""
    columns = [list(compress(column, is_selected)) for column in table.columns]
    line_numbers = list(compress(table.line_numbers, is_selected))
    return table.replace(columns=columns, line_numbers=line_numbers)


def has_noncategorical_number(values: Iterable[Value]) -> bool:
    """Return whether one of the `values` is a number, other than a small integer."""
    return any(not isinstance(value, str) and value not in CATEGORICAL_INTEGERS for value in values)


def are_increasing_integers(column: Sequence[Any]) -> bool:
    """Return whether `column` holds only integers, each greater than the one before."""
    # The bound comes first, because int() would take minutes on a number like 1e999999.
    return all(
        not isinstance(value, str)
        and previous < value < MAX_IDENTIFIER_VALUE
        and value == int(value)
        for previous, value in pairwise(chain([-MAX_IDENTIFIER_VALUE], column))
    )


def detect_identifier(feature: DatasetColumn, table: Table) -> str | None:
    """Return the reason why `feature` only identifies the rows, or None if it doesn't."""
    row_count = len(feature.values)
    if len(feature.distinct_values) < row_count:
        return None
    if re.fullmatch(IDENTIFIER_NAME_PATTERN, feature.name):
        return "unique values under an ID name"
    # Queries between the labeled rows leave gaps, which the table's whole column doesn't have.
    columns: list[Sequence[Any]] = [feature.values, table.columns[feature.index]]
    if row_count >= MIN_CONSECUTIVE_ID_ROWS and any(
        are_increasing_integers(column) and column[-1] - column[0] == len(column) - 1
        for column in columns
    ):
        return "consecutive integers"
    if row_count >= MIN_HEURISTIC_ROWS and len(feature.strings) == row_count:
        return f"unique strings, such as {quote_text(feature.values[0])}"
    return None


# ---- Aligning the queries with the table ----

type Layout = Sequence[int | None]  # for each column of the queries, its index in the table


def align_columns(queries: Table, layout: Layout, column_count: int) -> Table:
    """Return `queries` with each column at its index in `layout`, and ? in the other columns."""
    columns_by_index = dict(zip(layout, queries.columns))
    missing_column = [MISSING_VALUE] * len(queries.line_numbers)
    columns = [columns_by_index.get(index, missing_column) for index in range(column_count)]
    return queries.replace(columns=columns)


def load_query_file(data: bytes, dataset: Dataset, warnings: list[str]) -> Table:
    """Return the rows in `data` with the table's columns, matched by name or by position."""
    table, options = dataset.table, dataset.options
    file_warnings: list[str] = []
    try:
        queries = parse_query_file(data, table, options.encoding, file_warnings)
        has_other_names = any(queries.header) and queries.header != table.header
        find_layout = find_layout_by_name if has_other_names else find_layout_by_position
        layout = find_layout(queries, dataset, file_warnings)
    except InputError as error:
        raise InputError(add_query_path(str(error), options)) from None
    warnings += [add_query_path(warning, options) for warning in file_warnings]
    return align_columns(queries, layout, len(table.columns))


def find_layout_by_name(queries: Table, dataset: Dataset, warnings: list[str]) -> Layout:
    """Return the layout of `queries`, whose names are matched exactly or else ignoring case."""
    query_names, label = queries.list_column_names(), dataset.label
    indices = {name: index for index, name in enumerate(dataset.column_names)}
    indices[label.name] = label.index
    absent_names = {name.casefold(): name for name in sorted(indices.keys() - query_names)}
    names = [
        name if name in indices else absent_names.get(name.casefold(), name) for name in query_names
    ]
    unknown = {name: column for name, column in zip(names, queries.columns) if name not in indices}
    query_name_counts, table_name_counts = Counter(names), Counter(dataset.column_names)
    for name in (feature.name for feature in dataset.features):
        if name not in query_name_counts:
            found = f" (unmatched names: {format_list([*unknown])})" if unknown else ""
            hint = "check its spelling; use --label if it is the label, or else --ignore"
            raise InputError(f"column {name} is missing{found}; {hint}")
        if query_name_counts[name] > 1 or table_name_counts[name] > 1:
            raise InputError(f"several columns are named {name}; make the names unique")
    if label.name not in query_name_counts:
        for name, column in unknown.items():
            if (values := set(column) - {MISSING_VALUE}) and values.issubset(label.distinct_values):
                hint = f"to get the accuracy, rename it to {label.name}"
                warnings.append(f"column {name} is not used, but holds only labels; {hint}")
                break
    return [indices.get(name) for name in names]


def find_layout_by_position(queries: Table, dataset: Dataset, warnings: list[str]) -> Layout:
    """Return the layout of `queries`, which may lack the label, the excluded columns, or both."""
    label_index, width = dataset.label.index, len(queries.columns)
    all_features = [index for index in range(len(dataset.column_names)) if index != label_index]
    layouts = [all_features]
    if len(dataset.features) < len(all_features):
        layouts.append([feature.index for feature in dataset.features])
    layouts += [sorted([*layout, label_index]) for layout in layouts]
    candidates = [layout for layout in layouts if len(layout) == width]
    if not candidates:
        widths = " or ".join(map(str, sorted(set(map(len, layouts)))))
        raise InputError(f"found {format_count(width, 'column')}, expected {widths}; add a header")
    if len(candidates) == 1:
        return candidates[0]

    def count_unseen_values(layout: list[int]) -> int:
        """Return how many strings and labels of `queries` are unseen, if they have `layout`."""
        pairs = zip(map(dataset.create_column, layout), queries.columns)
        return sum(len(select_unseen_values(dataset, *pair, True)) for pair in pairs)

    without_label, with_label = candidates
    difference = count_unseen_values(with_label) - count_unseen_values(without_label)
    if difference == 0:
        [name] = [dataset.column_names[index] for index in set(without_label) - set(with_label)]
        hint = "if they have the label instead, add a header"
        warnings.append(f"assumed that the rows have column {name} and no label; {hint}")
    return with_label if difference < 0 else without_label


def select_unseen_values(
    dataset: Dataset, column: DatasetColumn, values: Column, allows_new_numbers: bool
) -> list[Value]:
    """Return the `values` that are not in `column`, except the ? of a row without a label."""
    known_values = set(column.distinct_values)
    if column.index == dataset.label.index:
        known_values.add(MISSING_VALUE)
    elif allows_new_numbers and column.number_count:
        values = select_strings(values)
    return [value for value in values if value not in known_values]


# ---- Scores and predictions ----


def score_features(dataset: Dataset) -> dict[int, SplitScores]:
    """Return the scores of the best split of each feature on all the rows, by index."""
    labels, criterion = dataset.label.values, dataset.criterion
    label_bitsets = build_row_bitsets(labels) if isinstance(labels, EncodedColumn) else {}
    feature_scores = {}
    for feature in dataset.features:
        column, split_type = feature.values, dataset.split_types[feature.index]
        has_few_pairs = 0 < len(label_bitsets) * len(feature.distinct_values) <= MAX_BITSET_PAIRS
        if split_type == "multiway" and has_few_pairs and isinstance(column, EncodedColumn):
            split_scores = SplitScores(count_pairs(column, label_bitsets), split_type)
        else:
            split_scores = find_best_split(list(column), list(labels), split_type, criterion)
        feature_scores[feature.index] = split_scores
    return feature_scores


def count_pairs(column: EncodedColumn, label_bitsets: dict[Value, int]) -> PairCounts:
    """Return `Counter(zip(column, labels))`, by intersecting sets of rows."""
    return {
        (value, label): count
        for value, value_rows in build_row_bitsets(column).items()
        for label, label_rows in label_bitsets.items()
        if (count := (value_rows & label_rows).bit_count())
    }


def build_row_bitsets(column: EncodedColumn) -> dict[Value, int]:
    """Return for each value of `column` an integer with one bit per row, set where it occurs."""
    codes, bitsets = bytes(column.codes), [(1 << len(column)) - 1]
    # Each pass splits every set of rows by one bit of their codes, so 8 passes serve 256 values.
    for shift in range((len(column.dictionary) - 1).bit_length()):
        byte_to_bit_table = (b"0" * 2**shift + b"1" * 2**shift) * (128 >> shift)
        rows_with_bit = int(codes.translate(byte_to_bit_table), base=2)
        bitsets = [rows & half for half in (~rows_with_bit, rows_with_bit) for rows in bitsets]
    return dict(zip(column.dictionary, bitsets))


def create_dataset_root(dataset: Dataset) -> Node:
    """Return a leaf with the rows of `dataset`. Node needs the label last, so it is repeated."""
    return Node(list(zip(*dataset.labeled_rows.columns, dataset.label.values)), dataset.split_types)


def predict_queries(dataset: Dataset, queries: Table) -> list[Value]:
    """Return the label of each of the `queries`. Only the nodes that one reaches are split."""
    rows = list(zip(*queries.columns))
    predictions: list[Value] = [MISSING_VALUE] * len(rows)
    pending_nodes = [(create_dataset_root(dataset), list(range(len(rows))))]
    while pending_nodes:
        node, row_indices = pending_nodes.pop()
        node.add_children(dataset.criterion, dataset.options.max_depth)
        indices_by_child = defaultdict(list)
        for index in row_indices:
            if child := node.find_child(rows[index]):
                indices_by_child[child].append(index)
            else:
                predictions[index] = node.label
        pending_nodes += indices_by_child.items()
    return predictions


# ==== 6. Data checks ====
#
# Each check tests one condition on one column, and yields its cases.

type Finding = tuple[str, str]  # a suspicious case with its location, and a hint

LABEL_COLUMN_NAMES: Final = frozenset({"class", "classification", "label", "target", "y", "类别"})
WEIGHT_COLUMN_NAMES: Final = frozenset({"count", "frequency", "计数", "人数"})
MISSING_VALUE_MARKERS: Final = frozenset({"?", "NA", "N/A", "null"})
MISSING_VALUE_HINT: Final = "replace it if it is a missing or mistyped value"
IDENTIFIER_HINT: Final = "if it is an identifier, exclude it with --ignore"
MAX_DISTINCT_VALUE_SHARE: Final = 0.75
MIN_HIGH_CARDINALITY_ROWS: Final = 4
MIN_DELIMITER_CHECK_ROWS: Final = 3
MIN_UNIT_STRINGS: Final = 4
OUTER_PUNCTUATION: Final = " .,;:!?'\"。、"


def iter_data_warnings(dataset: Dataset) -> Iterator[str]:
    """Yield one warning per failed check, with its first finding and the other affected columns."""
    # Judge input gets few checks, because some judges compare standard error too.
    features, label = dataset.features, [dataset.label]
    checks = [(check_delimiter, features), (check_spelling_variants, features + label)]
    has_checked_queries = dataset.is_table or dataset.options.query_path is not None
    if has_checked_queries and dataset.output_format == "predictions":
        checks += [(check_unseen_values, features), (check_unseen_values, label)]
    if dataset.is_table:
        checks += [(check, label) for check in LABEL_CHECKS]
        checks += [(check, features) for check in ID_CHECKS + STRING_CHECKS + NUMBER_CHECKS]
    else:
        checks += [(check_header_as_data, label), (check_decimals_as_categories, features)]
    for check, columns in checks:
        findings = [
            (column.name, finding)
            for column in columns
            for finding in islice(check(dataset, column), 1)
        ]
        if findings:
            _, (case, hint) = findings[0]
            if other_names := [name for name, _ in findings[1:]]:
                noun = "column" if len(other_names) == 1 else "columns"
                case += f" (likewise {noun} {format_list(other_names)})"
            yield f"{case}; {hint}"


def format_cell(table: Table, column: DatasetColumn, value: Value) -> str:
    """Return `value` and its first occurrence in `table`, such as `'NA' (line 4, column age)`."""
    line_number = table.line_numbers[table.columns[column.index].index(value)]
    location = format_location(table.input_format, line_number)
    return f"{quote_text(value)} ({location}, column {column.name})"


def is_marker(string: str, column: DatasetColumn) -> bool:
    """Return whether `string` marks a missing value in `column`. Beside +, a - is a category."""
    return string in MISSING_VALUE_MARKERS or (string == "-" and "+" not in column.strings)


def check_delimiter(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if a single feature looks like several, as in `sunny hot<Tab>no`."""
    if len(dataset.column_names) == 2 and len(feature.values) >= MIN_DELIMITER_CHECK_ROWS:
        values = feature.values[1:]  # the first row could be a title
        if all(isinstance(value, str) and re.search("[ ,;]", value) for value in values):
            case = f"{format_cell(dataset.table, feature, values[0])} is parsed as one cell"
            yield case, "if it is several, use the same delimiter throughout, and remove any title"


def check_spelling_variants(dataset: Dataset, column: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for two values that are probably one, such as Yes and yes."""
    if not column.strings:
        return
    numbers = (value for value in column.distinct_values if not isinstance(value, str))
    first_values: dict[str, Value] = {str(number): number for number in numbers}
    for string in column.strings:
        normal_form = unicodedata.normalize("NFKC", string).casefold()
        normal_form = normal_form.strip(OUTER_PUNCTUATION) or normal_form
        first_value = first_values.setdefault(normal_form, string)
        if str(first_value) != string:
            cells = [format_cell(dataset.table, column, each) for each in (first_value, string)]
            case = f"{' and '.join(cells)} differ only in case, width, spaces or punctuation"
            yield case, "if they are one value, use one spelling"


def check_unseen_values(dataset: Dataset, column: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a category or a label that a query has, and no training row does."""
    if dataset.queries is None:
        return
    hint = "correct it if it is mistyped, or remove the row if it is not data"
    if column is dataset.label:
        hint = "spell labels as in the training rows, or write ? if the label is unknown"
    values = dataset.queries.columns[column.index]
    allows_numbers = dataset.split_types.get(column.index) == "threshold" or not dataset.is_table
    for value in select_unseen_values(dataset, column, values, allows_numbers):
        cell = format_cell(dataset.queries, column, value)
        case = f"query value {cell} is new: no labeled row has it"
        yield add_query_path(case, dataset.options), hint


def check_header_as_data(dataset: Dataset, label: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if the first row of judge input looks like a header in every column."""
    table, row_count = dataset.table, len(label.values)
    if (
        row_count >= MIN_HEURISTIC_ROWS
        and dataset.options.header is None
        and len(label.distinct_values) < row_count
        and all(type(column[0]) is str and column.count(column[0]) == 1 for column in table.columns)
    ):
        case = f"{format_location(table.input_format, table.line_numbers[0])}: parsed as data"
        yield case, "if it is a header, use --header yes, and don't count it as a row"


def check_decimals_as_categories(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a continuous feature of judge input, which is split by values."""
    if feature.is_mostly_distinct and not dataset.options.branch_mode:
        decimals = (value for value in feature.distinct_values if isinstance(value, Decimal))
        if any(value != value.to_integral_value() for value in decimals):
            case = f"column {feature.name} has decimals, and each value gets its own branch"
            yield case, "if it is continuous, use --branches thresholds"


def check_label_name(dataset: Dataset, label: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if another column than the last has a label's name."""
    names = [name for name in dataset.column_names if name.lower() in LABEL_COLUMN_NAMES]
    if names and label.name not in names and not dataset.options.label_column:
        case = f"the last column, {label.name}, is used as the label"
        yield case, f"if column {names[0]} is the label, use --label {names[0]}"


def check_rare_label(dataset: Dataset, label: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a label that occurs once, as a total, a comment or a header does."""
    for value, count in dataset.label_counts.items():
        if count == 1 and len(label.values) >= MIN_HEURISTIC_ROWS:
            case = f"label {format_cell(dataset.table, label, value)} occurs once"
            yield case, "remove the row if it is not data, or select the label column with --label"


def check_constant_label(dataset: Dataset, label: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if every row has the same label, as in a column of remarks."""
    if len(label.distinct_values) == 1 and len(label.values) >= MIN_HEURISTIC_ROWS:
        case = f"every row has the label {quote_text(label.values[0])}"
        yield case, f"if column {label.name} is not the label, select another with --label"


def check_na_label(dataset: Dataset, label: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a label such as NA, which counts as a class."""
    for marker in filter(MISSING_VALUE_MARKERS.__contains__, label.strings):
        case = f"{format_cell(dataset.table, label, marker)} is treated as a label, unlike ?"
        yield case, MISSING_VALUE_HINT


def check_high_cardinality(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if most rows get their own branch by default, as with names or dates."""
    value_count, row_count = len(feature.distinct_values), len(feature.values)
    if dataset.split_types[feature.index] == "multiway" and not dataset.options.branch_mode:
        has_many_values = value_count > MAX_DISTINCT_VALUE_SHARE * row_count
        if has_many_values and row_count >= MIN_HIGH_CARDINALITY_ROWS:
            case = f"column {feature.name} has {value_count} values in {row_count} rows"
            yield case, IDENTIFIER_HINT


def check_identifier_name(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a feature that is named as an ID, but is scored."""
    options = dataset.options
    if len(dataset.features) > 1 and not options.kept_columns and not options.branch_mode:
        if re.fullmatch(IDENTIFIER_NAME_PATTERN, feature.name):
            yield f"column {feature.name} has an ID name, but also duplicates", IDENTIFIER_HINT


def check_increasing_column(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if the first column increases, as the IDs of a subset of rows do."""
    options = dataset.options
    if len(dataset.features) > 1 and not options.kept_columns and options.branch_mode != "values":
        has_enough_rows = len(feature.values) >= MIN_HEURISTIC_ROWS
        if feature.index == 0 and has_enough_rows and are_increasing_integers(feature.values):
            yield f"column {feature.name} is strictly increasing", IDENTIFIER_HINT


def check_missing_values(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a missing-value marker, unless check_lost_threshold quotes it."""
    if len(feature.strings) != 2 or not feature.is_continuous():
        for string in (string for string in feature.strings if is_marker(string, feature)):
            cell = format_cell(dataset.table, feature, string)
            yield f"{cell} is treated as a separate category", MISSING_VALUE_HINT


def check_mistyped_number(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding if the one string of a continuous feature is no marker, such as 4O."""
    if len(feature.strings) == 1 and feature.is_continuous():
        if not is_marker(feature.strings[0], feature):
            cell = format_cell(dataset.table, feature, feature.strings[0])
            yield f"{cell} is treated as a separate category", MISSING_VALUE_HINT


def check_lost_threshold(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for two strings in a continuous feature. Mistyped numbers come first."""
    if len(feature.strings) > 1 and feature.is_continuous():
        first, second, *_ = sorted(feature.strings, key=partial(is_marker, column=feature))
        cells = f"{format_cell(dataset.table, feature, first)} and {quote_text(second)}"
        yield f"{cells} are two strings, so the column has no threshold", MISSING_VALUE_HINT


def check_units(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for numbers that are parsed as strings, such as 125K."""
    has_enough_rows = len(feature.values) >= MIN_HEURISTIC_ROWS
    if has_enough_rows and len(feature.strings) >= MIN_UNIT_STRINGS and feature.has_units():
        case = f"{format_cell(dataset.table, feature, feature.strings[0])} is parsed as a string"
        yield case, "to split by thresholds, write plain numbers such as 1250.5"


def check_row_weights(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for a feature that is named like a textbook's row weights."""
    if feature.is_numeric and feature.name.lower() in WEIGHT_COLUMN_NAMES:
        hint = "if it holds row weights, repeat each row that many times and remove the column"
        yield f"column {feature.name} is scored as a feature", hint


def check_thousands_points(dataset: Dataset, feature: DatasetColumn) -> Iterator[Finding]:
    """Yield a finding for 1.100 beside 800 between semicolons, where it probably means 1100."""
    if dataset.table.delimiter == ";":
        numbers = [each for each in dataset.table.columns[feature.index] if type(each) is not str]
        with_point = [number for number in numbers if "." in str(number)]
        matches = (re.fullmatch(THOUSANDS_PATTERN, str(number)) for number in with_point)
        if 0 < len(with_point) < len(numbers) and all(matches):
            case = f"{format_cell(dataset.table, feature, with_point[0])} has a decimal point"
            yield case, "if points separate thousands, remove them"


LABEL_CHECKS: Final = [check_label_name, check_rare_label, check_constant_label, check_na_label]
ID_CHECKS: Final = [check_high_cardinality, check_identifier_name, check_increasing_column]
STRING_CHECKS: Final = [check_missing_values, check_mistyped_number, check_lost_threshold]
NUMBER_CHECKS: Final = [check_units, check_row_weights, check_thousands_points]


# ==== 7. Rendering ====

type TreePath = list[tuple[str, str]]  # the edges from the root: [("Wind", "= Weak")]

# The heading of each score that the table and the steps show, by field.
SCORE_HEADINGS: Final = frozendict(
    conditional="H(D|A)", gain="gain", split="split", ratio="ratio", gini="gini"
)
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


def render_output(dataset: Dataset, messages: list[str]) -> Iterable[str]:
    """Return the lines for standard output. Append any for standard error to `messages`."""
    match dataset.output_format:
        case "table":
            return render_table(dataset)
        case "steps":
            return render_steps(dataset)
        case "tree":
            return render_tree(dataset)
        case "mermaid":
            return render_mermaid(dataset, messages)
        case "predictions":
            return render_predictions(dataset, messages)
    return [format_best_feature(dataset)]


def format_threshold(split_type: SplitType, threshold: Any) -> str:
    """Return the t of `<= t` without trailing zeros, or the v of `= v`."""
    if split_type == "category":
        return str(threshold)
    return f"{MIDPOINT_CONTEXT.normalize(convert_to_decimal(threshold)):f}"


def format_condition(split_scores: SplitScores, branch: Value) -> str:
    """Return the condition that leads to `branch`, such as `= Sunny` or `<= 77.5`."""
    if not split_scores.is_binary or isinstance(branch, str):
        return f"= {branch!s}"
    left, right = ("=", "!=") if split_scores.split_type == "category" else ("<=", ">")
    threshold = format_threshold(split_scores.split_type, split_scores.threshold)
    return f"{left if branch == LEFT else right} {threshold}"


def format_label_counts(counts: ValueCounts, max_count: int | None = None) -> str:
    """Return up to `max_count` labels with their `counts`, such as `no (5), yes (9)`."""
    items = [f"{label!s} ({counts[label]})" for label in sorted(counts, key=get_sort_key)]
    return format_list(items, max_count)


def format_dataset_size(dataset: Dataset, max_label_count: int | None = None) -> str:
    """Return the numbers of rows, features and labels of `dataset`, on one line."""
    label = dataset.label
    return (
        f"{format_count(len(label.values), 'row')},"
        f" {format_count(len(dataset.features), 'feature')},"
        f" {label.name if any(dataset.table.header) else 'labels'}:"
        f" {format_label_counts(dataset.label_counts, max_label_count)}"
    )


def format_summary_line(dataset: Dataset) -> str:
    """Return the line that lets the user verify how a table was parsed."""
    line = f"read {format_dataset_size(dataset, MAX_LISTED_ITEMS)}"
    for split_type, heading in ("threshold", "by threshold"), ("multiway", "by value"):
        names = [
            feature.name
            for feature in dataset.features
            # With fewer than 3 numbers, both split types partition the rows alike.
            if feature.is_numeric and feature.number_count >= 3
            if dataset.split_types[feature.index] == split_type
        ]
        if names and not dataset.options.branch_mode:
            line += f"; {heading}: {format_list(names)}"
    return line


def format_best_feature(dataset: Dataset) -> str:
    """Return the template of --format or --show, filled in with the fields of the best feature."""
    template = dataset.options.template
    if template is None:
        templates = {"index": "{index}", "gain": "{index} {gain}"}
        template = templates.get(dataset.output_format, "{index} {" + dataset.criterion + "}")
    feature_scores = score_features(dataset)
    best_index = select_best_feature(feature_scores, dataset.criterion)
    best = feature_scores[best_index]
    fields = [field for field in SCORE_FIELDS if field in template]  # the others would cost time
    return template.format(
        index=best_index,
        name=dataset.column_names[best_index],
        threshold=format_threshold(best.split_type, best.threshold) if best.is_binary else "",
        **{field: rounded(getattr(best, field), dataset.digits) for field in fields},
    )


def annotate_best(
    feature_scores: Mapping[int, SplitScores], criterion: Criterion
) -> dict[int, str]:
    """Return `best` for the best feature, and `tie` for each that ties with it, by index."""
    best_index = select_best_feature(feature_scores, criterion)
    best_rank = feature_scores[best_index].compute_rank_key(criterion)
    return {
        index: "best" if index == best_index else "tie"
        for index, split_scores in feature_scores.items()
        if split_scores.compute_rank_key(criterion) == best_rank
    }


def render_table(dataset: Dataset) -> Iterator[str]:
    """Yield the scores of every feature on all the rows, with a bar that is scaled to the best."""
    feature_scores, digits = score_features(dataset), dataset.digits
    annotations = annotate_best(feature_scores, dataset.criterion)
    ranks = [each.compute_rank_key(dataset.criterion) for each in feature_scores.values()]
    best_rank = max(*ranks, 1)
    rows = [["index", "name", "values", *SCORE_HEADINGS.values(), ""]]
    for feature, split_scores, rank in zip(dataset.features, feature_scores.values(), ranks):
        name = feature.name
        if split_scores.is_binary:
            name += " " + format_condition(split_scores, LEFT)
        numbers = [rounded(getattr(split_scores, field), digits) for field in SCORE_HEADINGS]
        bar = "#" * int(MAX_BAR_LENGTH * rank / best_rank + 0.5)
        bar = f"{bar} {annotations.get(feature.index, '')}".strip()
        rows.append([str(feature.index), name, str(len(feature.distinct_values)), *numbers, bar])
    counts = dataset.label_counts
    yield format_dataset_size(dataset)
    yield f"H(D) = {rounded(entropy(counts), digits)}   Gini(D) = {rounded(gini(counts), digits)}"
    yield ""
    index_width, name_width, *widths, _ = (max(map(get_display_width, each)) for each in zip(*rows))
    for index, name, *numbers, bar in rows:
        name += " " * (name_width - get_display_width(name))
        cells = [index.rjust(index_width), name, *map(str.rjust, numbers, widths), bar]
        yield "  ".join(cells).rstrip()


def get_display_width(text: str) -> int:
    """Return the number of terminal columns that `text` fills. A Chinese character fills 2."""
    return sum(
        2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        for character in text
        if not unicodedata.combining(character)
    )


def iter_tree_nodes(dataset: Dataset) -> Iterator[tuple[Node, TreePath, dict[int, SplitScores]]]:
    """Grow the tree, and yield each node in preorder with its path and any features' scores.

    No visited node is kept, so a tree as deep as it has rows needs only linear memory.
    """
    path: TreePath = []
    pending_nodes = [(create_dataset_root(dataset), ("", ""))]
    while pending_nodes:
        node, edge = pending_nodes.pop()
        feature_scores = node.add_children(dataset.criterion, dataset.options.max_depth)
        for branch, child in reversed(node.children.items()):
            name = dataset.column_names[node.feature]
            pending_nodes.append((child, (name, format_condition(node.split, branch))))
        path[node.depth :] = [edge]
        yield node, path[1:], feature_scores  # the root has no edge


@lru_cache(maxsize=1000)  # small nodes often have the same counts
def format_impurity(counts: ValueCounts, digits: int) -> str:
    """Return the entropy and the Gini index of the label `counts`, a frozendict."""
    return f"H = {rounded(entropy(counts), digits)}, Gini = {rounded(gini(counts), digits)}"


def format_rows_summary(rows: Sequence[Row], digits: int) -> str:
    """Return the label counts, the entropy and the Gini index of `rows`."""
    counts = frozendict(Counter([row[-1] for row in rows]))
    return f"{format_label_counts(counts)}; {format_impurity(counts, digits)}"


def render_steps(dataset: Dataset) -> Iterator[str]:
    """Yield the calculation for the root, and for each other node that splits."""
    digits = dataset.digits
    for node, path, feature_scores in iter_tree_nodes(dataset):
        if path and not node.children:
            continue
        if path:
            yield ""
        heading = ", ".join(map(" ".join, path)) or "All rows"
        yield f"{heading}: {format_rows_summary(node.rows, digits)}"
        feature_scores = feature_scores or node.score_features(dataset.criterion)  # a leaf as root
        annotations = annotate_best(feature_scores, dataset.criterion)
        for index, split_scores in feature_scores.items():
            items = [
                f"{heading} = {rounded(getattr(split_scores, field), digits)}"
                for field, heading in SCORE_HEADINGS.items()
            ]
            if index in annotations:
                items.append(annotations[index])
            yield f"  {dataset.column_names[index]}: {', '.join(items)}"
            for branch, rows in node.partition_rows(index, split_scores).items():
                condition = format_condition(split_scores, branch)
                yield f"    {condition}: {format_rows_summary(rows, digits)}"
            if split_scores.is_binary:
                yield from render_split_candidates(dataset, node, index)


def render_split_candidates(dataset: Dataset, node: Node, feature_index: int) -> Iterator[str]:
    """Yield a line with the score of each two-way split of a feature, unless there are too many."""
    column, labels = zip(*map(itemgetter(feature_index, -1), node.rows))
    split_type, candidate_count = node.split_types[feature_index], len(set(column))
    if split_type == "threshold":  # one for each gap between the numbers
        candidate_count -= len(select_strings(set(column))) + 1
    if candidate_count <= MAX_LISTED_CANDIDATES:
        criterion: Criterion = "gini" if dataset.criterion == "gini" else "gain"
        items = [
            f"{rounded(score, dataset.digits)} at {format_threshold(split_type, threshold)}"
            for threshold, score in score_split_candidates(column, labels, split_type, criterion)
        ]
        yield f"    {criterion} by cut: {', '.join(items)}"


def render_tree(dataset: Dataset) -> Iterator[str]:
    """Yield a line for each branch. A leaf is `yes (7)`, or `yes (7/2)` if 2 are misclassified."""
    for node, path, _ in iter_tree_nodes(dataset):
        parts = ["|  " * (len(path) - 1) + " ".join(path[-1])] if path else []
        if not node.children:
            error_count = len(node.rows) - node.counts[node.label]
            size = f"{len(node.rows)}/{error_count}" if error_count else len(node.rows)
            parts.append(f"{node.label!s} ({size})")
        if parts:
            yield ": ".join(parts)


def escape_mermaid_text(value: Value) -> str:
    """Return `value` with an entity code for each character that Mermaid could interpret."""
    return re.sub(MERMAID_MARKUP_PATTERN, lambda match: f"#{ord(match[0])};", str(value))


def render_mermaid(dataset: Dataset, messages: list[str]) -> list[str]:
    """Return the tree as a Mermaid graph, with a line for each node and the edge into it."""
    lines = ["graph TD"]
    ids_by_depth = {}
    for node_id, (node, path, _) in enumerate(iter_tree_nodes(dataset)):
        ids_by_depth[node.depth], edge = node_id, ""
        if path:
            _, condition = path[-1]
            condition = escape_mermaid_text(condition.removeprefix("= "))
            edge = f'n{ids_by_depth[node.depth - 1]} -->|"{condition}"| '
        labels = sorted(node.counts, key=get_sort_key)
        items = [
            f"entropy = {rounded(entropy(node.counts), dataset.digits)}",
            f"rows = {len(node.rows)}",
            ", ".join(f"{escape_mermaid_text(label)}: {node.counts[label]}" for label in labels),
            f"label = {escape_mermaid_text(node.label)}",
        ]
        if node.children:
            items.insert(0, escape_mermaid_text(dataset.column_names[node.feature]))
        lines.append(f'    {edge}n{node_id}["{"<br>".join(items)}"]')
    edge_count, character_count = node_id, sum(len(line) + 1 for line in lines)
    if edge_count > MERMAID_MAX_EDGES or character_count > MERMAID_MAX_CHARACTERS:
        messages.append(
            f"warning: the graph has {edge_count:,} edges and {character_count:,} characters, and"
            f" Mermaid 11 allows {MERMAID_MAX_EDGES} and {MERMAID_MAX_CHARACTERS:,}; use --depth"
        )
    return lines


def render_predictions(dataset: Dataset, messages: list[str]) -> Iterable[str]:
    """Return the label of each query. If one has a known label, append the accuracy."""
    if dataset.queries is None:
        raise InputError(
            "--show predictions found no query rows; write ? as their label in a table,"
            " add q and q rows after counted rows, or use --predict FILE"
        )
    predictions = predict_queries(dataset, dataset.queries)
    labels = dataset.queries.columns[dataset.label.index]
    outcomes = [label == each for label, each in zip(labels, predictions) if label != MISSING_VALUE]
    if (set(labels) - {MISSING_VALUE}).intersection(dataset.label.distinct_values):
        share = rounded(sum(outcomes) / len(outcomes), DEFAULT_DIGITS)
        messages.append(f"accuracy: {sum(outcomes)} of {len(outcomes)} ({share})")
    return map(str, predictions)


# ==== 8. Submission generator ====

MINIMAL_SUBMISSION_TEMPLATE: Final = """\
# Generated by solve.py --submission minimal.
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
    library_source = "".join(sections[:1] if is_minimal else sections[:2])
    library = ast.parse(library_source, optimize=0)  # or python -OO would remove the docstrings
    for node in ast.walk(library):
        remove_annotations(node)
    source_lines = library_source.splitlines()
    # Print each one-line constant as written: unparse doubles backslashes, and drops comments.
    for statement in library.body:
        if isinstance(statement, ast.Assign):
            statement.value = ast.Name(source_lines[statement.lineno - 1].partition(" = ")[2])
    statements = ast.parse(header).body
    if not is_minimal:  # the user's code may rebind a builtin, as in `max = 0`
        statements.append(ast.ImportFrom("builtins", list(map(ast.alias, dir(builtins))), level=0))
    code = "\n".join([*render_imports(statements, library), "", ast.unparse(library)])
    code = re.sub(r"(?m)^( .*\n)(?=\w)", r"\1\n", code)  # a blank line after each indented block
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
TEMPLATE_FIELDS: Final = ("index", "name", *SCORE_FIELDS, "threshold")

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


def build_argument_parser() -> argparse.ArgumentParser:
    """Return the parser for the command line. Each `dest` is a field of Options."""
    parser = argparse.ArgumentParser(
        usage="%(prog)s [FILE] [options]",
        description=PROGRAM_DESCRIPTION,
        epilog=PROGRAM_EXAMPLES,
        formatter_class=argparse.RawTextHelpFormatter,
        argument_default=argparse.SUPPRESS,  # Options has the defaults
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument(
        "--submission",
        nargs="?",
        choices=("full", "minimal"),
        const="full",
        help="full: print the library as a judge's program (default)\n"
        "minimal: print only the solver of the judge problems",
    )

    group = parser.add_argument_group("input")
    group.add_argument("input_path", nargs="?", metavar="FILE", help="default: standard input")
    group.add_argument("--encoding", metavar="NAME", help="such as gbk or cp1252; default: utf-8")
    group.add_argument(
        "--header",
        choices=("yes", "no"),
        help="whether the first row names the columns;\ndefault: detected, or no for an array",
    )
    add_column = partial(group.add_argument, metavar="COLUMN")
    add_column("--label", dest="label_column", help="the label's name or index; default: the last")
    add_columns = partial(add_column, action="append")
    add_columns("--ignore", dest="ignored_columns", help="exclude a feature; repeatable")
    add_columns("--keep", dest="kept_columns", help="score a column that is like an ID; repeatable")

    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--by",
        dest="criterion",
        choices=CRITERIA,
        help="gain: highest information gain (default)\n"
        "ratio: highest gain ratio (default for an array)\n"
        "gini: lowest weighted Gini index",
    )
    group.add_argument(
        "--branches",
        dest="branch_mode",
        choices=BRANCH_MODES,
        help="values: a branch for each value\n"
        "thresholds: numbers split in two, at a threshold\n"
        "binary: every feature splits in two\n"
        "default: thresholds for a table's continuous\ncolumns, and values for all others",
    )
    group.add_argument(
        "--depth", dest="max_depth", type=int, metavar="N", help="the tree's maximum depth"
    )

    group = parser.add_argument_group("output")
    exclusive_group = group.add_mutually_exclusive_group()
    exclusive_group.add_argument(
        "--show",
        dest="output_format",
        choices=("index", "gain", "table", "steps", "tree", "mermaid", "predictions"),
        help="index: the best feature (default for an array)\n"
        "gain: its index and its information gain\n"
        "table: the scores of every feature\n"
        "steps: the calculation at each node of the tree\n"
        "tree: the decision tree, as text\n"
        "mermaid: the decision tree, as a Mermaid graph\n"
        "predictions: a label for each query row\n"
        "default: the index and its score under --by",
    )
    exclusive_group.add_argument(
        "--format",
        dest="template",
        help="a line about the best feature, with the fields\n"
        "{index} {name} {entropy} {conditional} {gain}\n"
        "{split} {ratio} {gini} {gini_gain} {threshold}",
    )
    exclusive_group.add_argument(
        "--predict", dest="query_path", metavar="FILE", help="a label for each row of a second file"
    )
    group.add_argument(
        "--digits",
        type=int,
        choices=range(RELIABLE_FLOAT_DIGITS + 1),
        metavar="N",
        help=f"decimals, from 0 to {RELIABLE_FLOAT_DIGITS}; default: {DEFAULT_DIGITS},\n"
        f"or {DEFAULT_DETAIL_DIGITS} for table, steps and mermaid",
    )
    return parser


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
    warnings: list[str] = []
    table = parse_input(read_input(options.input_path, options.encoding), options, warnings)
    dataset = Dataset(table, options, warnings)
    if options.query_path is not None:
        query_data = read_input(options.query_path, options.encoding)
        dataset.queries = load_query_file(query_data, dataset, warnings)
    messages = [f"warning: {warning}" for warning in (*warnings, *iter_data_warnings(dataset))]
    if dataset.is_table and dataset.output_format != "table":
        messages.insert(0, format_summary_line(dataset))
    try:
        lines = list(render_output(dataset, messages))
    except MidpointError as error:
        feature = next(each for each in dataset.features if error.low in each.distinct_values)
        raise InputError(f"column {feature.name}: {error}") from None
    write_stderr(messages)
    write_lines(sys.stdout, lines)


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
