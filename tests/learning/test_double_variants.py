"""Clipped, weighted, maxmin, ensemble and averaged, over whole runs."""

import pytest

import tui_dq

START_VALUES = {"weighted": 5.0, "averaged": 2.8, "maxmin": -1.7, "clipped": -3.7, "ensemble": -6.5}


def test_start_values_match_a_separate_simulation():
    settings = tui_dq.Settings(learners=",".join(START_VALUES))
    comparison = tui_dq.compare(tui_dq.load("noisy-3x3"), settings, runs=400, steps=10_000)
    found = {name: comparison[name].curves["start_value"].mean[-1] for name in START_VALUES}
    assert found == pytest.approx(START_VALUES, abs=0.7)  # Each side has a standard error of up to 0.2.


@pytest.mark.parametrize(("general", "special"), [("maxmin:tables=1", "q"), ("ensemble:tables=2", "double")])
def test_a_general_rule_holds_its_special_case(new_run, bits_of, fairground, general, special):
    for level in ("noisy-3x3", fairground):
        runs = [new_run(level, learners=name, seed=3) for name in (general, special)]
        for run in runs:
            run.go_to(1500)
        assert bits_of(runs[0]) == bits_of(runs[1])


@pytest.mark.parametrize("name", START_VALUES)
def test_jumps_both_ways_equal_single_steps(new_run, bits_of, name, interpreted):
    stepped, jumped = (new_run("noisy-3x3", learners=name) for _ in range(2))
    for _ in range(700):
        stepped.step_once()
    jumped.go_to(1500)
    jumped.go_to(700)
    assert bits_of(jumped) == bits_of(stepped)
    assert jumped.records[0].as_dict() == stepped.records[0].as_dict()
