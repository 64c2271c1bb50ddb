"""The public Python interface."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from copiers import COPIERS
from rule_files import looking_up, write

import tui_dq


def test_importing_and_stepping_load_neither_textual_nor_numba():
    code = (
        "import sys; from tui_dq import *; Run(load('casino')).go_to(100);"
        "print({'textual', 'numba'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "set()\n"


def test_the_public_names_are_typed():
    """Any name that mypy could not see would be `Any`, through the module's `__getattr__`."""
    stub = (
        Path(tui_dq.__file__).read_text("utf-8").partition("if TYPE_CHECKING:")[2].partition("__version__")[0]
    )
    assert set(tui_dq.__all__) <= set(stub.replace(",", " ").split())
    assert Path(tui_dq.__file__).with_name("py.typed").exists()


def test_a_run_gives_the_records_that_trace_prints(cli):
    run = tui_dq.Run(tui_dq.load("casino"), tui_dq.Settings(seed=4))
    news = [record.new for _ in range(30) for record in run.step_once()]
    assert news == [line["new"] for line in cli.trace("casino", 30, "--seed", 4)]


def test_numpy_numbers_serve_as_settings(tmp_path):
    world = tui_dq.load("casino")
    plain = tui_dq.Run(world, tui_dq.Settings(seed=3, gamma=0.5))
    run = tui_dq.Run(world, tui_dq.Settings(seed=np.int64(3), gamma=np.float32(0.5)))
    for each in (plain, run):
        each.go_to(np.int64(20))
    tui_dq.save_run(run, tmp_path / "run.dqrun")
    assert tui_dq.read_run(tmp_path / "run.dqrun")[0].settings == plain.settings
    assert (run.tables(1) == plain.tables(1)).all()
    assert "10 seeds" in tui_dq.compare(world, runs=np.int64(10), steps=np.int64(50)).verdict


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_run_or_result_behaves_as_the_original(copier, here):
    @tui_dq.rule(tables=1)
    def halved(tables, coin):
        return tui_dq.Lookup(tables[0], tables[0], 0, tables[0], tables[0].max() / 2)

    file = write(here, looking_up("half(other[best])", "def half(x): return x / 2\n"))
    world = tui_dq.load("noisy-3x3")
    run = tui_dq.Run(world, tui_dq.Settings(learners=["weighted", halved, file]), tui_dq.solve(world))
    run.go_to(100)
    twin = copier(run)
    twin.go_to(300)
    assert run.step == 100
    for step in (300, 40):
        run.go_to(step)
        twin.go_to(step)
        assert [each.as_dict() for each in copier(twin.records)] == [each.as_dict() for each in run.records]
        assert twin.error(2) == run.error(2)
    comparison = tui_dq.compare("casino", runs=10, episodes=5)
    study = copier(tui_dq.Study(comparison.plan))
    study.run()
    assert copier(comparison).verdict == study.comparison.verdict == comparison.verdict


def test_names_lists_and_round_floats_serve_as_arguments():
    settings = tui_dq.Settings(learners=["q", "double"])
    assert settings == tui_dq.Settings()
    assert "10 seeds" in tui_dq.compare("casino", settings, runs=1e1, steps=5e1).verdict
    assert tui_dq.solve("cliff").start_value == -13


@pytest.mark.parametrize(
    "call",
    [
        lambda: tui_dq.Settings(learners=None),
        lambda: tui_dq.Settings(seed=1.5),
        lambda: tui_dq.Settings(rules=[len]),
        lambda: tui_dq.Run("casino", "q,double"),
        lambda: tui_dq.Run("casino", tui_dq.Settings(gamma=[1])),
        lambda: tui_dq.Run("casino", tui_dq.Settings(alpha=[1])),
        lambda: tui_dq.Run("casino").go_to(2.5),
        lambda: tui_dq.Run("casino", solution=tui_dq.solve("casino", gamma=0.5)),
        lambda: tui_dq.Run("casino", solution=tui_dq.solve("jackpot")),
        lambda: tui_dq.compare(3),
        lambda: tui_dq.compare("casino", runs="many"),
        lambda: tui_dq.compare("casino", jobs=-1),
    ],
)
def test_a_wrong_argument_is_an_input_error(call):
    with pytest.raises(tui_dq.InputError):
        call()


def test_an_error_can_come_back_from_another_process():
    with pytest.raises(tui_dq.NoFiniteAnswer) as caught:
        tui_dq.solve("five-by-five", gamma=1)
    with pytest.raises(tui_dq.InputError) as unread:
        tui_dq.loads("map = 'S?'")
    for error in (caught.value, unread.value):
        copied = pickle.loads(pickle.dumps(error))
        assert (type(copied), str(copied), copied.cell) == (type(error), str(error), error.cell)
