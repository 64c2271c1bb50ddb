import json
import os

import pytest

from tui_dq import save_run
from tui_dq.runs.events import Change, Drive, ForceCoin, SetValue

QUOTED = (
    "name = \"a \\\"b\\\" \\\\ ''' é\"\nabout = '''say \"\"\"\\n\"\"\"'''\nmap = '''\nS\\\"\n..G\n'''\n"
    "[tiles]\n'\\' = { slip = 0.5 }\n'\"' = { reward = { mean = 0, sd = 1 } } # \"\""
)
# Windows allows no quote, backslash or control character in a file's name.
ODD_NAME = 'it\'s "odd" \\ [b]é\x1b\n.toml' if os.name == "posix" else "it's [b]é.toml"
LEVELS = {
    "quoted.toml": QUOTED,
    "WINDOWS.TOML": "\ufeff" + QUOTED.replace("\n", "\r\n"),
    "bare.txt": "\n  S.H\n  ..G",
    "tabs": "\ufeffS\t.\tH\r\n.\t.\tG\r\n",
    ODD_NAME: QUOTED,
    "map.dqrun.txt": "S.G\r..H\r",
}


@pytest.mark.parametrize("name", ["run.dqrun", "RUN.DQRUN", "run.toml", "run"])
@pytest.mark.parametrize("level", LEVELS, ids=range(len(LEVELS)))
def test_a_saved_run_is_traced_without_its_level_file(cli, new_run, tmp_path, level, name):
    (source := tmp_path / level).write_bytes(LEVELS[level].encode())
    learners = "q,double:alpha=1/n^0.6,inverse"
    run, records = (
        new_run(str(source), seed=2**63 - 1, learners=learners, experience="shared", epsilon="1/n"),
        [],
    )
    events = [Drive(0, "right"), SetValue(3, "q", "Q", (0, 0), "up", 0.1 + 0.2), ForceCoin(5, "B")]
    for event in [*events, Change(9, "alpha", "0.3"), Change(30, "coin", "alternate")]:
        while run.step < event.step:
            records += run.step_once()
        run.intervene(event)
    save_run(run, tmp_path / name)
    source.unlink()
    lines = json.loads(json.dumps([record.as_dict() for record in [*records, *run.step_once()]]))
    assert cli.json_lines("trace", tmp_path / name) == lines[:-3]
    assert cli.trace(tmp_path / name, 31) == lines


@pytest.fixture
def saved(new_run, tmp_path):
    save_run(new_run("casino"), path := tmp_path / "run.txt")
    return path


def test_a_run_saved_at_step_0_has_nothing_to_trace_and_may_carry_notes(cli, saved):
    saved.write_text(f"# For Monday's class.\n\n{saved.read_text()}")
    assert cli.output("trace", saved) == ""
    assert cli.trace(saved, 5) == cli.trace("casino", 5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("trace --seed 0", "Leave out --seed"),
        ("play --alpha 1 --gamma 1", "brings its own settings"),
        ("play", "needs a terminal"),
        ("solve", "is a saved run"),
        ("compare", "is a saved run"),
    ],
)
def test_a_saved_run_is_refused_where_it_does_not_fit(cli, saved, arguments, cause):
    result = cli(*arguments.split(), saved)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("command", ["play", "trace"])
def test_a_newer_or_cut_file_gets_a_message(cli, saved, command):
    text = saved.read_text()
    for damaged, cause in (
        (text.replace("version = 1", "version = 3"), "Upgrade"),
        (text[:-50], "cut short"),
    ):
        saved.write_text(damaged)
        result = cli(command, saved)
        assert (result.exit_code, result.stdout) == (2, "")
        assert cause in result.stderr


def test_a_huge_level_is_told_the_limit_of_levels(cli, tmp_path):
    with (path := tmp_path / "huge.txt").open("wb") as file:
        file.truncate(20 * 2**20)
    assert "limit of 4 MB" in cli("trace", path).stderr
