"""Setting a rule as homework, and marking what is handed in."""

import json
import signal
import sys
import time

import pytest
from filelock import FileLock
from rule_files import TEMPLATE, VALUE_LINE, looking_up, write

from tui_dq.learning.rules import RULES

UNWRITTEN = '    raise NotImplementedError("Replace this line with the rule.")\n'
# It starts a process that holds a lock for as long as it lives, and goes on once that is held.
STARTS_A_CHILD = """import os, subprocess, sys, time
child = "import filelock, time; x = filelock.FileLock('lock').acquire(); open('held', 'w'); time.sleep(60)"
subprocess.Popen([sys.executable, "-c", child])
while not os.path.exists("held"):
    time.sleep(0.01)
"""


def assert_the_child_ends(folder):
    assert (folder / "held").exists()
    FileLock(folder / "lock").acquire(timeout=20)


@pytest.mark.parametrize("name", RULES)
def test_a_blank_is_not_yet_written(cli, here, name):
    cli.output("rule-template", "--blank", name, "-o", "task.py")
    result = cli("check-rule", "task.py", "--meant", name)
    assert result.exit_code == 2 and "not yet written. task.py:" in result.stderr


def test_blanks_differ_only_in_what_the_rule_is_given(cli):
    def body(*rule):
        return cli.output("rule-template", "--blank", *rule).rpartition('"""')[2]

    assert {body(name) for name in RULES} == {body()}
    assert [line for line in body().splitlines(True) if line.strip()[:1] not in "#"] == [UNWRITTEN]


def test_a_filled_in_blank_matches(cli, here):
    answer = (
        "    low = tables.minimum()\n    return Lookup(tables[coin], low, low.argmax(), low, low.max())\n"
    )
    text = cli.output("rule-template", "--blank", "maxmin:tables=3").replace(UNWRITTEN, answer)
    output = cli.output("check-rule", write(here, text), "--meant", "maxmin:tables=3")
    assert "as meant" in output and "acts on" not in output


def test_each_broken_file_costs_one_line(cli, here):
    for student in ("ann", "bob", "double"):
        (here / student).mkdir()
    write(here, "SHIFT = 0", "ann/helper.py")
    write(here, "raise SystemExit", "random.py")  # It must not replace the real module.
    hand_ins = {
        "patch.py": ("import tui_dq\ntui_dq.Row.argmax = None\n" + TEMPLATE, "TypeError"),
        "ann/hw.py": ("import helper\n" + looking_up("other[best] + helper.SHIFT"), "as meant"),
        "bob/hw.py": (looking_up("other.max()"), "max of the other table"),
        "Ng, Al: 1.py": ("print('ε{' * 10**6)\n" + TEMPLATE, "as meant"),
        "index.py": (looking_up("other[1]"), f"index.py:{VALUE_LINE}: IndexError"),
        "asks.py": ("input()", "asks.py:1: EOFError"),
        "exits.py": ("import os\nos._exit(0)", "ended its process"),
        "escape.py": ("raise KeyboardInterrupt('\\x1b[2J' * 10**5)", "escape.py:1: KeyboardInterrupt: \\x1b"),
        "double": (None, "is a folder"),
        "missing.py": (None, "Cannot read"),
    }
    if sys.platform == "win32":
        hand_ins["Ng, Al.py"] = hand_ins.pop("Ng, Al: 1.py")
    for name, (text, _) in hand_ins.items():
        if text:
            write(here, text, name)
    lines = cli.json_lines("check-rule", *hand_ins, "--time-limit", 60)
    assert [line["file"] for line in lines] == list(hand_ins)
    for line, (_, finding) in zip(lines, hand_ins.values(), strict=True):
        assert finding in line["summary"] and len(line["summary"]) < 3000
        assert line["matches"] is (finding == "as meant")
    assert (lines[2]["mistakes"][0], lines[2]["error"]) == ("max of the other table", None)
    assert not list(here.rglob("__pycache__"))


def test_the_table(cli, here):
    files = write(here, TEMPLATE), "q", "\x1b[2J.py"
    heading, right, wrong, odd, _, total = cli.output("check-rule", *files).splitlines()
    assert heading == "File        Matches  Finding"
    assert right == "mine.py     yes      as meant"
    assert wrong == "q           no       behaves as q; has 1 table, not 2"
    assert odd.startswith("\\x1b[2J.py  no ") and odd.isprintable()
    assert total == "Matching double: 1 of 3."


def test_one_endless_file_gives_its_line_and_fails(cli, here):
    result = cli("check-rule", write(here, "sum(range(10**15))"), "--json", "--time-limit", 1)
    assert result.exit_code == 2 and "time limit, 1 s" in json.loads(result.stdout)["error"]


def test_a_rule_meant_that_fails_is_refused(cli):
    result = cli("check-rule", "q", "double", "--meant", "sarsaa")
    assert (result.exit_code, result.stdout) == (2, "") and "no rule 'sarsaa'" in result.stderr


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no limit on memory")
def test_memory_is_limited_and_no_process_is_left(cli, here):
    result = cli("check-rule", write(here, STARTS_A_CHILD + "bytes(2**31)"), "--json")
    assert "mine.py:6: MemoryError" in json.loads(result.stdout)["error"]
    assert_the_child_ends(here)


@pytest.mark.posix
def test_ctrl_c_ends_every_process(cli, here):
    file = write(here, STARTS_A_CHILD + "time.sleep(600)")
    with cli.process("check-rule", file, file, "--jobs", 1, "--time-limit", 600) as process:
        while process.poll() is None and not (here / "held").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20)[1].strip() == b"Aborted!"
    assert process.returncode == 1
    assert_the_child_ends(here)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a process's children")
@pytest.mark.parametrize(("name", "copies"), [("SIGTERM", 2), ("SIGHUP", 2), ("SIGTERM", 1)])
def test_a_signal_leaves_no_process_and_no_folder(cli, here, name, copies):
    files = [write(here, STARTS_A_CHILD + "while True: time.sleep(0.01)")] * copies
    temporary, number = here / "temporary", signal.Signals[name]
    temporary.mkdir()
    with cli.process("check-rule", *files, "--jobs", 1, env={"TMPDIR": str(temporary)}) as process:
        while process.poll() is None and not (here / "held").exists():
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(timeout=20) == 128 + number
    assert_the_child_ends(here)
    assert not list(temporary.iterdir())
