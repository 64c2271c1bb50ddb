"""Every `tui-dq` command in the manual's shell blocks, a page at a time and in order."""

import re
import shlex
from itertools import groupby, pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from tui_dq.cli.main import main
from tui_dq.runs.saved import save_run

ROOT = Path(__file__).parent.parent
MOST_RUNS = 20


def shell_lines(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [line for block in blocks for line in block.splitlines()]


def shown_on(page):
    lines = (shlex.split(line, comments=True) for line in shell_lines(page))
    return [words for words in lines if "tui-dq" in words]


def with_fewer_runs(arguments):
    if arguments[:1] != ["compare"]:
        return arguments
    if "--runs" in arguments:
        position = arguments.index("--runs")
        arguments = arguments[:position] + arguments[position + 2 :]
    return [*arguments, "--runs", str(MOST_RUNS)]


def run_line(words):
    """As a shell would, for the little that the manual uses: `echo` and `|`."""
    text = ""
    for program, *arguments in (list(part) for is_pipe, part in groupby(words, "|".__eq__) if not is_pipe):
        if program == "echo":
            text = " ".join(arguments) + "\n"
            continue
        assert program == "tui-dq"
        result = CliRunner().invoke(main, with_fewer_runs(arguments), input=text, catch_exceptions=False)
        text = result.stdout
        files = [name for flag, name in pairwise(arguments) if flag in ("-o", "--html")]
        has_output = text or (files and Path(files[0]).stat().st_size)
        assert (result.exit_code == 0 and has_output) or "The app needs a terminal" in result.stderr, (
            f"{shlex.join(words)}\n{result.stderr}"
        )


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if shown_on(page)]


def test_the_readme_is_among_the_pages_that_show_commands():
    assert ROOT / "README.md" in PAGES and len(PAGES) > 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_suit_powershell(page):
    for line in shell_lines(page):
        unquoted = re.sub(r"""'.*?'|".*?"|#.*""", "", line)
        assert not re.search(r"[,^<>&$]", unquoted), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_run(page, new_run, tmp_path, monkeypatch, general_kernels):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.isatty", lambda _: False)  # even under pytest -s
    Path("lake.txt").write_text("SFFF\nFHFH\nFFFH\nHFFG\n")
    run = new_run("casino")
    run.go_to(40)
    save_run(run, "casino-seed0.dqrun")
    for name, text in re.findall(r"^```toml\n# (\S+\.toml)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        Path(name).write_text(text, encoding="utf-8")
    for words in shown_on(page):
        run_line(words)
