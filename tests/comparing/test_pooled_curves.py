"""The curves that are pooled over runs: reward per step, and return and steps per episode."""

import numpy as np
import pytest

import tui_dq


def totals_between_points(run, axis, points):
    """Reward, steps, and the finished episodes' count, return and length, from single steps."""
    totals, episode = np.zeros((len(points), 5)), []
    for index, point in enumerate(points):
        while (run.step if axis == "step" else run.episodes(0)) < point:
            (record,) = run.step_once()
            episode.append(record.reward)
            totals[index, :2] += record.reward, 1
            if record.terminated or record.truncated:
                totals[index, 2:] += 1, sum(episode), len(episode)
                episode = []
    return totals


@pytest.mark.parametrize(("axis", "points"), [("step", [15, 30, 45]), ("episode", [2, 4, 6])])
def test_pooled_curves_are_ratios_of_sums_with_their_standard_errors(compare, new_run, axis, points):
    runs = 24  # more than the first batch holds
    report = compare("four-by-three", f"--runs {runs} --{axis}s {points[-1]} --points 3 --learners q")
    singles = [new_run("four-by-three", seed=seed, learners="q") for seed in range(runs)]
    reward, steps, episodes, returns, lengths = np.moveaxis(
        [totals_between_points(run, axis, points) for run in singles], 2, 0
    )
    assert np.ptp(episodes if axis == "step" else steps, axis=0).all()
    for name, (top, bottom) in {
        "reward_per_step": (reward, steps),
        "return_per_episode": (returns, episodes),
        "steps_per_episode": (lengths, episodes),
    }.items():
        curve, count = report["learners"]["q"][name], (bottom > 0).sum(axis=0)
        mean = top.sum(axis=0) / bottom.sum(axis=0)
        se = np.sqrt(((top - mean * bottom) ** 2).sum(axis=0) * count / (count - 1)) / bottom.sum(axis=0)
        assert curve["mean"] == pytest.approx(mean)
        assert curve["se"] == pytest.approx(se)
        assert curve["sd"] == pytest.approx(se * np.sqrt(count))


def test_reward_per_step_over_episodes_401_to_500_of_the_cliff(compare):
    report = compare("cliff", "--runs 200 --episodes 500 --points 5 --learners q")
    curve = report["learners"]["q"]["reward_per_step"]
    assert abs(curve["mean"][-1] + 2.97) < 3.5 * curve["se"][-1] < 0.2


def test_the_return_replaces_a_flat_reward_per_step(cli):
    printed = cli.output("compare", "windy", "--runs", 4, "--steps", 3000, "--chart=all")
    assert "Return per episode" in printed and "Steps per episode" in printed
    assert "Reward per step ─" not in printed and "Reward per step:" not in printed


@pytest.mark.usefixtures("general_kernels")
def test_curves_that_are_apart_on_a_zoomed_chart_are_not_said_to_overlap(cli):
    printed = cli.output("compare", "cliff", "--learners", "sarsa,expected-sarsa", "--runs", 100)
    assert "zoomed in" in printed and "overlap" not in printed.split("Bands:")[0]


def test_a_continuing_task_shows_reward_per_step(cli):
    printed = cli.output("compare", "five-by-five", "--runs", 4, "--steps", 30)
    assert "Reward per step" in printed and "per episode" not in printed


def test_before_any_episode_finishes_there_is_no_value_and_the_chart_says_so(cli, compare):
    curve = compare("windy", "--runs 4 --steps 10 --points 2")["learners"]["q"]["return_per_episode"]
    assert curve == {"mean": [None, None], "se": [None, None], "sd": [None, None]}
    assert "No episode has finished." in cli.output(
        "compare", "windy", "--runs", 4, "--steps", 10, "--spread"
    )


def test_a_figure_joins_the_points_that_have_a_value():
    comparison = tui_dq.compare("windy", runs=1, steps=3000)
    returns = comparison["q"].curves["return_per_episode"].mean
    known = ~np.isnan(returns)
    assert 1 < known.sum() < len(returns)
    (axes,) = comparison.figure(chart="return_per_episode").axes
    assert axes.lines[0].get_ydata().tolist() == returns[known].tolist()


def test_the_first_episodes_do_not_flatten_the_cliffs_returns(cli):
    figure = tui_dq.compare("cliff", runs=100).figure()
    (axes,) = (each for each in figure.axes if each.get_title("left") == "Return per episode")
    returns, (bottom, top) = axes.lines[0].get_ydata(), axes.get_ylim()
    assert returns[0] < -1000 < -400 < bottom < returns[30:].min() < returns.max() < top
    assert axes.get_title("right") == "zoomed in"
    assert "Early points reach -" in axes.texts[-1].get_text()
    assert "zoomed in" in cli.output("compare", "cliff", "--runs", 100)
