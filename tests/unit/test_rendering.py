"""The summary line, the table, the steps, the tree and Mermaid."""

import json
import re

import pytest
from support.datasets import build_rows_from_contingency_tables
from support.runners import PLAY_TENNIS_CSV, get_stdout, get_stdout_and_warnings, run_in_process
from support.serializers import format_array, format_counted_rows, format_rows

PLAY_TENNIS_TABLE = """\
14 rows, 4 features, Play: No (5), Yes (9)
H(D) = 0.9403   Gini(D) = 0.4592

index  name         values  H(D|A)    gain   split   ratio    gini
    0  Outlook           3  0.6935  0.2467  1.5774  0.1564  0.3429  ########## best
    1  Temperature       3  0.9111  0.0292  1.5567  0.0188  0.4405  #
    2  Humidity          2  0.7885  0.1518  1.0000  0.1518  0.3673  ######
    3  Wind              2  0.8922  0.0481  0.9852  0.0488  0.4286  ##
"""


def unescape_mermaid_text(text):
    return re.sub(r"#(\d+);", lambda code: chr(int(code[1])), text)


def test_table_matches_play_tennis():
    assert run_in_process(PLAY_TENNIS_CSV, show="table") == (0, PLAY_TENNIS_TABLE, "")


def test_table_gives_chinese_character_two_columns():
    chinese = get_stdout(PLAY_TENNIS_CSV.replace("Wind", "风力"), show="table")
    assert chinese.replace("风力", "Wind") + "\n" == PLAY_TENNIS_TABLE
    widest = get_stdout(PLAY_TENNIS_CSV.replace("Wind", "风" * 9), show="table").replace("风", "ww")
    assert widest == get_stdout(PLAY_TENNIS_CSV.replace("Wind", "w" * 18), show="table")


def test_table_gives_combining_accent_no_column():
    accented = get_stdout(PLAY_TENNIS_CSV.replace("Wind", "Wind\u0301"), show="table")
    assert "\u0301" in accented and accented.replace("\u0301", "") + "\n" == PLAY_TENNIS_TABLE


@pytest.mark.parametrize("by", ["gain", "gini"])
def test_bar_length_rounds_half_up(by):
    rows = build_rows_from_contingency_tables([[4, 0], [8, 8], [0, 4]], [[1, 0], [11, 11], [0, 1]])
    assert get_stdout(format_array(rows), show="table", by=by).endswith("  ###")


def test_table_annotates_ties_without_gain():
    assert re.findall("#|best|tie", get_stdout("[[0,0,1],[1,1,1]]", show="table")) == [
        "best",
        "tie",
    ]


def test_table_shows_condition_after_name():
    lines = get_stdout(
        "mm,kind,y\n10,a,n\n15,a,n\n20,b,y\n", show="table", branches="binary"
    ).split("\n")
    assert lines[4].split()[:5] == ["0", "mm", "<=", "17.5", "3"]
    assert lines[5].split()[:5] == ["1", "kind", "=", "a", "2"]


def test_table_names_label_without_header():
    assert get_stdout("[[0,1]]", show="table").startswith("1 row, 1 feature, labels: 1 (1)\n")


def test_constant_feature_does_not_tie_by_ratio():
    assert "tie" not in get_stdout("[[7,0,0],[7,0,1],[7,1,0],[7,1,1]]", show="table")


def test_steps_start_with_all_rows():
    status, stdout, stderr = run_in_process(PLAY_TENNIS_CSV, show="steps")
    assert (status, stderr) == (0, "read 14 rows, 4 features, Play: No (5), Yes (9)\n")
    assert stdout.startswith("All rows: No (5), Yes (9); H = 0.9403, Gini = 0.4592\n  Outlook: ")


@pytest.mark.parametrize("show", ["table", "tree", "mermaid"])
def test_output_omits_ignored_feature(show):
    text = get_stdout(PLAY_TENNIS_CSV, show=show, ignore=["0"])
    assert "Outlook" not in text and "Humidity" in text


