"""Time solve.py against other programs, as whole processes, on seeded inputs.

    cd tests && python3 -m benchmarks.run_benchmarks --cpp ./published --previous old_solve.py

Every baseline is optional. The C++ and Python baselines read a nested array and print the index
with the best gain ratio. The pandas, polars and scikit-learn baselines read a CSV and print the
index with the best gain. Use a virtual environment with no packages, because they slow the start
of Python. Needs GNU time.
"""

import argparse
import random
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from support.serializers import (
    format_array,
    format_counted_rows,
    format_rows,
    format_rows_with_queries,
)

SOLVE_PATH = Path(__file__).resolve().parents[2] / "solve.py"
FLOAT_ID3_COMMAND = [sys.executable, str(Path(__file__).with_name("float_id3.py"))]
MIN_ROUND_COUNT = 5
MIN_DURATION_SECONDS = 12
WORDS = "sunny rain overcast hot mild cool high normal weak strong".split()
CHINESE_WORDS = "晴天 下雨 多云 炎热 温和 凉爽 偏高 正常 微风 强风".split()
LIBRARY_DRIVER = """
import json, runpy, sys
globals().update(runpy.run_path(sys.argv[1]))
rows = json.load(sys.stdin)
"""
SKLEARN_TREE_SOURCE = """
import sys, pandas
from sklearn.tree import DecisionTreeClassifier, export_text
table = pandas.read_csv(sys.stdin).to_numpy()
tree = DecisionTreeClassifier(criterion="entropy").fit(table[:, :-1], table[:, -1])
print(export_text(tree, max_depth=tree.get_depth()))
"""


@dataclass
class Program:
    name: str
    command: list[str] | None  # None for a baseline that the user didn't provide
    input_text: str
    # Whether the first word of each output line must equal ours.
    has_same_output: bool = True
    best_seconds: float = float("inf")
    peak_megabytes: float = 0
    output: str = ""


def generate_rows(row_count, feature_count, value_count, label_count=2, noise=0.3):
    """Return random rows. The label depends on 3 features, except in a `noise` share of rows."""
    columns = [random.choices(range(value_count), k=row_count) for _ in range(feature_count)]
    labels = [
        random.randrange(label_count)
        if random.random() < noise
        else (first + (second > third)) % label_count
        for first, second, third in zip(*random.sample(columns, 3))
    ]
    return [list(row) for row in zip(*columns, labels)]


def generate_decimal_rows(row_count, feature_count, value_count=10**6):
    rows = generate_rows(row_count, feature_count, value_count)
    return [[*(f"{value / 1000:.3f}" for value in row[:-1]), row[-1]] for row in rows]


def quote_labels(rows):
    return [[*features, repr(WORDS[label])] for *features, label in rows]


def format_csv(rows):
    return format_rows([[f"column{index}" for index in range(len(rows[0]))], *rows], ",")


def list_versions(options, text, *arguments, driver=()):
    """Return this solve.py and the previous one, as programs that get `arguments`."""
    previous_command = options.previous and [sys.executable, *driver, options.previous, *arguments]
    return [
        Program("solve.py", [sys.executable, *driver, SOLVE_PATH, *arguments], text),
        Program("previous solve.py", previous_command, text),
    ]


def iter_judge_cases(options):
    """Yield each case's name and programs. The other programs are compared with the first."""
    shapes = [(6, 4, 2), (9999, 5, 2), (50_000, 50, 3), (100_000, 10, 200), (1_000_000, 5, 2)]
    for row_count, feature_count, value_count in shapes:
        rows = generate_rows(row_count, feature_count, value_count)
        name = f"{row_count:,} x {feature_count}, integers below {value_count}"
        array = format_array(rows)
        baselines = [Program("C++", options.cpp, array)]
        if row_count < 10_000:
            baselines.append(Program("Python", options.python, array))
        yield f"{name}, array", [*list_versions(options, array), *baselines]
        if row_count >= 100_000:
            versions = list_versions(options, format_counted_rows(rows), "--by", "ratio")
            yield f"{name}, counted rows", [*versions, *baselines]


