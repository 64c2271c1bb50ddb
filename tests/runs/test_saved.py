import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict
from runs.replaying import EVENTS, afresh, lines_of

from tui_dq import InputError, Run, Settings, loads, read_run, save_run
from tui_dq.runs.events import MAX_EVENTS, Change, Drive, SetValue

VALUES = ["-1", "0", "9" * 30, "1e999", "nan", "true", '""', '"\\u001b[2J"', '"Q"', "[]", "[9, -9]", "{}"]
VALUES += ["1979-05-27", "[[1]]", '"1/n^9"', "0.5"]
VALUE = re.compile(r'(?<== )("[^"\n]*"|\[[^\]\n]*\]|[\w.+-]+)')


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "run.dqrun"


@pytest.fixture(scope="module")
def saved_text(new_run, fairground, path):
    run = afresh(new_run(fairground, alpha="1/n", epsilon=0.2, gamma=0.9, initial=1.0), EVENTS)
    run.go_to(100)
    save_run(run, path)
    return path.read_text()


def refusal(path, data):
    path.write_bytes(data)
    with pytest.raises(InputError) as caught:
        read_run(path)
    message = str(caught.value)
    assert path.name in message
    assert message.isprintable()
    return message


def test_a_run_reopens_with_its_future_and_saves_as_the_same_file(saved_text, path):
    path.write_bytes(b"\xef\xbb\xbf" + saved_text.replace("\n", "\r\n").encode())
    run, step = read_run(path)
    assert (run.step, step, run.events) == (0, 100, EVENTS)
    run.go_to(step)
    save_run(run, path)
    assert path.read_text() == saved_text


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    comment=st.lists(st.sampled_from([*"\"'\\\t é#\u2028\x85", '"""', "'''", "\\n", "# = {"])).map("".join),
    name=st.text("a.é\"'\\ \n\x1b\x7f\U0001f3b2", max_size=8),
    value=st.floats(-1e100, 1e100),
    space=st.sampled_from(["", " ", "\t", "\n", "\x1f"]),
)
def test_any_text_and_any_number_come_back_exactly(path, comment, name, value, space):
    world = loads(f"map = 'SG' # x{comment}", f"{name}.toml")
    events = [SetValue(0, "q", "Q", (0, 0), "up", value), Change(1, "alpha", f"1/n{space}")]
    run = Run(world, Settings(initial=value), None, events)
    save_run(run, path)
    reopened, _ = read_run(path)
    assert (reopened.world.level.text, reopened.world.level.name) == (world.level.text, world.level.name)
    assert repr((reopened.events, asdict(reopened.settings))) == repr((run.events, asdict(run.settings)))


def test_the_most_events_that_a_run_can_hold_reopen(new_run, path):
    events = tuple(SetValue(step, "q", "Q", (0, 1), "left", step / 7) for step in range(MAX_EVENTS))
    save_run(afresh(new_run("casino"), events), path)
    assert read_run(path)[0].events == events


def test_a_rule_of_version_2_reopens_beside_one_of_version_1(new_run, path):
    save_run(new_run("casino", learners="q,sarsa"), path)
    assert [record.learner.label for record in read_run(path)[0].step_once()] == ["q", "sarsa"]


def test_interventions_follow_a_rule_file_that_has_moved(cli, here):
    (here / "old.py").write_text(cli.output("rule-template"), encoding="utf-8")
    events = [SetValue(0, "old.py", "A", (0, 1), "left", 7.0), Change(0, "alpha", "0.75", "old.py")]
    run = Run("casino", Settings(learners="q,old.py"), None, events)
    run.go_to(30)
    save_run(run, "run.dqrun")
    (here / "old.py").rename("new.py")
    reopened, step = read_run("run.dqrun", ["new.py"])
    reopened.go_to(step)
    assert reopened.tables(1).tolist() == run.tables(1).tolist()


def test_a_file_cut_short_at_any_byte_is_refused(path):
    world = loads('name = "café"\nmap = """\nS.\n.G\n"""\n[world]\nslip = 0.25\n', "a.toml")
    save_run(Run(world, Settings(), None, [Drive(3, "up")]), path)
    data = path.read_bytes().rstrip()
    for length in range(len(data)):
        assert "damaged" in refusal(path, data[:length])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 3\nnovelty = 1", "Upgrade tui-dq"),
        ("version = 1", "version = 0", "no saved run"),
        ("tui-dq run", "something else", "no saved run"),
        ("step = 100", "step = -1", "no step"),
        ("step = 100", "", "step"),
        ("seed = 0", "sede = 0", "sede"),
        ("seed = 0", "", "seed"),
        ('"drive"', '"fly"', "fly"),
        ('"down"', '"sideways"', "no action"),
        ("S.~.P", "S.?.P", "level.toml:3"),
        ("[settings]", "[settings", "damaged"),
    ],
)
def test_damage_is_named(saved_text, path, old, new, cause):
    assert old in saved_text
    assert cause in refusal(path, saved_text.replace(old, new).encode())


@settings(derandomize=True, deadline=None, max_examples=200)
@given(data=st.data())
def test_any_damage_gives_a_run_or_a_message(saved_text, path, data):
    if data.draw(st.booleans()):
        start, end = data.draw(st.sampled_from([value.span() for value in VALUE.finditer(saved_text)]))
        patch = data.draw(st.sampled_from(VALUES)).encode()
    else:
        start = data.draw(st.integers(0, len(saved_text)))
        end, patch = start + data.draw(st.integers(0, 20)), data.draw(st.binary(max_size=3))
    path.write_bytes(saved_text[:start].encode() + patch + saved_text[end:].encode())
    try:
        run, _ = read_run(path)
    except InputError as error:
        assert str(error).isprintable()
    else:
        run.go_to(300)
        assert lines_of([run.records])[0][0]["step"] == 300
