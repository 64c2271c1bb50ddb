import numpy as np
import pytest

from tui_dq import Run, Settings
from tui_dq.runs.curves import MAX_STEP, MOST_POINTS, RUN_POINTS, points_until


def measure(run):
    """The start value, the bias and the error, straight from the tables."""
    world, truth = run.world, run.solution
    acting = run.tables(0).mean(axis=1)
    best = np.maximum.reduceat(acting, world.first_entry[:-1])
    errors = (acting - truth.q)[truth.reachable[world.state_of_entry]]
    return best[world.starts].mean(), (best - truth.values)[truth.reachable].mean(), np.mean(errors**2) ** 0.5


@pytest.mark.parametrize("learner", ["q", "double:initial=3"])
@pytest.mark.parametrize(
    ("level", "steps"), [("fairground", 100), ("fairground", 1100), ("casino", 1100), ("walled", 600)]
)
def test_curves_equal_a_direct_calculation(new_run, fairground, level_file, level, steps, learner):
    files = {"fairground": fairground, "walled": level_file("S.G#..\n...#.H", "walled.txt")}
    run = new_run(files.get(level, level), learners=learner)
    measures, rewards, begins, wrong, begin = [], [], [], [], True
    finished, episode = np.zeros((steps, 3)), []
    for step in range(steps):
        (record,) = run.step_once()
        measures.append(measure(run))
        rewards.append(record.reward)
        begins.append(begin)
        wrong.append(begin and not run.solution.optimal[record.entry])
        begin = record.terminated or record.truncated
        episode.append(record.reward)
        if begin:
            finished[step], episode = (1, sum(episode), len(episode)), []

    x, curves = run.curves(0)
    expected = dict(zip(["start_value", "bias", "error"], np.array(measures)[x - 1].T, strict=True))
    rewards, begins, wrong = (np.reshape(each[: x[-1]], (len(x), -1)) for each in (rewards, begins, wrong))
    expected["reward_per_step"] = rewards.mean(axis=1)
    episodes, returns, lengths = finished[: x[-1]].reshape(len(x), -1, 3).sum(axis=1).T
    with np.errstate(invalid="ignore"):
        expected["return_per_episode"], expected["steps_per_episode"] = returns / episodes, lengths / episodes
        expected["wrong_first_action"] = wrong.sum(axis=1) / begins.sum(axis=1)
    assert curves.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_allclose(curves[name], values, atol=1e-9, err_msg=name)
    assert run.start_value(0) == pytest.approx(measures[-1][0])
    assert run.error(0) == pytest.approx(expected["error"][-1])
    smoothed = [rewards[max(0, point - 4) : point + 1].mean() for point in range(len(x))]
    np.testing.assert_allclose(run.curves(0, window=5)[1]["reward_per_step"], smoothed, atol=1e-9)


@pytest.mark.parametrize("initial", [1e6, 1e9])
def test_the_error_keeps_its_digits_after_a_far_start(new_run, level_file, initial):
    level = level_file('map = "S..G"\n[world]\nmoves = ["right"]')
    run = new_run(level, learners="q", initial=initial, alpha=0.3)
    run.go_to(240)
    assert run.error(0) == pytest.approx(measure(run)[2], abs=1e-4)


def test_without_a_solution_only_the_curves_that_need_none_are_drawn(new_run):
    run = Run(new_run("casino").world, Settings())
    run.go_to(5)
    assert set(run.curves(0)[1]) == {
        "start_value",
        "reward_per_step",
        "return_per_episode",
        "steps_per_episode",
    }
    assert run.error(0) is None


@pytest.mark.parametrize("step", [1, 255, 256, 257, 512, 513, 10**6, 2**40 + 1, MAX_STEP])
def test_points_are_evenly_spaced_up_to_the_present(step):
    x = RUN_POINTS[points_until(step)]
    assert set(np.diff(x, prepend=0)) == {x[0]}
    assert step - x[0] < x[-1] <= step
    assert min(step, MOST_POINTS // 2) <= len(x) <= MOST_POINTS