def test_ignore_keeps_other_indices():
    assert get_stdout(PLAY_TENNIS_CSV, ignore=["0", "0"]) == "2 0.15"


def test_tree_of_one_leaf_has_one_line():
    assert get_stdout("[[0,0,b],[0,1,a],[1,0,a],[1,1,b]]", show="tree") == "a (4/2)"


def test_tree_sorts_numbers_before_strings():
    tree = get_stdout("[[b,0],[10,1],[B,0],[9.50,1],[-1,0],['1',0]]", show="tree")
    assert re.findall("= (.*):", tree) == ["-1", "9.50", "10", "1", "B", "b"]


def test_number_keeps_input_spelling():
    assert get_stdout("2 1\n3 1.0\n4 0.0\n1\n4\n") == "0.0"
    assert get_stdout("4 1\n0 +1\n1 -1\n0 +1\n1 -1\n2\n0\n1\n") == "+1\n-1"
    assert get_stdout(format_array([[1, 0]] * 20_000 + [["1.0", "00"]]), show="tree") == "0 (20001)"
    assert get_stdout("[[1,    0],[1,00]]", show="tree") == "0 (2)"


@pytest.mark.parametrize("show", ["table", "steps", "tree", "mermaid"])
@pytest.mark.parametrize("branches", ["values", "binary"])
def test_every_output_format_keeps_spelling(show, branches):
    text = unescape_mermaid_text(
        get_stdout("[[07,+1],[a,1e1],[b,1e1]]", show=show, branches=branches)
    )
    assert "+1" in text and "1e1" in text
    assert "07" in text or (show, branches) == ("table", "values")


def test_numerals_with_equal_floats_keep_order():
    tree = get_stdout("x,y\n0.10000000000000001,b\n0.1,a\n0.100000000000000000,a\n", show="tree")
    assert tree == "x <= 0.100000000000000005: a (2)\nx > 0.100000000000000005: b (1)"


def test_decimal_comma_keeps_spelling():
    assert get_stdout("a;y\n1;0,50\n2;1,5\n", show="tree") == "a = 1: 0,50 (1)\na = 2: 1,5 (1)"


def test_line_break_in_cell_is_escaped():
    assert (
        get_stdout('"a\nb",y\n"c\nd",0\ne,1\n', show="tree").split("\n")[0] == r"a\nb = c\nd: 0 (1)"
    )


def test_mermaid_nodes_show_statistics():
    graph = get_stdout(
        format_array(build_rows_from_contingency_tables([[5, 0], [1, 4]])), show="mermaid", digits=3
    )
    assert graph.splitlines() == [
        "graph TD",
        '    n0["x0<br>entropy = 0.971<br>rows = 10<br>0: 6, 1: 4<br>label = 0"]',
        '    n0 -->|"0"| n1["entropy = 0.000<br>rows = 5<br>0: 5<br>label = 0"]',
        '    n0 -->|"1"| n2["entropy = 0.722<br>rows = 5<br>0: 1, 1: 4<br>label = 1"]',
    ]


@pytest.mark.parametrize(
    "text", ['a"b', "[x]|y", "#35;", "`c`", "<b>d</b>", "&lt;", "%%{e}%%", "_f_"]
)
def test_mermaid_escapes_markup(text):
    cell = '"' + text.replace('"', '""') + '"'
    source = "2\n" + format_rows([[cell[:-1] + '!"', "y"], [cell, cell], ["z", "z"]], ",")
    graph = get_stdout(source, show="mermaid")
    assert text not in graph.replace("#35;35#59;", "")
    unescaped_graph = unescape_mermaid_text(graph)
    for location in (f'n0["{text}!<br>', f'|"{text}"|', f"label = {text}"):
        assert location in unescaped_graph


@pytest.mark.parametrize("space", [" ", "  ", "\t", "\n"])
def test_mermaid_escapes_direction_command(space):
    graph = get_stdout(json.dumps([[f"direction{space}TB", 0], ["z", 1]]), show="mermaid")
    assert "direction" in graph and not re.search(r"direction\s", graph)


