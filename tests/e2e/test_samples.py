"""The samples, and published scores.

To add a sample, save NAME.in and NAME.out in samples/. If it needs options, put the pair in a
subdirectory of samples/, beside a file named `args` that holds them.
"""

import shlex

import pytest
from support.datasets import build_rows_from_contingency_tables
from support.runners import PLAY_TENNIS_CSV, SAMPLES_DIRECTORY, get_stdout, run_cli
from support.serializers import format_array

SAMPLE_NAMES = {
    path.relative_to(SAMPLES_DIRECTORY).with_suffix("").as_posix()
    for path in SAMPLES_DIRECTORY.rglob("*")
    if path.suffix in (".in", ".out")
}


@pytest.mark.parametrize("name", sorted(SAMPLE_NAMES))
def test_sample_gives_expected_output(name):
    input_path, output_path = SAMPLES_DIRECTORY / f"{name}.in", SAMPLES_DIRECTORY / f"{name}.out"
    arguments_path = input_path.with_name("args")
    arguments = shlex.split(arguments_path.read_text("utf-8")) if arguments_path.exists() else []
    status, stdout, _ = run_cli(input_path.read_bytes(), *arguments)
    assert (status, stdout.splitlines()) == (0, output_path.read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    "name, gains",
    [("gain_1", "0.04 0.04 0.00 0.04 0.46"), ("gain_2", "0.81 0.12 0.00 0.12 0.12")],
)
def test_gains_match_published_values(name, gains):
    table_lines = get_stdout(
        (SAMPLES_DIRECTORY / f"{name}.in").read_bytes(), show="table", digits=2
    ).splitlines()[4:]
    assert [line.split()[4] for line in table_lines] == gains.split()


def test_play_tennis_gain_matches_published_value():
    assert get_stdout(PLAY_TENNIS_CSV, digits=15) == f"0 {0.2467498197744391:.15f}"


def test_id3_scores_match_published_values():
    text = format_array(build_rows_from_contingency_tables([[5, 0], [1, 4]]))
    assert (
        get_stdout(text, format="{entropy} {conditional} {gain}", digits=3) == "0.971 0.361 0.610"
    )


def test_gain_ratio_sample_is_tie():
    table_lines = get_stdout(
        (SAMPLES_DIRECTORY / "gain_ratio.in").read_bytes(), show="table"
    ).splitlines()[4:]
    assert table_lines[1].endswith("best") and table_lines[3].endswith("tie")
