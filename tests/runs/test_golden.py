"""Pins the random stream and the arithmetic of a step.

Never regenerate saved/format-1.dqrun or these numbers: users' saved runs depend on them. If a test here
fails, the change under test would make those runs reopen as different ones. Mend the change.
"""

import hashlib
from pathlib import Path

import pytest
from runs.replaying import use_engine

from tui_dq import read_run
from tui_dq.learning.algorithm import TABLE_SIZE
from tui_dq.world.draws import EXPLORE, NOISE, REWARD, bits, draws_at, normal, stream_of

GOLDEN = Path(__file__).parent / "saved" / "format-1.dqrun"
# By step, for q, double and inverse: the start value, the episodes finished and a digest of the tables.
PINNED = {
    1200: [
        ("-0x1.596946fea7ca8p-1", 65, "006ebcf773f1f2b70aa060a3bde26ad1"),
        ("-0x1.1f8a16b8f5a56p+1", 65, "44d3a8fd8b512f9f2fb103e9b76e5ba0"),
        ("-0x1.26cd929aeeb88p+1", 67, "2d0371d408feedb384bbbc7095891329"),
    ],
    1500000: [
        ("-0x1.927db9008ed7ap+0", 169076, "cd2871617a4f85e8541cafc09d970d4b"),
        ("-0x1.9106ab0e8f7d9p+0", 138253, "db3a73cba643a86e8e9abb5f7af95782"),
        ("-0x1.96c9a11e187a0p+0", 169718, "92cbdfbaa30cfcd61ca6109b24ddfe26"),
    ],
}
# By seed and step.
DRAWS = {
    (0, 0): [3809059983, 2794945924, 1884579230],
    (0, 1): [1544401051, 2369550597, 4185320155],
    (2010, 1500000): [2988415109, 2836336791, 90700850],
    (9223372036854775807, 1000000000000000): [2740445625, 2597907334, 2635294590],
}


def fingerprint(run, learner):
    digest = hashlib.sha256(run.tables(learner).astype("<f8").tobytes()).hexdigest()
    return run.start_value(learner).hex(), run.episodes(learner), digest[:32]


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
def test_the_golden_run_begins_with_the_same_bits(monkeypatch, engine):
    run, _ = read_run(GOLDEN)
    use_engine(engine, run, monkeypatch)
    run.go_to(1200)
    assert [fingerprint(run, learner) for learner in range(3)] == PINNED[1200]


def test_the_golden_run_reopens_with_the_same_bits():
    run, step = read_run(GOLDEN)
    run.go_to(step)
    assert all(run.update_counts(learner).max() > TABLE_SIZE for learner in range(3))
    assert [fingerprint(run, learner) for learner in range(3)] == PINNED[step]


def test_the_draws_are_the_same():
    for (seed, step), expected in DRAWS.items():
        draws = draws_at(stream_of(seed), step)
        assert [bits(draws, purpose) for purpose in (EXPLORE, REWARD, NOISE)] == expected
    assert normal(draws_at(stream_of(0), 1)).hex() == "-0x1.330f94da79949p-1"
