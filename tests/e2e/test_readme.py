"""The README's examples produce the output that it shows."""

import os
import re
import shlex
import shutil
import sys

import pytest
from support.runners import PROJECT_ROOT, SAMPLES_DIRECTORY, replace_last_line, run_cli

README = (PROJECT_ROOT / "README.md").read_text("utf-8")


def extract_code_blocks(language):
    return re.findall(f"```{language}\n(.*?)```", README, re.DOTALL)


def read_sample(name):
    return [(SAMPLES_DIRECTORY / f"{name}{suffix}").read_text() for suffix in (".in", ".out")]


GINI_RECIPE, PREDICTION_RECIPE, SEPARATE_LABELS_RECIPE = extract_code_blocks("python")


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("block", extract_code_blocks("console"), ids=lambda block: block[:60])
def test_console_example_prints_shown_output(block, tmp_path):
    shutil.copy(PROJECT_ROOT / "solve.py", tmp_path)
    (tmp_path / "tests").symlink_to(PROJECT_ROOT / "tests")
    transcript = ""
    for command in re.findall(r"(?m)^\$ (.*)", block):
        shell_command = command.replace("python3", shlex.quote(sys.executable))
        _, stdout, stderr = run_cli("", command=["sh", "-c", shell_command], cwd=tmp_path)
        transcript += f"$ {command}\n{stderr}{stdout}"
    assert transcript == block


@pytest.mark.parametrize(
    "recipe, input_text, expected",
    [
        (GINI_RECIPE, *read_sample("gini/made_up")),
        (PREDICTION_RECIPE, *read_sample("made_up_predictions")),
        (SEPARATE_LABELS_RECIPE, "[[7, 150], [7, 160], [7, 170]]\n[0, 0, 1]\n", "160\n"),
        (SEPARATE_LABELS_RECIPE, "[[150], [160]]\n[1, 1]\n", "-1\n"),
    ],
    ids=["gini", "predictions", "separate labels", "leaf"],
)
def test_recipe_replaces_last_line_of_submission(recipe, input_text, expected):
    command = [sys.executable, "-I", "-c", replace_last_line(recipe)]
    assert run_cli(input_text, command=command) == (0, expected, "")