def iter_submission_cases(options):
    """The Python baseline should run on the judge's interpreter too."""
    command = [sys.executable, SOLVE_PATH, "--submission", "minimal"]
    judge_command = [options.judge_python, "-c", subprocess.check_output(command, text=True)]
    for shape, rows in [
        ("9,999 x 5", generate_rows(9999, 5, 2)),
        ("9,999 x 5, quoted labels", quote_labels(generate_rows(9999, 5, 2))),
        ("9,999 x 20", generate_rows(9999, 20, 2)),
        ("9,999 x 5, integers below 9,999", generate_rows(9999, 5, 9999)),
    ]:
        for name, serialize in ("array", format_array), ("counted rows", format_counted_rows):
            submission = Program("submission", judge_command, serialize(rows))
            baseline = Program("Python", options.python, format_array(rows), name == "array")
            yield f"minimal submission, {shape}, {name}", [submission, baseline]


def replace_values(rows, tokens):
    return [[tokens[value] for value in row] for row in rows]


def iter_table_cases(options):
    rows, letter_rows = generate_rows(100_000, 10, len(WORDS)), generate_rows(67_000, 42, 3)
    word_rows, letter_rows = replace_values(rows, WORDS), replace_values(letter_rows, "xob")
    labeled_letter_rows = [[*row[:-1], "win" if row[-1] == "x" else "loss"] for row in letter_rows]
    word_csv = format_csv(word_rows)
    for name, text in [
        ("100,000 x 10, CSV of words", word_csv),
        ("67,000 x 42, CSV of letters", format_csv(letter_rows)),
        ("67,000 x 42, CSV of letters, with words as labels", format_csv(labeled_letter_rows)),
        ("1,000,000 x 5, CSV of digits", format_csv(generate_rows(1_000_000, 5, 10))),
    ]:
        baselines = [
            Program("pandas", options.pandas, text),
            Program("polars", options.polars, text),
        ]
        yield name, [*list_versions(options, text), *baselines]
    for name, text in [
        ("counted rows of words", format_counted_rows(word_rows)),
        ("TSV of words", word_csv.replace(",", "\t")),
        ("CSV of words with CRLF", word_csv.replace("\n", "\r\n")),
        ("CSV of quoted words", format_csv(replace_values(rows, [f'"{each}"' for each in WORDS]))),
        ("CSV of padded words", format_csv(replace_values(rows, [f"{each:9}" for each in WORDS]))),
        ("CSV of Chinese words", format_csv(replace_values(rows, CHINESE_WORDS))),
        ("array of quoted words", format_array(replace_values(rows, list(map(repr, WORDS))))),
    ]:
        yield f"100,000 x 10, {name}", list_versions(options, text)
    for row_count, value_count in (10_000, 10**6), (100_000, 10**6), (100_000, 70):
        text = format_csv(generate_decimal_rows(row_count, 10, value_count))
        name = f"{row_count:,} x 10, CSV of decimals, {value_count:,} values"
        yield name, [*list_versions(options, text), Program("scikit-learn", options.sklearn, text)]