@pytest.mark.parametrize("value", [" ", "  ", " a", "= a", "="])
def test_mermaid_edge_is_never_blank(value):
    edge = re.findall(
        r'\|"(.*)"\|', get_stdout(json.dumps([[value, 0], ["z", 1]]), show="mermaid")
    )[0]
    assert edge.strip() and unescape_mermaid_text(edge) == value


def test_mermaid_edges_start_at_parent():
    edges = re.findall(r"n(\d+) -->.*\| n(\d+)", get_stdout(PLAY_TENNIS_CSV, show="mermaid"))
    assert list(map("".join, edges)) == ["01", "02", "23", "24", "05", "56", "57"]


def test_mermaid_edges_show_conditions():
    graph = get_stdout("mm,y\n10,a\n15,b\nNA,c\n", show="mermaid")
    edges = [unescape_mermaid_text(edge) for edge in re.findall(r'\|"(.*)"\|', graph)]
    assert edges == ["<= 12.5", "> 12.5", "NA"]


@pytest.mark.parametrize(
    "values, length, has_warning", [(500, 1, False), (501, 1, True), (2, 30_000, True)]
)
def test_mermaid_warns_beyond_limits(values, length, has_warning):
    rows = [[f"{value:x>{length}}", value % 2] for value in range(values)]
    _, warnings = get_stdout_and_warnings(format_array(rows), show="mermaid", header="no")
    assert ["Mermaid 11" in warning and "--depth" in warning for warning in warnings] == (
        [True] if has_warning else []
    )


def test_mermaid_size_is_linear_in_rows():
    assert len(get_stdout(format_array([[i, i] for i in range(2000)]), show="mermaid")) < 2000 * 120


def test_summary_line_describes_table():
    assert run_in_process(PLAY_TENNIS_CSV) == (
        0,
        "0 0.25\n",
        "read 14 rows, 4 features, Play: No (5), Yes (9)\n",
    )


@pytest.mark.parametrize("labels, end", [(10, "8 (2), 9 (2)\n"), (11, "8 (2), 9 (2), ...\n")])
def test_summary_line_lists_at_most_10_labels(labels, end):
    text = format_rows([["a", "y"]] + [[0, label] for label in range(labels)] * 2)
    assert run_in_process(text)[2].endswith(end)
    assert "..." not in get_stdout(text, show="table")


@pytest.mark.parametrize("serialize", [format_array, format_counted_rows])
def test_cli_omits_summary_for_judge_input(serialize):
    assert run_in_process(serialize([["a", 0], ["b", 1]]))[2] == ""


@pytest.mark.parametrize("show", ["table", "steps", "tree", "mermaid", "predictions"])
def test_control_characters_never_reach_output(show):
    text = "k\x07,y\x9b\nu\x7f,no\x08\nv\u202e,q\x1b[2J\nw\x1b,?\n"
    status, stdout, stderr = run_in_process(text, show=show)
    assert status == 0 and (stdout + stderr).replace("\n", "").isprintable()
    assert r"no\x08" in unescape_mermaid_text(stdout)


@pytest.mark.parametrize("text", ["[[0,1]]\x1b[2J", "[['\x1b' 1,1]]", "[['\x1b\\xZZ',1]]"])
def test_control_characters_never_reach_errors(text):
    status, _, stderr = run_in_process(text)
    assert status == 2 and r"\x1b" in stderr and "\x1b" not in stderr


def test_summary_line_lists_numeric_features_by_split_type():
    rows = [
        [number % 3, 300 + number % 4, 10 + number % 2, "ab"[number % 2]] for number in range(8)
    ]
    text = format_rows([["children", "region", "plan", "y"], *rows], ",")
    summary = "read 8 rows, 3 features, y: a (4), b (4)"
    assert run_in_process(text).stderr == f"{summary}; by threshold: region; by value: children\n"
    assert run_in_process(text, branches="thresholds").stderr == f"{summary}\n"


def test_summary_line_lists_at_most_10_features():
    text = format_rows([[value] * 11 + ["a"] for value in (0.5, 1.5, 2.5)])
    assert run_in_process(text).stderr.endswith("x8, x9, ...\n")
