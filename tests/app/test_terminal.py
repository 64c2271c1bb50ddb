"""The real command in a real pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from tui_dq.explaining.account import kernels_for
from tui_dq.runs.batch import kernel_for
from tui_dq.runs.compiling import NICENESS, compile_here
from tui_dq.runs.saved import save_run

termios = pytest.importorskip("termios", reason="Pseudo-terminals are POSIX only.")

ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
ALTERNATE_SCREEN, CURSOR, MOUSE = "1049", "25", "1000"
START = "from tui_dq.__main__ import start; start()"
COMMAND = ("-c", START)
NO_PRECOMPILING = "from tui_dq.playground.compiler import Precompiler; Precompiler.follow = lambda *_: None\n"
CRASHES_ON_T = (
    "-c",
    "from tui_dq.app.application import Application; Application.action_toggle_theme = lambda _: 1 / 0;"
    + START,
)
NAME = "迷路é"
LEVEL = f"""name = '{NAME}'
map = 'SG'
[tiles]
S = {{ actions = [{{ name = '{NAME}', to = 'end' }}] }}
"""


class Terminal:
    def __init__(self, size):
        self.keyboard, self.device = os.openpty()
        termios.tcsetwinsize(self.device, size[::-1])
        self.settings = termios.tcgetattr(self.device)
        self.received, self.process = b"", None

    def send(self, keys):
        os.write(self.keyboard, keys.encode())

    def resize(self, *size):
        termios.tcsetwinsize(self.device, size[::-1])
        self.process.send_signal(signal.SIGWINCH)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text()[-3000:]
            self._read(0.02)

    def _read(self, seconds):
        if ready := select.select([self.keyboard], [], [], seconds)[0]:
            self.received += os.read(self.keyboard, 1 << 16)
        return ready

    def text(self, start=0):
        return ESCAPE.sub("", self.received[start:].decode(errors="replace"))

    def sees(self, words, after=""):
        """Wait for the words to be painted anew."""
        start = len(self.received)
        self.send(after)
        self.until(lambda: words in self.text(start))

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        while self._read(0):
            pass
        return self.process.returncode

    def modes(self):
        """The private modes that are switched on."""
        switches = dict(re.findall(r"\x1b\[\?(\d+)([hl])", self.received.decode(errors="replace")))
        return {mode for mode, switch in switches.items() if switch == "h"}

    def is_restored(self):
        line_wrap = "7"
        return termios.tcgetattr(self.device) == self.settings and self.modes() - {line_wrap} == {CURSOR}


@contextmanager
def running(*arguments, program=COMMAND, size=(80, 24), precompiles=False, **variables):
    terminal, (flag, code) = Terminal(size), program
    unset = {"NO_COLOR", "FORCE_COLOR", "COLORTERM", "COLUMNS", "LINES", "TUI_DQ_ASCII"}
    inherited = {name: value for name, value in os.environ.items() if name not in unset}
    with subprocess.Popen(
        [sys.executable, flag, code if precompiles else NO_PRECOMPILING + code, *map(str, arguments)],
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal.device),
        env=inherited | {"TERM": "xterm-256color"} | variables,
        start_new_session=True,
    ) as terminal.process:
        try:
            yield terminal
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(terminal.process.pid, signal.SIGKILL)
            os.close(terminal.keyboard)
            os.close(terminal.device)


@pytest.mark.parametrize(
    ("way", "status"),
    [("q", 0), ("\x03", 0), ("t", 1), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (signal.SIGINT, 130)],
)
def test_every_way_out_restores_the_terminal(way, status):
    with running(program=CRASHES_ON_T) as terminal:
        terminal.sees("paused")
        terminal.sees("step 1 ", after=" ")
        assert {ALTERNATE_SCREEN, MOUSE} <= terminal.modes() and CURSOR not in terminal.modes()
        assert termios.tcgetattr(terminal.device) != terminal.settings
        # Without COLORTERM, only the 256 colours are sent.
        assert b"38;5;" in terminal.received and not re.search(rb"[\[;][34]8;2;", terminal.received)
        (terminal.send if isinstance(way, str) else terminal.process.send_signal)(way)
        assert terminal.status() == status
        assert terminal.is_restored()
        assert ("Traceback" in terminal.text()) == (way == "t")


@pytest.mark.parametrize(("flags", "variables"), [(["--ascii"], {}), ([], {"TUI_DQ_ASCII": "1"})])
def test_the_app_in_ascii_sends_nothing_else(flags, variables, level_file):
    with running(*flags, "play", level_file(LEVEL), **variables) as terminal:
        terminal.sees("????e")
        terminal.sees("Q := 0.00 + ", after=" ")
        terminal.sees("Q(s,a) := Q(s,a)", after="m")
        terminal.sees("close", after="?")
        terminal.send("\x03")
        assert terminal.status() == 0
        assert terminal.received.isascii()


@pytest.mark.parametrize("command", [["solve"], ["trace", "--steps", 2]])
def test_commands_in_ascii_send_nothing_else_but_json_keeps_names_whole(command, level_file):
    with running(*command, level_file(LEVEL), "--ascii") as terminal:
        assert terminal.status() == 0
        assert terminal.received.isascii() and "????e" in terminal.text()
    with running(*command, level_file(LEVEL), "--json", TUI_DQ_ASCII="1") as terminal:
        assert terminal.status() == 0
        assert NAME in str(json.loads(terminal.text().splitlines()[0]))


def test_errors_are_in_ascii_too():
    with running("solve", NAME, "--ascii") as terminal:
        assert terminal.status() == 2
        assert terminal.received.isascii() and "????e" in terminal.text()


def test_csv_in_ascii_keeps_names_whole(level_file):
    flags = ("--runs", 2, "--steps", 10, "--csv", "-", "--ascii")
    with running("compare", level_file(LEVEL, f"{NAME}.toml"), *flags) as terminal:
        assert terminal.status() == 0
        assert NAME in terminal.text()


def test_import_in_ascii_writes_the_same_level(cli, level_file):
    arguments = ("import", "frozenlake", level_file("SF\nHG\n", f"{NAME}.txt"))
    with running(*arguments, "--ascii") as terminal:
        assert terminal.status() == 0
        assert terminal.text().splitlines() == cli.output(*arguments).splitlines()


def test_no_color_sends_only_greys():
    with running(NO_COLOR="1", COLORTERM="truecolor") as terminal:
        terminal.sees("paused")
        terminal.sees("step 1 ", after=" ")
        colours = re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", terminal.received)
        assert colours and all(red == green == blue for red, green, blue in colours)


def test_a_dialog_survives_a_window_of_a_few_columns_with_its_text():
    with running(size=(120, 36)) as terminal:
        terminal.sees("paused")
        terminal.sees("step 1 ", after=" ")
        terminal.sees("esc", after="g")
        terminal.sees("1234", after="1234")
        for size, words in [((30, 5), "30×5"), ((5, 36), "5×36"), ((5, 20), "5×20"), ((120, 36), "1234")]:
            terminal.resize(*size)
            terminal.sees(words)
        terminal.sees("step 1,234", after="\r")


def test_a_small_terminal_is_asked_for_room_at_the_start_and_while_playing():
    with running(size=(60, 20)) as terminal:
        terminal.sees("It is 60×20")
        terminal.resize(80, 24)
        terminal.sees("paused")
        terminal.sees("step 2 ", after="p")
        terminal.resize(80, 23)
        terminal.sees("It is 80×23")
        terminal.resize(120, 36)
        terminal.sees("noisy-3x3")
        terminal.resize(79, 24)
        terminal.sees("It is 79×24")
        terminal.send("q")
        assert terminal.status() == 0 and terminal.is_restored()


def test_a_draft_outlives_a_killed_editor(tmp_path, user_folders):
    path = tmp_path / "mine.toml"
    path.write_text("map = 'S..G'\n")
    with running("edit", path) as terminal:
        terminal.sees("mine.toml")
        terminal.send("\x1b[C2 ")
        terminal.until(lambda: list(user_folders.rglob("*.json")))
        terminal.process.kill()
        assert terminal.status() == -signal.SIGKILL
    assert path.read_text() == "map = 'S..G'\n"
    with running("edit", path) as terminal:
        terminal.sees("Unsaved work")
        terminal.sees("unsaved", after="\r")
        terminal.send("\x13")
        terminal.until(lambda: path.read_text() == "map = 'S#.G'\n")


def test_saving_a_reopened_run_suggests_its_own_file(tmp_path, monkeypatch, new_run):
    monkeypatch.chdir(tmp_path)
    save_run(new_run("casino"), "kept.dqrun")
    with running("play", "kept.dqrun") as terminal:
        terminal.sees("truly worth")
        terminal.sees("kept.dqrun", after="\x13")


def test_keys_typed_before_the_first_frame_and_bad_mouse_reports_keep_their_order():
    with running() as terminal:
        terminal.sees("step 124 ", after="g123\r ")
        for step, noise in enumerate(
            [b"\x1b[MC\x84\x28", b"\x1b[<32;NaN;NaNM", b"\xff\xc3", b"\x1b[M \xc3\xa9"]
        ):
            os.write(terminal.keyboard, b"g2%b%d\r" % (noise, step))
            terminal.sees(f"step 2{step} ")
        terminal.sees("step 57 ", after="l\x1bg56\r\x10\x1b[6~\x1b ")
        terminal.send("\x11")
        assert terminal.status() == 0 and terminal.is_restored()


def test_the_app_draws_on_the_terminal_when_errors_go_to_a_file(tmp_path):
    log = tmp_path / "log.txt"
    redirect = f"import os; os.dup2(os.open({str(log)!r}, os.O_WRONLY | os.O_CREAT), 2); "
    with running(program=("-c", redirect + CRASHES_ON_T[1])) as terminal:
        terminal.sees("paused")
        terminal.send("t")
        assert terminal.status() == 1 and terminal.is_restored()
    assert "ZeroDivisionError" in log.read_text() and "\x1b" not in log.read_text()


def patched(code):
    """The command, after some code has changed the app. Unmounting the playground makes a file."""
    return (
        "-c",
        f"""