def iter_output_cases(options):
    for row_count in (1000, 50_000):
        queries = [row[:-1] for row in generate_rows(row_count // 10, 10, 3)]
        text = format_rows_with_queries(generate_rows(row_count, 10, 3), queries)
        for output_format in ("tree", "predictions"):
            baseline = Program("float ID3", [*FLOAT_ID3_COMMAND, output_format], text)
            versions = list_versions(options, text, "--show", output_format)
            yield f"{output_format}, {row_count:,} x 10 digits", [*versions, baseline]
    text = format_csv(generate_decimal_rows(3000, 10))
    yield "tree, 3,000 x 10 decimals", list_versions(options, text, "--show", "tree")
    text = format_csv(generate_decimal_rows(30_000, 11))
    command = options.sklearn_python and [options.sklearn_python, "-c", SKLEARN_TREE_SOURCE]
    baseline = Program("scikit-learn", command, text, has_same_output=False)  # ties break at random
    yield "tree, 30,000 x 11 decimals", [*list_versions(options, text, "--show", "tree"), baseline]


def iter_library_cases(options):
    integers = format_array(generate_rows(100_000, 10, 3))
    decimals = format_array(generate_decimal_rows(1000, 1000))
    small_decimals = format_array(generate_decimal_rows(3000, 10))
    for name, text, expression in [
        ("best_split, 100,000 x 10 digits", integers, "best_split(rows)[0]"),
        (
            "grow to depth 1, 1,000 x 1,000 decimals",
            decimals,
            "grow(rows, 'gini', 'thresholds', depth=1).feature",
        ),
        (
            "grow, 3,000 x 10 decimals",
            small_decimals,
            "grow(rows, branches='thresholds').feature",
        ),
        (
            "grow and predict, 100,000 x 10 digits",
            integers,
            "(tree := grow(rows, depth=3)) and sum(predict(tree, row[:-1]) for row in rows)",
        ),
    ]:
        driver = ["-c", f"{LIBRARY_DRIVER}print({expression})"]
        yield f"library: {name}", list_versions(options, text, driver=driver)


def iter_scaling_cases(options):
    generators = {
        "integers below 200": lambda size: format_array(generate_rows(size, 5, 200)),
        "1,000 labels": lambda size: format_array(generate_rows(size, 5, 1000, 1000)),
        "10 rows, many features": lambda size: format_array(generate_rows(10, size // 5, 3)),
        "irregular last row": lambda size: format_array([*generate_rows(size, 5, 2), ["1.0"] * 6]),
        "decimals": lambda size: format_csv(generate_decimal_rows(size, 4)),
    }
    create_program = partial(Program, command=[sys.executable, SOLVE_PATH], has_same_output=False)
    for name, generate_text in generators.items():
        programs = [
            create_program("solve.py", input_text=generate_text(50_000)),
            create_program("10 times the size", input_text=generate_text(500_000)),
        ]
        yield f"scaling: {name}", programs


def time_command(command, input_path):
    """Return the duration in seconds, and the completed process."""
    with open(input_path, "rb") as stdin:
        start = time.perf_counter()
        process = subprocess.run(command, stdin=stdin, capture_output=True, check=True, timeout=600)
        return time.perf_counter() - start, process


def measure_programs(programs, directory):
    """Fill in each program's results. The programs take turns, so that they share any noise."""
    input_paths = [Path(directory, str(index)) for index in range(len(programs))]
    for program, input_path in zip(programs, input_paths):
        input_path.write_text(program.input_text, "utf-8")
        # A child of this process would report our own peak memory, and a child of `time` doesn't.
        _, process = time_command(["time", "-f", "%M", *program.command], input_path)
        program.peak_megabytes = int(process.stderr.split()[-1]) / 1024
        program.output = process.stdout.decode()
    round_count, deadline = 0, time.perf_counter() + MIN_DURATION_SECONDS
    while round_count < MIN_ROUND_COUNT or time.perf_counter() < deadline:
        round_count += 1
        for program, input_path in zip(programs, input_paths):
            seconds, _ = time_command(program.command, input_path)
            program.best_seconds = min(program.best_seconds, seconds)


def get_first_words(output):
    return [line.split()[0] for line in output.splitlines()]


def compare_programs(case_name, programs, directory):
    """Print a table row for each program. Exit if one disagrees with the first."""
    programs = [program for program in programs if program.command]
    measure_programs(programs, directory)
    ours = programs[0]
    for program in programs:
        if program.has_same_output and get_first_words(program.output) != get_first_words(
            ours.output
        ):
            sys.exit(
                f"{case_name}: {program.name} prints {program.output:.60}, not {ours.output:.60}"
            )
        speedup = program.best_seconds / ours.best_seconds
        print(
            f"| {case_name if program is ours else ''} | {program.name}"
            f" | {program.best_seconds * 1000:.0f} | {speedup:.2f}"
            f" | {program.peak_megabytes:.0f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for baseline in ("cpp", "python", "pandas", "polars", "sklearn"):
        parser.add_argument(f"--{baseline}", type=shlex.split, metavar="COMMAND")
    parser.add_argument("--judge-python", default=sys.executable, help="runs the submission")
    parser.add_argument("--sklearn-python", help="has scikit-learn and pandas, to grow a full tree")
    parser.add_argument("--previous", metavar="FILE", help="an earlier solve.py")
    parser.add_argument("--match", default="", help="run only the cases whose name contains this")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    case_groups = [
        iter_judge_cases,
        iter_submission_cases,
        iter_table_cases,
        iter_output_cases,
        iter_library_cases,
        iter_scaling_cases,
    ]
    print("| Input | Program | ms | Time over ours | MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        for name, programs in chain.from_iterable(group(options) for group in case_groups):
            if options.match in name:
                compare_programs(name, programs, directory)


if __name__ == "__main__":
    main()
