"""Runs of all eight rules of 0.1.0, with interventions, as that release saved them and stepped them."""

import hashlib
import json
from pathlib import Path

import pytest

import tui_dq

# By the first learner and the experience: a digest of the 300 steps' lines of `trace --json`.
RECORDED = {
    "q-own": "26f58f8f3a247140",
    "q-shared": "3db7eab5af9b367d",
    "maxmin-shared": "81f082d337d10ad6",
}


@pytest.mark.parametrize("name", RECORDED)
def test_every_update_has_the_same_bits(name):
    run, step = tui_dq.read_run(Path(__file__).parent / "saved" / f"eight-rules-{name}.dqrun")
    lines = [record.as_dict() for _ in range(step) for record in run.step_once()]
    assert hashlib.sha256(json.dumps(lines).encode()).hexdigest()[:16] == RECORDED[name]