import ctypes, pathlib, threading
from tui_dq.app import terminal
from tui_dq.app.application import Application
from tui_dq.playground.screen import Playground
from tui_dq.widgets import screens
from tui_dq.__main__ import start
def fail(error): raise error
def stick(wait): pathlib.Path("stuck").touch(); wait()
Playground.on_unmount = lambda _: pathlib.Path("unmounted").touch()
terminal.PATIENCE_SECONDS = 0.3
{code}
start()""",
    )


ON_T = "Application.action_toggle_theme = lambda app: "


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (ON_T + "threading.Thread(target=lambda: 1 / 0).start()", 1, "ZeroDivisionError"),
        (ON_T + "(app.panic('Gave up'), app.exit(), fail(KeyError()))", 1, "KeyError"),
        ("Playground.on_mount = lambda _: fail(BrokenPipeError())", 1, "BrokenPipeError"),
        (ON_T + "fail(MemoryError())", 2, "not enough memory"),
        (
            ON_T + "screens.start_task(app, screens.in_background(lambda: fail(MemoryError())))",
            2,
            "not enough memory",
        ),
    ],
    ids=["thread", "then exit", "load", "memory in an action", "memory in a worker"],
)
def test_no_crash_exits_0(code, status, words, here):
    with running(program=patched(code)) as terminal:
        terminal.until(lambda: ALTERNATE_SCREEN.encode() in terminal.received)
        terminal.until(lambda: terminal.modes() >= {"2004"} or terminal.process.poll() is not None)
        terminal.send("t")
        assert terminal.status() == status and terminal.is_restored()
        assert words in terminal.text() and ("Traceback" in terminal.text()) == (status == 1)


@pytest.mark.parametrize(("way", "status"), [("\x03", 130), (signal.SIGTERM, 143), ("close", 129)])
def test_a_stuck_app_still_ends_and_unmounts_its_screens(way, status, here):
    with running(program=patched(ON_T + "stick(threading.Event().wait)")) as terminal:
        terminal.sees("paused")
        terminal.send("t")
        terminal.until((here / "stuck").exists)
        if way == "close":
            with open(os.devnull) as nothing:  # noqa: PTH123
                os.dup2(nothing.fileno(), terminal.keyboard)
            assert terminal.process.wait(60) == status
        else:
            (terminal.send if isinstance(way, str) else terminal.process.send_signal)(way)
            assert terminal.status() == status and terminal.is_restored()
    assert (here / "unmounted").exists()


def test_a_signal_ends_an_app_that_is_stuck_in_compiled_code(here):
    sleep_for_ever = "lambda: list(map(ctypes.CDLL(None).sleep, [60] * 100))"
    with running(program=patched(f"{ON_T}stick({sleep_for_ever})")) as terminal:
        terminal.sees("paused")
        terminal.send("t")
        terminal.until((here / "stuck").exists)
        terminal.process.terminate()
        assert terminal.status() == 143 and terminal.is_restored()


def test_a_compiler_starts_unasked_at_low_priority_and_ends_with_the_app(tmp_path):
    with running(precompiles=True, NUMBA_CACHE_DIR=str(tmp_path)) as terminal:
        app = psutil.Process(terminal.process.pid)
        terminal.until(lambda: any(child.nice() >= NICENESS for child in app.children()))
        [compiler] = app.children()
        terminal.sees("step 1 ", after=" ")
        terminal.send("q")
        assert terminal.status() == 0
        with suppress(psutil.NoSuchProcess):
            terminal.until(lambda: compiler.status() == psutil.STATUS_ZOMBIE)
        assert not list(tmp_path.rglob("*.nbc"))


def test_cached_kernels_are_loaded_unasked_and_start_no_process(new_run, here):
    run = new_run("noisy-3x3")
    compile_here([*kernels_for(run), *(kernel_for(run.world, learner) for learner in run.learners)])
    code = """
from tui_dq.playground.compiler import Precompiler
from tui_dq.learning.jit import kernels
from tui_dq.runs import compiling
compiling._start_process = lambda *_: fail(AssertionError("A process was started."))
Precompiler._finish = lambda *_: pathlib.Path(f"loaded-{len(kernels._compiled)}").touch()
"""
    with running(program=patched(code), precompiles=True) as terminal:
        terminal.until(lambda: any(here.glob("loaded-*")) or terminal.process.poll() is not None)
        assert (here / "loaded-5").exists(), terminal.text()[-3000:]
