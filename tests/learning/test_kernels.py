"""Compiling takes seconds for each rule and number of actions, so these tests share a few kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from runs.replaying import EVENTS, afresh, use_engine

import tui_dq
from tui_dq.learning.algorithm import TABLE_SIZE
from tui_dq.learning.jit.cache import MOST_KERNELS, CachedKernel
from tui_dq.learning.rules import RULES
from tui_dq.runs.batch import Batch, Request, sampling_for
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.events import SetValue

LEARNERS = "double,q:initial=2,double:coin=alternate:alpha=1/n,double:coin=always-a"
# It stands in for the real loop, which takes far longer to compile.
TINY_LOOP = """
def tiny(algorithm, answer, mdp, sampling, states, metrics, samples, actions, log, shares, coin, steps):
    answer[0] = {}
"""
RUN_IT = """
import numpy as np
from tui_dq.support.compilable import compilable
from tui_dq.learning.jit import kernels
from tui_dq.learning import learner, rules

kernels.advance = compilable(rules.tiny)
kernel = kernels.LearningKernel(learner.learner_of(rules.q), 4, False)
arguments = (np.zeros(1, int), *[0] * 10)
kernel.compile(arguments)
kernel.function(*arguments)
print(arguments[0][0])
"""


@pytest.mark.parametrize("experience", ["own", "shared"])
@pytest.mark.parametrize("level", ["noisy-3x3", "frozen-lake", "casino", "fairground"])
def test_compiled_steps_give_the_bits_of_interpreted_ones(new_run, bits_of, fairground, level, experience):
    learners = LEARNERS + ",inverse" * (level == "frozen-lake")
    level = fairground if level == "fairground" else level
    slow, fast = (new_run(level, learners=learners, experience=experience, seed=2**63 - 1) for _ in range(2))
    for _ in range(600):
        slow.step_once()
    compile_here(fast.kernels)
    fast.go_to(600)
    assert bits_of(fast) == bits_of(slow)


@pytest.mark.parametrize("name", RULES)
def test_every_rule_has_the_bits_of_single_steps_in_a_comparisons_kernel(new_run, fairground, name):
    level = "noisy-3x3" if name in ("clipped", "weighted", "maxmin", "ensemble", "averaged") else fairground
    run = new_run(level, learners=name, seed=5)
    for _ in range(700):
        run.step_once()
    sampling = sampling_for(run.world, run.solution, np.array([700]))
    batch = Batch(run.world, run.learners[0], sampling, [5])
    compile_here([batch.kernel])
    batch.advance(Request(700))
    assert batch.kernel.function and batch.values[0].tobytes() == run.tables(0).tobytes()
    assert batch.start_value() == run.start_value(0)


LONG_ROWS = """
map = "SB"
[learning]
alpha = 0.5
epsilon = 0.3
[tiles]
B = { actions = [{ name = "bet", count = 60, reward = { values = [-1, 0, 1] }, to = "stay" },
                 { name = "leave", count = 2, to = "end" }] }
"""


@tui_dq.rule(tables=2)
def every_argmax(tables, coin):
    """It acts on the mean, selects on one table, and looks up the highest of the minimum."""
    lowest = tables.minimum()
    best = tables[coin].argmax()
    return tui_dq.Lookup(tables[coin], tables[coin], best, lowest, (lowest[best] + lowest.max()) / 2)


def test_the_argmax_cache_changes_no_bit(new_run, bits_of, level_file):
    events = [SetValue(step, "every_argmax", "A", (0, 1), f"bet {step // 100}", 9.0) for step in (700, 1500)]
    fast = afresh(new_run(level_file(LONG_ROWS), learners=(every_argmax,)), events)
    assert all(kernel.caches_argmax for kernel in fast.kernels)
    compile_here(fast.kernels)
    assert all(kernel.function for kernel in fast.kernels)
    for step in (*range(70, 1500, 70), 4000, 900, 3000):  # The last steps of each jump are taken in Python.
        fast.go_to(step)
    slow = afresh(fast)
    for _ in range(3000):
        slow.step_once()
    assert bits_of(fast) == bits_of(slow)


@pytest.mark.parametrize("count", [TABLE_SIZE - 10, 10**14])
def test_the_bits_agree_past_the_end_of_the_table_of_rates(new_run, bits_of, count):
    slow, fast = (new_run("noisy-3x3") for _ in range(2))
    for run in (slow, fast):
        for learner in range(2):
            counts = run.update_counts(learner)
            counts.flags.writeable = True  # No test could take so many steps.
            counts[:] = count
    for _ in range(500):
        slow.step_once()
    compile_here(fast.kernels)
    fast.go_to(500)
    assert slow.update_counts(1).max() > TABLE_SIZE
    assert bits_of(fast) == bits_of(slow)


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
@pytest.mark.parametrize("experience", ["own", "shared"])
def test_a_log_holds_what_the_records_say(new_run, fairground, monkeypatch, experience, engine):
    logged, stepped = (afresh(new_run(fairground, experience=experience), EVENTS[:-3]) for _ in range(2))
    fork = logged.fork()
    use_engine(engine, logged, monkeypatch)
    for rows in zip(*fork.log(150), strict=True):
        for row, record in zip(rows, stepped.step_once(), strict=True):
            update = record.update
            assert row["updated"] == update.lookup.updated.index
            for name in ("state", "action", "old", "new", "ended_episode"):
                assert row[name] == getattr(update, name)


def test_the_disk_cache_survives_damage_and_never_runs_or_keeps_an_old_engine(tmp_path):
    package, cache = tmp_path / "tui_dq", tmp_path / "cache"
    source, unwanted = Path(tui_dq.__file__).parent, shutil.ignore_patterns("*.nb?", "app")
    shutil.copytree(source, package, ignore=unwanted, copy_function=shutil.copy)  # Wine lacks copy2's call.

    def edit(answer):
        with (package / "learning" / "rules.py").open("a") as rules:
            rules.write(TINY_LOOP.format(answer))

    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        return int(subprocess.check_output([sys.executable, "-c", RUN_IT], cwd=tmp_path, env=environment))

    edit(1)
    assert run() == 1
    for pattern, padding in (("*.nbi", b""), ("*.nbc", b"\0")):
        (file,) = cache.rglob(pattern)
        whole = file.read_bytes()
        file.write_bytes(whole[:200] + padding * (len(whole) - 200))
        assert run() == 1
    edit(2)
    assert run() == 2
    for compiled in ("learning/user_rules/guarded.py", "explaining/attribution.py"):
        (kernel,) = cache.rglob("*.nbc")
        with (package / compiled).open("a") as file:
            file.write("# This file has compiled code too.\n")
        assert run() == 2
        assert not kernel.exists()


def test_the_disk_cache_keeps_the_kernels_used_last(tmp_path):
    cached = [CachedKernel(tmp_path, "engine", str(number)) for number in range(MOST_KERNELS + 2)]
    for age, kernel in enumerate(cached):
        (file := tmp_path / f"kernels.{kernel.name}-1.nbc").touch()
        os.utime(file, (age, age))
    cached[0].record_use()
    assert cached[0].is_whole()
    left = {file.name for file in tmp_path.glob("*.nbc")}
    assert left == {f"kernels.{kernel.name}-1.nbc" for kernel in [cached[0], *cached[3:]]}
