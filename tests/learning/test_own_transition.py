"""A user's rule that takes the transition."""

import pytest
from rule_files import with_transition, write

import tui_dq
from tui_dq import InputError, Lookup, Transition, rule
from tui_dq.runs.compiling import compile_here

EVERYTHING = with_transition(
    "hopeful = mine - t.previous[coin] + 1 / (1 + t.counts[coin]).sqrt()",
    "selected = (hopeful.epsilon_greedy(t.epsilon) + mine.one_hot(mine.argmax())) / 2",
    "nudge = (t.reward - t.here[coin][t.action]) / (1 + t.counts_here[coin][t.action])",
    "value = 0.5 * (other.expectation(selected) + other[t.next_action]) + 0.1 * nudge",
    "if mixes_rows and t.counts_here[0][t.action] > 20: value = (mine + t.here[0]).max()",
    tables=2,
).replace("t: Transition", "t: Transition, mixes_rows=0")


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """One path, so one kernel."""
    folder = tmp_path_factory.mktemp("rule")
    return str(folder / write(folder, EVERYTHING))


def test_it_is_told_what_the_records_say(fairground):
    told = []

    @rule(tables=1)
    def spy(tables, coin, t: Transition):
        only = tables[0]
        told.append((t.action, t.reward, t.here[0][t.action], t.counts_here[0][t.action], list(t.counts[0])))
        return Lookup(only, only, only.argmax(), only, only.max())

    run = tui_dq.Run(fairground, tui_dq.Settings(learners="spy", rules=(spy,)))
    for _ in range(100):
        counts = run.update_counts(0)[:, 0].copy()
        (record,) = run.step_once()
        assert told[-1][:4] == (record.update.action, record.reward, record.old, counts[record.entry])
        if not record.terminated:
            assert told[-1][4] == list(counts[run.world.row(record.update.next)])


def test_a_rule_that_uses_all_of_it_gives_the_same_bits_compiled(new_run, bits_of, fairground, everything):
    stepped, jumped = (new_run(fairground, learners=everything, epsilon="1/n^0.3") for _ in "12")
    for _ in range(400):
        stepped.step_once()
    compile_here(jumped.kernels)
    assert all(kernel.function for kernel in jumped.kernels)
    jumped.go_to(400)
    assert bits_of(jumped) == bits_of(stepped)


def failure(run, step):
    with pytest.raises(InputError) as caught:
        run.go_to(step)
    return str(caught.value), run.step


@pytest.mark.parametrize(
    "value",
    [
        "(mine + t.here[0]).max()",
        "(t.here[0] - mine).max()",
        "mine.blend(t.here[0], 0.5).max()",
        "t.here[0].blend(mine, 0.5).max()",
        "mine.expectation(t.here[0].epsilon_greedy(0.1))",
        "t.here[0].expectation(mine.epsilon_greedy(0.1))",
    ],
)
def test_mixing_rows_of_different_lengths_is_an_error(new_run, level_file, here, value):
    level = level_file('map = "SX."\n[tiles]\nX = { actions = [{ name = "back", to = "S" }] }')
    file = write(here, with_transition("selected = 0", f"value = {value}"))
    message, _ = failure(new_run(level, learners=file, epsilon=1), 100)
    assert "mine.py:8: IndexError" in message


def test_compiled_code_meets_that_error_at_the_same_step(new_run, fairground, everything):
    stepped, jumped = (new_run(fairground, learners=f"{everything}:mixes_rows=1", epsilon=1) for _ in "12")
    with pytest.raises(InputError) as caught:
        for _ in range(20_000):
            stepped.step_once()
    compile_here(jumped.kernels)
    assert all(kernel.function for kernel in jumped.kernels)
    assert failure(jumped, 20_000) == (str(caught.value), stepped.step)
    assert stepped.step > 100 and "IndexError" in str(caught.value)
