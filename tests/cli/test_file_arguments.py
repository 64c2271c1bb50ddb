"""Files that are not levels, and file names on Windows."""

import json
import ntpath
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tui_dq.cli.main import main

PROGRAM = "import numpy as np\n\nP = np.zeros((2, 3, 3))\n"
NOTEBOOK = {"cells": [{"cell_type": "code", "source": [PROGRAM]}], "nbformat": 4}
FILES = {
    "world.py": PROGRAM,
    "world.txt": PROGRAM,
    "WORLD.PY": "print(1)",
    "world.ipynb": json.dumps(NOTEBOOK, indent=1),
    "pictures.ipynb": json.dumps(NOTEBOOK | {"metadata": "x" * 2**23}),
}


@pytest.mark.parametrize(
    "command", ["play", "edit", "solve", "trace", "why --cell 0,0 --action up", "compare", "learn"]
)
@pytest.mark.parametrize("name", FILES)
def test_python_is_named_as_python(cli, here, command, name):
    Path(name).write_text(FILES[name])
    result = cli(*command.split(), name)
    assert result.exit_code == 2 and "This is Python" in result.stderr and "docs/python.md" in result.stderr


def test_a_rule_file_points_to_learners_and_a_map_in_a_program_to_import(cli, here):
    cli.output("rule-template", "-o", "mine.py")
    assert "--learners mine.py" in cli("play", "mine.py").stderr
    Path("lake.py").write_text('import gymnasium\nROWS = ["SFF", "FHG"]\n')
    refusal = cli("edit", "lake.py").stderr
    assert "This is Python" in refusal and "tui-dq import frozenlake lake.py" in refusal


@pytest.fixture
def on_windows(here, monkeypatch, capsys):
    """Click expands only the process's own arguments, which its test runner does not use."""
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("os.path.expandvars", ntpath.expandvars)
    monkeypatch.setattr("tui_dq.support.shell.sys", SimpleNamespace(platform="win32"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tui-dq", *arguments])
        main(standalone_mode=False)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("title", ["Q*", "Cost in $$", "%HOME%", "~"])
def test_on_windows_a_title_is_not_expanded(on_windows, title):
    Path("Q-table.txt").touch()
    printed = on_windows("compare", "casino", "--runs", "2", "--steps", "10", "--title", title)
    assert title in map(str.strip, printed.splitlines())


def test_on_windows_file_names_are_expanded(on_windows, cli, here, monkeypatch):
    for name in ("a.py", "b.py"):
        cli.output("rule-template", "-o", name)
    marks = on_windows("check-rule", "*.py", "--json").splitlines()
    assert [json.loads(line)["file"] for line in marks] == ["a.py", "b.py"]
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path.cwd()))
    on_windows("rule-template", "-o", "~/c.py")
    assert Path("c.py").exists()
    Path("corridor.txt").write_text("S.G")
    assert "corridor" in on_windows("solve", "corr*")
