"""Rows with given statistics."""

from support.serializers import format_array, format_counted_rows


def build_rows_from_contingency_tables(*tables):
    """Return rows with a feature for each table, which has a row per value, a column per label."""
    rows = []
    for label in range(len(tables[0][0])):
        columns = [
            [value for value, counts in enumerate(table) for _ in range(counts[label])]
            for table in tables
        ]
        rows += [[*values, label] for values in zip(*columns, strict=True)]
    return rows


def format_counted_tables(*tables):
    return format_counted_rows(build_rows_from_contingency_tables(*tables))


def format_array_tables(*tables):
    return format_array(build_rows_from_contingency_tables(*tables))


# Judge input on which floats, or a tolerance, give a wrong output.
EXACT_JUDGE_CASES = {
    "tied gains": (format_counted_tables([[3, 0], [4, 3]], [[1, 2], [6, 1]]), "0 0.19"),
    "tied gains swapped": (format_counted_tables([[1, 2], [6, 1]], [[3, 0], [4, 3]]), "0 0.19"),
    "tied ratios": (format_array_tables([[3, 0], [4, 3]], [[1, 2], [6, 1]]), "0"),
    "tied ratios swapped": (format_array_tables([[1, 2], [6, 1]], [[3, 0], [4, 3]]), "0"),
    "gains 9.2e-17 apart": (
        format_counted_tables([[2544, 227], [2464, 4764]], [[3804, 1122], [1204, 3869]]),
        "1 0.22",
    ),
    "ratios 5.0e-11 apart": (
        format_array_tables([[101, 276], [500, 211]], [[92, 264], [509, 223]]),
        "1",
    ),
    "gain of 0.125": (format_counted_tables([[1, 0], [7, 7], [0, 1]]), "0 0.13"),
    "gain of 0.075": (format_counted_tables([[3, 0], [37, 37], [0, 3]]), "0 0.08"),
    "gain 9.4e-13 below 0.075": (format_counted_tables([[288, 83], [147, 168]]), "0 0.07"),
}
