"""Hypothesis strategies for rows and for corrupted input."""

from hypothesis import strategies as st

import solve

criteria = st.sampled_from(solve.CRITERIA)
depths = st.sampled_from([None, None, 0, 1, 2])

# Columns draw from few values, so that many choices are ties.
NUMERIC_DOMAINS = [[0, 1], [0, 1, 2, 3], [-20, 5, 10, 35], [10, 20, 30, "?"], range(40), [7]]
FEATURE_DOMAINS = [*NUMERIC_DOMAINS, ["a", "b", "c"], [1, "a", "b"]]
LABEL_DOMAINS = [[0, 1], [9, 10, "z"], range(8)]
SYNTAX_BYTES = b"[]()'\",;|#\\\t\r\n .-e`:0"


@st.composite
def generate_rows(draw, feature_domains=FEATURE_DOMAINS, label_domains=LABEL_DOMAINS, min_rows=1):
    """Draw rows of 1 to 5 features, some of which may be copies, and a label."""
    row_count = draw(st.integers(min_rows, 24))

    def draw_column(domains):
        values = st.sampled_from(draw(st.sampled_from(domains)))
        return draw(st.lists(values, min_size=row_count, max_size=row_count))

    columns = [draw_column(feature_domains) for _ in range(draw(st.integers(1, 4)))]
    columns += draw(st.lists(st.sampled_from(columns), max_size=1))
    return [list(row) for row in zip(*columns, draw_column(label_domains))]


@st.composite
def mutate_bytes(draw, text):
    """Draw `text` as bytes, with a few of them deleted, duplicated, swapped or inserted."""
    data = bytearray(text.encode())
    for _ in range(draw(st.integers(1, 3))):
        index = draw(st.integers(0, len(data)))
        first, second = data[index : index + 1], data[index + 1 : index + 2]
        inserted = bytes([draw(st.sampled_from(SYNTAX_BYTES))])
        mutations = [second, first + first + second, second + first, inserted + first + second]
        data[index : index + 2] = draw(st.sampled_from(mutations))
    return bytes(data)
