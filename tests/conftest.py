"""Ways to drive tui-dq. They hold no state, so they last the whole test run and suit Hypothesis too."""

import gc
import json
import os
import subprocess
import sys
from functools import cache
from uuid import uuid4

import pytest
from click.testing import CliRunner
from runs.replaying import interpret

import tui_dq
from tui_dq.cli.main import main

# Slip, gusts, a portal with two exits, two starts, a step limit, every kind of reward, and cells that differ.
FAIRGROUND = """
map = '''
S.~.P
a#~B.
S.~aG
'''
[world]
slip = 0.2
max_steps = 12
step_reward = { values = [-1, 0, 0.5], weights = [3, 2, 1] }
bump_reward = { low = -2, high = 0 }
[learning]
gamma = 0.9
alpha = "1/n^0.7"
epsilon = 0.3
[tiles]
a = {}
P = { to = "a" }
"~" = { wind = "up", wind_strength = [0, 1, 2] }
B = { actions = [{ name = "bet", count = 6, reward = { mean = -0.1, sd = 1 }, to = "stay" },
                 { name = "leave", to = "end" }] }
"""


class Command:
    """The `tui-dq` command: call it to run it in this process, or use `process` for a real one."""

    def __call__(self, *arguments):
        # Without `color`, Click would strip the escape codes that a terminal receives.
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, color=True)

    def output(self, *arguments):
        result = self(*arguments)
        assert (result.exit_code, result.stderr) == (0, "")
        return result.stdout

    def json_lines(self, *arguments):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        lines = self.output(*arguments, "--json").split("\n")[:-1]
        return [json.loads(line, parse_constant=refuse) for line in lines]

    def trace(self, level, steps, *flags):
        return self.json_lines("trace", level, "--steps", steps, *flags)

    def process(self, *arguments, env=None, **streams):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | streams
        command = [sys.executable, "-m", "tui_dq", *map(str, arguments)]
        # Output is buffered, as it is in a user's shell.
        environment = os.environ | {"PYTHONUNBUFFERED": ""} | (env or {})
        return subprocess.Popen(command, env=environment, **streams)


def pytest_configure(config):
    gc.set_threshold(50_000)  # As the command does. Numba and Textual make many objects and little garbage.
    config.addinivalue_line("markers", "posix: needs POSIX, and is skipped on Windows")
    config.addinivalue_line("markers", "compiles_aside: the app compiles any rule, in other processes")


def pytest_collection_finish():
    gc.freeze()  # The modules and the tests last to the end.


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory):
    """Each test, and every process that it starts, has user folders of its own."""
    home = tmp_path_factory.getbasetemp() / f"user-{uuid4().hex}"
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(home / name.lower()))
        yield home


@pytest.fixture(scope="session")
def cli():
    return Command()


@pytest.fixture(scope="session")
def level_file(tmp_path_factory):
    """Save a level's text, and give its path."""

    def save(text, name="level.toml"):
        path = tmp_path_factory.mktemp("level") / name
        path.write_text(text, encoding="utf-8", newline="")
        return str(path)

    return save


@pytest.fixture(scope="session")
def fairground(level_file):
    return level_file(FAIRGROUND)


@pytest.fixture(scope="session")
def new_run():
    """A run at step 0 of a bundled level or a file, measured against Q*."""

    @cache
    def solved(level, gamma):
        world = tui_dq.load(level)
        return world, tui_dq.solve(world, gamma)

    def start(level, **settings):
        world, solution = solved(level, settings.get("gamma"))
        return tui_dq.Run(world, tui_dq.Settings(**settings), solution)

    return start


@pytest.fixture(scope="session")
def bits_of():
    """Every byte that a run's learners hold, and their curves so far."""

    def bits(run):
        held = {}
        for index, batch in enumerate(run._replay.batches):
            arrays = batch.state._asdict() | batch.metrics._asdict() | run.curves(index)[1]
            del arrays["argmax_cache"]  # It only saves time, and only compiled code fills it in.
            for name, array in arrays.items():
                # The bytes between a record's fields are not part of it.
                held[index, name] = array.tolist() if array.dtype.names else array.tobytes()
        return held

    return bits


@pytest.fixture
def interpreted(monkeypatch):
    """Nothing is compiled, which spares a short test of a rare rule some seconds."""
    interpret(monkeypatch)


@pytest.fixture
def general_kernels(monkeypatch):
    """Every level uses the kernel for any number of actions, so a rule is compiled once for all of them."""
    monkeypatch.setattr("tui_dq.runs.batch.UNROLLED", ())


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, as the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
