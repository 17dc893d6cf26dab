"""Rows with given statistics."""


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
