"""The programs that --submission prints, as a judge runs them.

SUBMISSION_PYTHONS may list more interpreters, separated as in PATH. CI adds those of judges.
"""

import ast
import builtins
import json
import os
import sys
from random import Random

import pytest
from support.datasets import EXACT_JUDGE_CASES
from support.runners import (
    COMMAND,
    PROJECT_ROOT,
    SAMPLES_DIRECTORY,
    get_stdout,
    get_submission_source,
    parametrize_by_id,
    replace_last_line,
    run_cli,
    transpose_columns,
)
from support.serializers import format_array, format_counted_rows

import solve

PYTHONS = [sys.executable, *filter(None, os.getenv("SUBMISSION_PYTHONS", "").split(os.pathsep))]
SOURCE = (PROJECT_ROOT / "solve.py").read_text("utf-8")

for_each_variant = pytest.mark.parametrize("variant", ["minimal", "full"])

BATCH_CODE = "import json\nfor text in json.loads(input()): print(solve_judge_input(text))"

STUMP_CODE = """
import json

problem = json.loads(input())
tree = grow(problem["train"], by="gini", branches="thresholds", depth=1)
print([predict(tree, row) for row in problem["test"]])
"""

BINARIZED_ID3_CODE = """
n, m = map(int, input().split())
thresholds = list(map(float, input().split()))

def read_row():
    row = list(map(float, input().split()))
    return [int(value >= threshold) for value, threshold in zip(row, thresholds)] + row[m:]

tree = grow([read_row() for _ in range(n)])
for _ in range(int(input())):
    print(int(predict(tree, read_row())))
"""

SINGLE_GAIN_CODE = """
import json

features, labels, index = (json.loads(input()) for _ in range(3))
print(rounded(scores([row[index] for row in features], labels).gain, 6))
"""

OTHER_PROBLEMS = {
    "depth-1 Gini tree": (
        STUMP_CODE,
        '{"train": [[1, 0.3, 0], [2, 0.35, 0], [1, 0.45, 1], [2, 0.9, 1], [1, 1.2, 0]],'
        ' "test": [[9, 0.4], [0, 0.41], [1, 1.2]]}',
        "[0, 1, 1]\n",
    ),
    "ID3 on binarized values": (
        BINARIZED_ID3_CODE,
        "4 2\n5 0.5\n1 0.1 0\n5 0.2 0\n2 0.5 0\n7 0.9 1\n3\n5 0.5\n4.9 0.8\n9 0\n",
        "1\n0\n0\n",
    ),
    "one feature's gain": (
        SINGLE_GAIN_CODE,
        "[[0,0],[1,0],[0,1],[1,1]]\n[1,1,1,0]\n1\n",
        "0.311278\n",
    ),
}


@pytest.fixture(params=PYTHONS)
def run_program(request, tmp_path):
    """Return a function that runs source code in one interpreter, with warnings as errors."""

    def run_source(source, input_text="", env=None):
        (tmp_path / "main.py").write_text(source)
        command = [request.param, "-W", "error", tmp_path / "main.py"]
        return run_cli(input_text, command=command, env=env)

    return run_source


@for_each_variant
@pytest.mark.parametrize("name", ["gain_ratio", "gain_1", "gain_2"])
def test_submission_answers_sample(run_program, variant, name):
    input_text = (SAMPLES_DIRECTORY / f"{name}.in").read_text()
    expected = (SAMPLES_DIRECTORY / f"{name}.out").read_text()
    assert run_program(get_submission_source(variant), input_text) == (0, expected, "")


@for_each_variant
@pytest.mark.parametrize(
    "input_text, expected",
    [
        ("\ufeff3\n晴 热 否\n晴 冷 是\n雨 冷 是\n", "1 0.92\n"),
        ("\ufeff[[晴, '热', 否], [晴, '冷', 是], [雨, '冷', 是]]", "1\n"),
    ],
    ids=["counted rows", "array"],
)
def test_submission_reads_bom_and_chinese_in_c_locale(run_program, variant, input_text, expected):
    assert run_program(get_submission_source(variant), input_text, env={}) == (0, expected, "")


@pytest.mark.parametrize("env", [{}, {"LC_ALL": "C.UTF-8"}], ids=["C", "UTF-8"])
def test_submission_raises_value_error_for_invalid_chinese_input(run_program, env):
    user_code = """
word = input()
for length in range(1, 50):
    text = word * length
    for call in (
        lambda: solve_judge_input(text),
        lambda: solve_judge_input("[[" + text),
        lambda: solve_judge_input("1\\n" + text),
        lambda: solve_judge_input("9\\n" + text),
        lambda: grow([[0, 1]], by=text),
    ):
        try:
            print(call())
        except ValueError:
            print("ValueError")
"""
    result = run_program(replace_last_line(user_code), "晴é", env=env)
    assert result == (0, "ValueError\n" * 49 * 5, "")


@for_each_variant
def test_submission_is_exact(run_program, variant):
    texts, expected_lines = zip(*EXACT_JUDGE_CASES.values())
    source = replace_last_line(BATCH_CODE, variant)
    assert run_program(source, json.dumps(texts)) == (0, "\n".join([*expected_lines, ""]), "")


