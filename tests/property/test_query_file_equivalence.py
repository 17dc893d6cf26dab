"""--predict FILE prints the same labels as appending the file's rows as queries."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.runners import get_stdout
from support.serializers import format_rows
from support.strategies import criteria, generate_rows


@pytest.mark.parametrize("has_header", [False, True])
@pytest.mark.parametrize("has_labels", [False, True])
@given(rows=generate_rows(min_rows=2), by=criteria, data=st.data())
def test_predict_equals_appended_queries(tmp_path_factory, has_header, has_labels, rows, by, data):
    header = [f"c{index}" for index in range(len(rows[0]))]
    cells = [st.sampled_from([*column, 3.5, 12, "new"]) for column in zip(*rows)]
    queries = data.draw(st.lists(st.tuples(*cells), min_size=1, max_size=4))
    appended_rows = [header, *rows, *([*query[:-1], "?"] for query in queries)]
    expected = get_stdout(format_rows(appended_rows, ","), show="predictions", by=by, header="yes")

    indices = range(len(header) if has_labels else len(header) - 1)
    if has_header:
        indices, queries = data.draw(st.permutations(indices)), [header, *queries]
    path = tmp_path_factory.getbasetemp() / "queries.csv"
    path.write_text(format_rows([[query[index] for index in indices] for query in queries], ","))
    assert (
        get_stdout(format_rows([header, *rows], ","), predict=path, by=by, header="yes") == expected
    )
