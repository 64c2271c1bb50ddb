"""What --csv, --figure and -o may replace, and how."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

import tui_dq

COMPARE = ("compare", "--runs", 2, "--steps", 20)
LAKE = "SF\nFG\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def work(cli, here):
    Path("mine.toml").write_text("map = 'S.G'")
    Path("lake.txt").write_text(LAKE)
    Path("mine.py").write_bytes(cli("rule-template").stdout_bytes + b"# my own\n")
    return here


@pytest.fixture
def refused(cli, work):
    """The message of a command that exits 2 and changes no file."""

    def message(*arguments):
        before = contents(work)
        result = cli(*arguments)
        assert (result.exit_code, result.stdout, contents(work)) == (2, "", before)
        return result.stderr

    return message


@pytest.mark.parametrize("name", ["mine.toml", "mine.py"])
@pytest.mark.parametrize("link", [os.link, pytest.param(os.symlink, marks=pytest.mark.posix)])
def test_compare_never_writes_over_its_level_or_rule(refused, work, name, link):
    link(name, "link.svg")
    endless = ("compare", "mine.toml", "--learners", "q,mine.py:alpha=0.5", "--steps", 10**10)
    for output in (name, work / name, f"../{work.name}/{name}", "link.svg"):
        assert "would replace an input" in refused(*endless, "--csv", output)
    assert "would replace an input" in refused(*endless, "--figure", "link.svg")


def test_compare_never_writes_over_a_module_that_its_rule_imports(refused):
    Path("helpers.py").write_text("SCALE = 2")
    Path("mine.py").write_bytes(Path("mine.py").read_bytes() + b"import helpers\n")
    assert "an input" in refused(*COMPARE, "casino", "--learners", "mine.py", "--csv", "helpers.py")


def test_a_figure_from_python_never_replaces_its_level(work):
    os.link("mine.toml", "link.svg")
    with pytest.raises(tui_dq.InputError, match="would replace an input"):
        tui_dq.compare(tui_dq.load("mine.toml"), runs=2, steps=20).figure("link.svg")


def test_two_outputs_cannot_share_a_file(refused, work):
    assert "same file" in refused(*COMPARE, "casino", "--csv", "a.svg", "--figure", work / "a.svg")


def test_an_output_cannot_be_the_file_that_standard_output_goes_to(cli, here):
    with Path("out.csv").open("w") as file:
        process = cli.process(*COMPARE, "casino", "--csv", "out.csv", "--json", stdout=file)
        assert b"same file" in process.communicate()[1]
    assert process.returncode == 2


def test_import_never_writes_over_its_map(cli, refused):
    assert "an input" in refused("import", "frozenlake", "lake.txt", "-o", "./lake.txt", "--force")
    with Path("lake.txt").open() as file:
        process = cli.process("import", "frozenlake", "-o", "lake.txt", "--force", stdin=file)
        assert b"standard input" in process.communicate()[1]
    assert (process.returncode, Path("lake.txt").read_text()) == (2, LAKE)


@pytest.mark.parametrize("command", [("rule-template",), ("import", "frozenlake", "lake.txt")])
def test_o_writes_what_would_be_printed_and_keeps_other_work(cli, refused, command):
    printed = cli(*command).stdout_bytes
    assert cli(*command, "-o", "-").stdout_bytes == printed
    for _ in range(2):  # The second time there is nothing to lose.
        assert cli.output(*command, "-o", "new") == ""
        assert Path("new").read_bytes() == printed
    assert "--force" in refused(*command, "-o", "mine.py")
    assert "no folder" in refused(*command, "-o", "nowhere/new")
    cli.output(*command, "-o", "mine.py", "--force")
    assert Path("mine.py").read_bytes() == printed


def test_a_rule_file_in_utf16_is_refused(refused):
    Path("mine.py").write_text(Path("mine.py").read_text("utf-8"), "utf-16")
    assert "not UTF-8" in refused("trace", "casino", "--learners", "mine.py")


@pytest.fixture
def small_files():
    """A context in which no file can grow past 100 bytes, as under `ulimit -f`."""
    import resource

    @contextmanager
    def limited():
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    return limited


@pytest.mark.posix
@pytest.mark.parametrize(
    "command",
    [
        (*COMPARE, "casino", "--csv"),
        (*COMPARE, "casino", "--learners=q", "--figure"),
        ("rule-template", "--force", "-o"),
        ("import", "frozenlake", "lake.txt", "--force", "-o"),
    ],
)
def test_a_write_that_fails_leaves_the_old_file_whole(cli, work, small_files, command):
    cli.output(*command, "old.svg")
    Path("old.svg").write_text("old " * 100)
    before = contents(work)
    with small_files():
        result = cli(*command, "old.svg")
    assert (result.exit_code, contents(work)) == (1, before)
    assert "old.svg" in result.stderr


def test_an_output_may_be_the_null_device(cli):
    assert cli.output(*COMPARE, "casino", "--csv", os.devnull) == cli.output(*COMPARE, "casino")
    assert cli.output("rule-template", "-o", os.devnull) == ""


@pytest.mark.posix
def test_an_output_may_be_a_named_pipe(cli, here):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        cli.output(*COMPARE, "casino", "--points", 2, "--csv", "pipe")
        assert reader.read() == cli(*COMPARE, "casino", "--points", 2, "--csv", "-").stdout_bytes


@pytest.mark.posix
def test_dev_stdout_adds_to_the_file_that_standard_output_goes_to(cli, here):
    with Path("log").open("w") as file:
        print("before", file=file, flush=True)
        process = cli.process(*COMPARE, "casino", "--csv", "/dev/stdout", "--json", stdout=file)
        assert process.communicate()[1] == b""
    printed = [cli.output(*COMPARE, "casino", flag) for flag in ("--csv=-", "--json")]
    assert Path("log").read_text("utf-8") == "".join(["before\n", *printed])
