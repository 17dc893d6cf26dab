"""The command line as a process, with pipes, terminals and signals."""

import gc
import io
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Timer
from unittest.mock import patch

import pytest
from support.runners import COMMAND, PROJECT_ROOT, TIMEOUT_SECONDS, get_error, run_cli
from support.serializers import format_array

import solve

ARRAY_INPUT = "[[0,0,0],[0,1,1]]"
COUNTED_INPUT = "2\n0 0 0\n0 1 1\n"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")


@contextmanager
def spawn_process(command, **popen_options):
    """Yield a process that is killed at the timeout, so that no read or wait hangs."""
    with subprocess.Popen(command, **PIPES, **popen_options) as process:
        timer = Timer(TIMEOUT_SECONDS, process.kill)
        timer.start()
        try:
            yield process
        finally:
            timer.cancel()
            process.kill()


def test_import_has_no_side_effects():
    assert run_cli(
        ARRAY_INPUT, command=[sys.executable, "-c", "import solve"], cwd=PROJECT_ROOT
    ) == (0, "", "")


@pytest.mark.parametrize(
    "text, arguments, output",
    [
        (ARRAY_INPUT, [], "1"),
        (ARRAY_INPUT, ["-"], "1"),
        (ARRAY_INPUT, ["--show", "gain"], "1 1.00"),
        (COUNTED_INPUT, [], "1 1.00"),
        (COUNTED_INPUT, ["--by", "ratio", "--digits", "3"], "1 1.000"),
        ("4\n0 0 0\n1 0 0\n2 1 1\n3 1 1\n", ["--by", "gini"], "0 0.00"),
        ("4\n0 0\n1 0\n2 1\n3 1\n", ["--by", "ratio"], "0 0.50"),
        ("4\n0 0\n1 0\n2 1\n3 1\n", ["--by", "ratio", "--show", "gain"], "0 1.00"),
        (COUNTED_INPUT, ["--format", "{{{name}}}"], "{x1}"),
        ("2 2\n0 0 0\n0 1 1\n2\n0 1\n0 0\n", [], "1\n0"),
        ("2 2\n0 0 0\n0 1 1\n1\n0 1\n", ["--show", "index"], "1"),
    ],
)
def test_input_format_selects_defaults(text, arguments, output):
    assert run_cli(text, *arguments) == (0, output + "\n", "")


@pytest.mark.parametrize(
    "text, needed_modules", [(ARRAY_INPUT, set()), (COUNTED_INPUT, {"fractions", "re"})]
)
def test_judge_input_imports_only_needed_modules(text, needed_modules):
    status, _, log = run_cli(text, command=[sys.executable, "-S", "-X", "importtime", COMMAND[1]])
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert status == 0 and "collections" in loaded
    assert (
        loaded & {"argparse", "re", "fractions", "typing", "csv", "ast", "json"} <= needed_modules
    )


def test_memory_error_gives_one_error():
    with patch.object(solve, "parse_input", side_effect=MemoryError):
        assert get_error(ARRAY_INPUT).startswith("out of memory")


def test_numeral_keeps_5000_digits():
    nines = "9" * 5000
    tree = f"x0 = {nines}8: b (1)\nx0 = {nines}9: a (1)\n"
    assert run_cli(f"[[{nines}9,a],[{nines}8,b]]", "--show", "tree") == (0, tree, "")


def test_output_is_utf8_in_c_locale():
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    actual = run_cli("2\n风,y\n0,0\n1,1\n", "--format", "\u2192{name}", env=env)
    assert actual == (0, "\u2192风\n", "")


@requires_posix
def test_endless_pipe_is_rejected_within_memory_limit():
    limited_command = ["sh", "-c", 'ulimit -v 1500000; yes "0 1" 2>&- | "$@"', "sh", *COMMAND]
    status, stdout, stderr = run_cli("", command=limited_command)
    assert (status, stdout) == (2, "") and "more than 256 MiB" in stderr


@requires_posix
@pytest.mark.parametrize("interrupt, status, output", [(False, 0, b"1\n"), (True, 130, b"")])
def test_terminal_gets_hint_and_handles_ctrl_d_and_ctrl_c(interrupt, status, output):
    controller_fd, terminal_fd = os.openpty()

    def restore_sigint_handler():  # a shell's background job inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with spawn_process(COMMAND, stdin=terminal_fd, preexec_fn=restore_sigint_handler) as process:
        assert b"Ctrl-D" in process.stderr.readline()
        if interrupt:
            process.send_signal(signal.SIGINT)
        else:
            os.write(controller_fd, ARRAY_INPUT.encode() + b"\n\x04")
        assert process.communicate() == (output, b"")
        assert process.returncode == status
    os.close(controller_fd)
    os.close(terminal_fd)


@requires_posix
def test_closed_pipe_exits_quietly():
    command = [*COMMAND, "--show", "tree"]
    with spawn_process(command, stdin=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(format_array([[0, 0], [1, 1]]).encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@requires_posix
@pytest.mark.parametrize("redirect", ["2>&-", "2>/dev/full"])
def test_cli_writes_stdout_when_stderr_is_closed(redirect):
    command = ["sh", "-c", f'"$@" {redirect}', "sh", *COMMAND]
    assert run_cli("[[Hot,0],[hot,1]]", command=command) == (0, "0\n", "")


@requires_posix
@pytest.mark.parametrize("redirect, message", [("<&-", "too few rows"), (">/dev/full", "No space")])
def test_stream_failure_gives_one_error(redirect, message):
    status, _, stderr = run_cli(
        ARRAY_INPUT, command=["sh", "-c", f'"$@" {redirect}', "sh", *COMMAND]
    )
    assert (status, len(stderr.splitlines())) == (2, 1) and message in stderr


@pytest.mark.parametrize("arguments", [[], ["--encoding", "gbk"]])
def test_main_uses_replaced_streams(monkeypatch, arguments):
    monkeypatch.setattr(sys, "stdin", io.StringIO("风,y\n0,0\n1,1\n"))
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    assert solve.main(["--format", "{name}", *arguments]) == 0
    assert sys.stdout.getvalue() == "风\n" and gc.isenabled()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_encoding_option_decodes_input(encoding):
    data = "2\r\n风,y\r\n0,0\r\n1,1\r\n".encode(encoding)
    assert run_cli(data, "--encoding", encoding, "--format", "{name}") == (0, "风\n", "")


def test_help_explains_every_choice_even_without_docstrings():
    status, stdout, _ = run_cli("", "--help", command=[sys.executable, "-OO", COMMAND[1]])
    choices = {"index", "table", "steps", "tree", "mermaid", "predictions", "full", "minimal"}
    choices.update(solve.BRANCH_MODES, solve.CRITERIA)
    assert status == 0
    assert choices <= set(re.findall(r"(?m)^ +(\w+): ", stdout))
    assert set(solve.TEMPLATE_FIELDS) <= set(re.findall(r"{(\w+)}", stdout))


def test_version_option_prints_version():
    assert run_cli("", "--version") == (0, f"solve.py {solve.__version__}\n", "")
