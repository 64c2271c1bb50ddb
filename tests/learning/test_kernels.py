"""Compiling takes seconds for each rule and number of actions, so these tests share a few kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tui_dq
from tui_dq.jit import kernels
from tui_dq.jit.cache import MOST_KERNELS, CachedKernel
from tui_dq.learning.schedule import TABLE_SIZE

LEARNERS = "double,q:initial=2,double:coin=alternate:alpha=1/n,double:coin=always-a"
# It stands in for the real loop, which takes far longer to compile.
TINY_LOOP = """
def tiny(algorithm, answer, world, gauges, memories, lead, tape, in_full, steps):
    answer[0] = {}
"""
RUN_IT = """
import numpy as np
from tui_dq.compilable import compilable
from tui_dq.jit import kernels
from tui_dq.learning import rows, rules, step

kernels.advance = compilable(rules.tiny)
algorithm, arguments = step.Algorithm(rules.q.look_up, rows.mean, 1, 4), (np.zeros(1, int), *[0] * 7)
kernels.compile_kernel(algorithm, arguments)
kernels.compiled(algorithm)(*arguments)
print(arguments[0][0])
"""


def compile_for(run):
    run.team.compile()
    assert run.team.is_compiled
    return run


@pytest.mark.parametrize("experience", ["own", "shared"])
@pytest.mark.parametrize("level", ["noisy-3x3", "frozen-lake", "casino", "fairground"])
def test_compiled_steps_give_the_bits_of_interpreted_ones(new_run, bits_of, fairground, level, experience):
    learners = LEARNERS + ",inverse" * (level == "fairground")
    level = fairground if level == "fairground" else level
    slow, fast = (new_run(level, learners=learners, experience=experience, seed=2**63 - 1) for _ in range(2))
    for _ in range(600):
        slow.step_once()
    compile_for(fast).replay.skip(600)
    assert bits_of(fast) == bits_of(slow)
    for compiled, interpreted in zip(fast.team.members, slow.team.members, strict=True):
        assert compiled.samples.tobytes() == interpreted.samples.tobytes()


@pytest.mark.parametrize("count", [TABLE_SIZE - 10, 10**14])
def test_the_bits_agree_past_the_end_of_the_table_of_rates(new_run, bits_of, count):
    slow, fast = (new_run("noisy-3x3", epsilon="1/n^0.05") for _ in range(2))
    for member in [*slow.team.members, *fast.team.members]:
        member.memory.updates[:] = member.memory.visits[:] = count
    for _ in range(500):
        slow.step_once()
    compile_for(fast).replay.skip(500)
    assert slow.update_counts(1).max() > TABLE_SIZE
    assert bits_of(fast) == bits_of(slow)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("experience", ["own", "shared"])
def test_a_tape_holds_what_the_records_say(new_run, fairground, monkeypatch, experience, compiled):
    taped, stepped = (new_run(fairground, experience=experience) for _ in range(2))
    if compiled:
        compile_for(taped)
    else:
        monkeypatch.setattr(kernels, "compiled", lambda _: None)
    for frames in zip(*taped.replay.tape(150), strict=True):
        for frame, record in zip(frames, stepped.step_once(), strict=True):
            lookup = record.update.lookup
            expected = record.move._asdict() | {
                "updated": lookup.updated.index,
                "old": record.update.old,
                "new": record.update.new,
                "over": record.terminated or record.truncated,
            }
            assert {name: frame[name] for name in expected} == expected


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
    assert len(list(cache.rglob("*.nbc"))) == 1


def test_the_disk_cache_keeps_the_kernels_used_last(tmp_path):
    cached = [CachedKernel(tmp_path, "engine", str(number)) for number in range(MOST_KERNELS + 2)]
    for age, kernel in enumerate(cached):
        (file := tmp_path / f"kernels.{kernel.name}-1.nbc").touch()
        os.utime(file, (age, age))
    cached[0].record_use()
    assert cached[0].is_whole()
    left = {file.name for file in tmp_path.glob("*.nbc")}
    assert left == {f"kernels.{kernel.name}-1.nbc" for kernel in [cached[0], *cached[3:]]}
