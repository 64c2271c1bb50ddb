"""Runs of every rule, with interventions, as the releases saved them and stepped them."""

import hashlib
import json
import warnings
from pathlib import Path

import pytest

import tui_dq

SAVED = Path(__file__).parent / "saved"
# A digest of the 300 steps' lines of `trace --json`.
RECORDED = {
    # Version 1, by 0.1.0
    "eight-rules-q-own": "26f58f8f3a247140",
    "eight-rules-q-shared": "3db7eab5af9b367d",
    "eight-rules-maxmin-shared": "81f082d337d10ad6",
    # Version 2, by 0.2.0
    "five-rules-own": "ef64a5e7aecb2acf",
    "five-rules-shared": "1232141b732ac99d",
    "own-rule": "663070c759b8cb70",
}


@pytest.fixture(autouse=True)
def beside_the_files(monkeypatch):
    monkeypatch.chdir(SAVED)


def reopened(name):
    with warnings.catch_warnings(action="error"):  # A rule whose digest differs gives a warning.
        return tui_dq.read_run(f"{name}.dqrun", ["own_rule.py"] if name == "own-rule" else [])


@pytest.mark.parametrize("name", RECORDED)
def test_every_update_has_the_same_bits(name):
    run, step = reopened(name)
    lines = [record.as_dict() for _ in range(step) for record in run.step_once()]
    assert hashlib.sha256(json.dumps(lines).encode()).hexdigest()[:16] == RECORDED[name]


@pytest.mark.parametrize("name", RECORDED)
def test_saving_it_again_writes_the_same_file(name, tmp_path):
    run, step = reopened(name)
    run.go_to(step)
    tui_dq.save_run(run, tmp_path / "again.dqrun")
    assert (tmp_path / "again.dqrun").read_text("utf-8") == (SAVED / f"{name}.dqrun").read_text("utf-8")
