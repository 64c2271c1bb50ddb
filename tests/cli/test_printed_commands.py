"""The commands that we print, as each shell reads them."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tui_dq.support.shell import command_line

WORDS = [
    "q,double",
    "1/n^0.8",
    "a b&c;(d)",
    "it's",
    "$HOME`x",
    "%PATH%",
    "50%",
    "@a",
    "my folder\\",
    "-a.b",
    "",
]


def test_the_users_shell_passes_every_word_on_unchanged(monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")  # as in cmd.exe
    line = command_line([sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *WORDS])
    printed = subprocess.run(line, shell=True, stdin=subprocess.DEVNULL, capture_output=True).stdout
    assert json.loads(printed) == WORDS


@pytest.fixture
def printed_on_windows(cli, here, monkeypatch):
    def printed(level):
        Path(level).write_text("S.G")
        flags = ("--runs", 1, "--steps", 5, "--learners", "q,double", "--alpha", "1/n^0.8")
        with monkeypatch.context() as patch:
            patch.setattr("tui_dq.support.shell.sys", SimpleNamespace(platform="win32"))
            return cli.output("compare", level, "--intervals", *flags)

    return printed


@pytest.mark.parametrize("shell", ["cmd", "powershell"])
def test_windows_gets_double_quotes_around_commas_carets_and_spaces(printed_on_windows, monkeypatch, shell):
    monkeypatch.setenv("PROMPT", "$P$G")
    if shell == "powershell":
        monkeypatch.delenv("PROMPT")
    text = printed_on_windows("my map.txt")
    assert '--learners "q,double"' in text and '"1/n^0.8"' in text
    assert 'tui-dq play "--learners=q,double" "--alpha=1/n^0.8" --seed=0 --at=5 "my map.txt"\n' in text


def test_powershell_gets_single_quotes_around_a_dollar(printed_on_windows, monkeypatch):
    monkeypatch.delenv("PROMPT", raising=False)
    assert "--at=5 'jo''s $5.txt'\n" in printed_on_windows("jo's $5.txt")
