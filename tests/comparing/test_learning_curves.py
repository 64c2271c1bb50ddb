"""Against separately written simulations. The margins are 3.5 standard errors of the difference."""

import math

import pytest


def agrees(curve, point, reference, reference_se):
    return abs(curve["mean"][point] - reference) < 3.5 * math.hypot(curve["se"][point], reference_se)


def winners(report):
    return {measure: each["winner"] for measure, each in report["differences"]["double"].items()}


def test_on_casino_q_goes_left_for_long_and_the_second_table_pays_off(compare):
    report = compare("casino", "--runs 4000")
    for learner, percents in {"q": (50, 87, 93, 83, 46, 12), "double": (50, 45, 24, 14, 9, 7)}.items():
        curve = report["learners"][learner]["wrong_first_action"]
        for episode, percent in zip((1, 10, 25, 50, 100, 300), percents, strict=True):
            assert agrees(curve, episode - 1, percent / 100, 0.005), (learner, episode)
    assert set(winners(report).values()) == {"double"}
    assert report["verdict"][0] == (
        "After 300 episodes, over 4,000 seeds at α = 0.1, "
        "Double Q-learning earned more and ended with a better policy."
    )


@pytest.mark.parametrize(
    ("alpha", "references"),
    [
        ("1/n", {"q": (14.7, -0.997), "double": (-4.85, -0.184), "inverse": (-6.4, -0.220)}),
        ("1/n^0.8", {"q": (6.66, -0.914), "double": (-3.25, 0.160), "inverse": (-5.45, 0.148)}),
    ],
)
@pytest.mark.usefixtures("general_kernels")
def test_on_noisy_3x3_one_table_overestimates_and_two_earn_more(compare, alpha, references):
    report = compare("noisy-3x3", f"--points 10 --learners q,double,inverse --alpha {alpha}")
    for learner, (start_value, reward) in references.items():
        assert agrees(report["learners"][learner]["start_value"], -1, start_value, 0.05), learner
        assert agrees(report["learners"][learner]["reward_per_step"], -1, reward, 0.005), learner
    assert report["true_start_value"] == pytest.approx(0.36266, abs=1e-5)
    assert winners(report)["earned"] == winners(report)["start_error"] == "double"
    assert f"at α = {alpha}, Double Q-learning " in report["verdict"][0]
    assert report["ranking"][-1] == ["q"]
    assert "inverse" in report["verdict"][4].lower() and "earned more" in report["verdict"][4]


def test_on_jackpot_the_second_table_gives_up_too_soon(compare):
    report = compare("jackpot")
    for learner, goes_left in {"q": 0.57, "double": 0.13}.items():
        assert agrees(report["learners"][learner]["wrong_first_action"], -1, 1 - goes_left, 0.005)
    assert winners(report)["earned"] == winners(report)["policy_worth"] == "q"
    assert report["verdict"][0].endswith(", Q-learning earned more and ended with a better policy.")
    assert "underestimated by Double Q-learning (-0.0" in report["verdict"][1]


def test_on_frozen_lake_the_second_table_lags(compare):
    report = compare("frozen-lake", "--runs 150 --points 1")
    for learner, start_value in {"q": 0.54, "double": 0.43}.items():
        assert agrees(report["learners"][learner]["start_value"], -1, start_value, 0.005)
    assert report["verdict"][0].startswith(
        "After 100,000 steps, over 150 seeds at α = 0.1, Q-learning earned"
    )
    assert winners(report)["earned"] == winners(report)["start_error"] == "q"


@pytest.mark.parametrize(
    ("learner", "first_returns", "last_returns", "percent_left"),
    [
        ("q", -80.7, -50.3, 94),
        ("double", -105.1, -24.4, 24),
        ("sarsa", -71.4, -26.6, 86),
        ("expected-sarsa", -56.0, -20.8, 62),
        ("double-sarsa", -94.7, -25.0, 79),
        ("double-expected-sarsa", -92.7, -25.9, 16),
        ("self-correcting", -66.1, -22.3, 15),
    ],
)
@pytest.mark.usefixtures("general_kernels")
def test_the_sarsa_family_on_the_cliff_and_the_casino(
    compare, learner, first_returns, last_returns, percent_left
):
    cliff = compare("cliff", f"--runs 200 --episodes 500 --points 5 --learners {learner}")
    returns = cliff["learners"][learner]["return_per_episode"]
    for point, reference in ((0, first_returns), (-1, last_returns)):
        # The reference has five times as many runs.
        assert agrees(returns, point, reference, returns["se"][point] / math.sqrt(5))
    casino = compare("casino", f"--runs 1000 --episodes 25 --learners {learner}")
    assert agrees(casino["learners"][learner]["wrong_first_action"], -1, percent_left / 100, 0.005)
