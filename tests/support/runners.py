"""Ways to run solve.py: as a process, through main(), or its parser alone."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

import solve

PROJECT_ROOT = Path(__file__).resolve().parents[2]
SAMPLES_DIRECTORY = PROJECT_ROOT / "tests" / "samples"
COMMAND = [sys.executable, str(PROJECT_ROOT / "solve.py")]
TIMEOUT_SECONDS = 60
PLAY_TENNIS_CSV = (PROJECT_ROOT / "tests" / "playtennis.csv").read_text()


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def warnings(self):
        return [line for line in self.stderr.splitlines() if line.startswith("warning: ")]


def parametrize_by_id(argument_names, cases):
    """Parametrize a test with a dict, whose keys are the test IDs."""
    return pytest.mark.parametrize(argument_names, cases.values(), ids=list(cases))


def encode_input(text):
    return text if isinstance(text, bytes) else text.encode()


def run_cli(text, *arguments, command=COMMAND, **popen_options):
    """Run `command` as a process, with `text` on standard input."""
    process = subprocess.run(
        [*command, *arguments],
        input=encode_input(text),
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
        **popen_options,
    )
    return Result(process.returncode, process.stdout.decode(), process.stderr.decode())


def run_in_process(text, **options):
    """Call main() with `text` on standard input. `show="tree"` stands for `--show=tree`."""
    arguments = [
        f"--{name}={value}"
        for name, values in options.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]
    with (
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(encode_input(text)))),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
    ):
        status = solve.main(arguments)
    return Result(status, stdout.getvalue(), stderr.getvalue())


def get_stdout_and_warnings(text, **options):
    """Return the output of a successful run, without its last line break, and the warnings."""
    result = run_in_process(text, **options)
    assert result.status == 0, result.stderr
    return result.stdout.removesuffix("\n"), result.warnings


def get_stdout(text, **options):
    return get_stdout_and_warnings(text, **options)[0]


def collect_warnings(text, **options):
    return get_stdout_and_warnings(text, **options)[1]


def get_error(text, **options):
    """Return the message of a run that must fail with one line and no output."""
    status, stdout, stderr = run_in_process(text, **options)
    assert (status, stdout) == (2, "")
    [line] = stderr.splitlines()
    assert line.startswith("error: ")
    return line.removeprefix("error: ")


def parse_with_warnings(text):
    """Return the table in `text`, and the parser's warnings."""
    warnings = []
    return solve.parse_input(encode_input(text), solve.Options(), warnings), warnings


def transpose_columns(columns):
    return [list(row) for row in zip(*columns)]


def parse_rows(text):
    """Return the rows in `text`, which must cause no warning."""
    table, warnings = parse_with_warnings(text)
    assert warnings == []
    return transpose_columns(table.columns)


@cache
def get_submission_source(variant="full"):
    status, source, stderr = run_cli("", "--submission", variant)
    assert (status, stderr) == (0, "") and "def solve_judge_input" in source
    return source


def replace_last_line(user_code, variant="full"):
    """Return the submission with `user_code` in place of its last line."""
    return "".join(get_submission_source(variant).splitlines(keepends=True)[:-1]) + user_code