@for_each_variant
def test_submission_matches_command_line_on_random_input(run_program, variant):
    # Hypothesis would start a process per example. One process takes all these inputs.
    rng = Random(0)
    domains = [[0, 1], [0, 1, 2], [7], range(-9, 40), ["1", "1.0", "0.5", "0.50"], ["'a'", "'b'"]]
    texts = []
    for serialize in [format_array, format_counted_rows] * 100:
        row_count, column_count = rng.choice([1, 2, 3, 5, 8, 13, 150]), rng.randint(2, 6)
        columns = [rng.choices(rng.choice(domains), k=row_count) for _ in range(column_count)]
        texts.append(serialize(transpose_columns(columns)))
    expected = "".join(get_stdout(text) + "\n" for text in texts)
    source = replace_last_line(BATCH_CODE, variant)
    assert run_program(source, json.dumps(texts)) == (0, expected, "")


def test_submission_matches_imported_library(run_program):
    user_code = """
rows = [[n * 7 % 11 / 4, "abc"[n % 3], n % 5 or "?", n * n % 7 % 3] for n in range(40)]
for by in ("gain", "ratio", "gini"):
    for branches in ("values", "thresholds", "binary"):
        tree = grow(rows, by=by, branches=branches, depth=4, zero_gain=True)
        print(tree, predict(tree=tree, row=rows[0]))
        print(best_split(rows=rows, by=by, branches=branches))
print(scores(column="aab", labels="xyy"), entropy(labels="aab"), gini(labels={"a": 3, "b": 1}))
print(score_thresholds(column=[1, 2, "?", 4], labels="abab", by="ratio"))
try:
    rounded(score=None, digits=2)
except ValueError as error:
    print(error)
"""
    command = [sys.executable, "-c", "from solve import *" + user_code]
    expected = run_cli("", command=command, cwd=PROJECT_ROOT).stdout
    assert run_program(replace_last_line(user_code)) == (0, expected, "")


@parametrize_by_id("user_code, input_text, expected", OTHER_PROBLEMS)
def test_submission_adapts_to_other_problem(run_program, user_code, input_text, expected):
    assert run_program(replace_last_line(user_code), input_text) == (0, expected, "")


def test_submission_ignores_user_globals(run_program):
    names = {*dir(builtins), *vars(solve)} - {"print", "best_split", "True", "False", "None"}
    assignments = "".join(f"{name} = 0\n" for name in sorted(names) if name[0].isalpha())
    user_code = assignments + "print(best_split([[0, 0], [1, 1]], 'gini', 'binary')[1].entropy)"
    source = "from math import *\n" + assignments + replace_last_line(user_code)
    assert run_program(source) == (0, "1.0\n", "")


def test_submission_defines_only_public_globals(run_program):
    user_code = "print(*sorted(name for name in globals() if not name.startswith('__')))"
    assert run_program(replace_last_line(user_code)).stdout.split() == sorted(solve.__all__)


@pytest.mark.parametrize("variant, max_bytes", [("minimal", 6000), ("full", 50_000)])
def test_submission_is_ascii_and_within_size_limit(variant, max_bytes):
    source = get_submission_source(variant)
    assert source.isascii() and len(source.replace("\n", "\r\n")) <= max_bytes


def test_minimal_submission_is_short_and_unwrapped():
    lines = get_submission_source("minimal").splitlines()
    assert len(lines) <= 130 and "def solve_judge_input(text):" in lines


@for_each_variant
def test_submission_keeps_names_and_docstrings(variant):
    def collect_docstrings(source):
        return {
            (node.name, ast.get_docstring(node))
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name != "_create_library"
        }

    docstrings = collect_docstrings(get_submission_source(variant))
    assert dict(docstrings)["compute_gain"] and docstrings <= collect_docstrings(SOURCE)


@for_each_variant
def test_submission_is_unchanged_by_optimization_flag(variant):
    result = run_cli("", "--submission", variant, command=[COMMAND[0], "-OO", COMMAND[1]])
    assert result.stdout == get_submission_source(variant)


def test_submission_defaults_to_full():
    assert run_cli("", "--submission").stdout == get_submission_source("full")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--submission", "--by", "gini"],
        ["--submission", "minimal", "--encoding", "utf-8"],
        ["--submission", "data.csv"],
        ["-", "--submission"],
    ],
)
def test_submission_rejects_other_arguments(arguments):
    status, stdout, stderr = run_cli("", *arguments)
    assert (status, stdout) == (2, "") and "--submission" in stderr.splitlines()[-1]


def test_submission_ignores_last_result_of_repl():
    code = "import builtins, solve; builtins._ = 1; solve.main(['--submission'])"
    result = run_cli("", command=[sys.executable, "-c", code], cwd=PROJECT_ROOT)
    assert result.stdout == get_submission_source()


def test_submission_reads_source_with_bom_and_crlf(tmp_path):
    (tmp_path / "copy.py").write_text(SOURCE, "utf-8-sig", newline="\r\n")
    result = run_cli("", "--submission", command=[COMMAND[0], tmp_path / "copy.py"])
    assert result.stdout == get_submission_source()


@pytest.mark.parametrize("script", ["-", "/dev/stdin"] if os.name == "posix" else ["-"])
def test_submission_from_piped_source_gives_one_error(script):
    status, stdout, stderr = run_cli(SOURCE, "--submission", command=[COMMAND[0], script])
    assert (status, stdout, len(stderr.splitlines())) == (2, "", 1) and "source" in stderr
