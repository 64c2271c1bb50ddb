import math
import re

import pytest

import tui_dq

# Going right pays 1 and ends; going left pays 0 and ends.
FORK = "map = 'ESG'\n[world]\nmoves = ['left', 'right']\n[tiles]\nE = { end = true }"
# Staying costs 1 for ever, and an untrained policy may prefer it.
LOOP = """
map = "S"
[learning]
gamma = 1
[tiles.S]
actions = [{ name = "wait", reward = -1, to = "stay" }, { name = "leave", reward = -5, to = "end" }]
"""


def test_learners_that_behave_alike_show_no_clear_difference(compare):
    report = compare("casino", "--runs 200 --learners q,q:alpha=0.1")
    assert report["verdict"][0].endswith("there is no clear winner between Q-learning and q:alpha=0.1.")
    assert {(gap["mean"], gap["winner"]) for gap in report["differences"]["q:alpha=0.1"].values()} == {
        (0, None)
    }


@tui_dq.rule(tables=2)
def twin(tables, coin):
    """Double Q-learning with another fair coin."""
    side = coin ^ (tables[0].argmin() & 1)
    mine, other = tables[side], tables[1 - side]
    best = mine.argmax()
    return tui_dq.Lookup(mine, mine, best, other, other[best])


def test_equal_learners_seldom_get_a_winner():
    world, named = tui_dq.load("noisy-3x3"), 0
    for seed in range(0, 1200, 30):
        settings = tui_dq.Settings(learners=["double", twin], seed=seed)
        verdict = tui_dq.compare(world, settings, runs=30, steps=3000, points=1).verdict
        named += "there is no clear winner" not in verdict
    assert named <= 2


def test_a_run_too_short_to_learn_names_a_horizon_and_no_winner(compare):
    report = compare("frozen-lake-8x8", "--steps 200 --runs 300 --points 1")
    assert report["verdict"][0].endswith("neither has learned yet: try 300,000 steps.")
    assert {gap["winner"] for gap in report["differences"]["double"].values()} == {None}


def test_standing_still_is_no_win(compare):
    report = compare("casino", "--runs 200 --learners q,q:alpha=0")
    gaps, final = report["differences"]["q:alpha=0"], report["final"]["q:alpha=0"]
    assert gaps["table_error"]["mean"] < -gaps["table_error"]["margin"]
    assert {gap["winner"] for gap in gaps.values()} == {"q", None}
    assert final["table_error"]["mean"] == pytest.approx(final["table_error"]["untrained"])
    assert "α = 0.1 for Q-learning and 0 for q:alpha=0" in report["verdict"][0]


def verdict_on(level, runs=200, steps=None, **settings):
    return tui_dq.compare(level, tui_dq.Settings(**settings), runs=runs, steps=steps, points=1).verdict


def test_a_clear_gap_behind_one_that_stands_still_is_no_tie():
    assert "on reward is Q-learning, then q:alpha=0, then Double Q-learning." in verdict_on(
        "jackpot", learners="q,q:alpha=0,double"
    )


@pytest.mark.parametrize(
    ("level", "flags"),
    [
        ("casino", "--learners q:alpha=0,q --alpha 0.01"),
        ("jackpot", "--learners q,q:alpha=0 --initial -1"),
        ("jackpot", "--learners double,q:alpha=0"),
        ("jackpot", "--learners double,q:alpha=0,q --initial -1"),
    ],
)
def test_doing_worse_than_standing_still_is_harm_and_has_no_winner(compare, level, flags):
    report = compare(level, f"--runs 200 --points 1 {flags}")
    assert "learning did harm" in report["verdict"][0]
    assert "q:alpha=0" not in {
        gap["winner"] for each in report["differences"].values() for gap in each.values()
    }


def test_learners_that_get_worse_are_not_told_to_run_longer():
    verdict = verdict_on("jackpot", learners="double,double:alpha=0.11")
    assert "learned the wrong thing" in verdict and "try" not in verdict
    assert "Learning left the policy worse than untrained in 185 runs of Double Q-learning" in verdict


def test_no_reward_an_episode_is_given_for_runs_that_finished_none():
    result = tui_dq.compare("maze", runs=20, steps=200, points=1)
    assert "an episode" not in result.verdict
    assert {math.isnan(each["return_per_episode"]) for each in result.records() if not each["episodes"]} == {
        True
    }


@pytest.mark.parametrize("level", ["maze", "roulette"])
def test_a_better_policy_that_the_median_does_not_show_is_counted(level):
    assert re.search(r"a better policy on \d+ seeds \(a worse one on \d+\)", verdict_on(level, runs=60))


def test_an_error_above_the_untrained_tables_is_no_win(compare):
    assert (
        compare("casino", "--runs 200 --points 1")["differences"]["double"]["start_error"]["winner"] is None
    )


def test_rounding_is_no_error(cli, level_file):
    assert not re.search(r"\de-1\d", cli.output("compare", level_file("map = 'SG'"), "--runs=20"))


def test_a_sure_gap_that_is_too_small_is_no_win(compare, level_file):
    report = compare(level_file(FORK), "--runs 50 --steps 20 --epsilon 1 --learners q,q:alpha=0.101")
    assert "Error against Q*: too small to matter" in report["verdict"][1]
    assert report["differences"]["q:alpha=0.101"]["table_error"]["winner"] is None


@pytest.mark.usefixtures("general_kernels")
def test_an_on_policy_rule_is_not_judged_against_q_star(compare):
    gaps = compare("cliff", "--runs 30 --points 1 --learners q,sarsa")["differences"]["sarsa"]
    assert [gap["winner"] for gap in gaps.values()] == [None, None, "sarsa", "q"]


def test_where_every_step_pays_alike_return_is_judged(compare):
    gaps = compare("maze", "--runs 30 --steps 3000 --points 1")["differences"]["double"]
    assert (gaps["earned"]["winner"], gaps["return_per_episode"]["winner"]) == (None, "q")


@pytest.mark.parametrize("count", [1, 2, 3, 10])
def test_the_scoreboard_fits_80_columns(count):
    learners = [f"q:epsilon=0.123456:initial=0.123456:alpha=0.{index}5" for index in range(count)]
    verdict = tui_dq.compare("casino", tui_dq.Settings(learners=learners), runs=20, points=1).verdict
    board = verdict.split("\n\n")[1]
    assert max(map(len, board.splitlines())) <= 80
    assert all(f"0.{index}5" in board for index in range(count))


def test_on_lure_the_better_policy_comes_from_the_step_size(compare):
    report = compare("lure", "--runs 100 --steps 5000 --points 1 --tune")
    assert report["differences"]["double"]["policy_worth"]["winner"] == "double"
    assert report["verdict"][0].endswith("With each at its best α, the win in final policy is gone.")
    tuned = report["tuned"]["double"]
    assert set(tuned) == {"earned", "policy_worth", "table_error"}
    assert tuned["policy_worth"]["winner"] is None
    assert tuned["policy_worth"]["alpha"]["q"] != report["settings"]["alpha"]


def test_tuning_says_when_the_best_is_at_the_edge(level_file):
    noise = "map = 'SG'\n[tiles.G]\nend = true\nreward = { mean = 0, sd = 1 }"
    verdict = tui_dq.compare(level_file(noise), runs=20, steps=100, tune=True).verdict
    assert "at 0.003†" in verdict and "edge of the step sizes tried" in verdict


@pytest.mark.parametrize("flag", ["--sweep alpha", "--experience shared"])
def test_what_cannot_be_tuned_is_refused(refusal, flag):
    assert flag.split()[0] in refusal("casino", f"--tune {flag}")


def test_one_run_proves_nothing(compare):
    report = compare("noisy-3x3", "--runs 1 --points 2")
    assert report["verdict"][0].endswith("one run proves nothing.")
    assert report["learners"]["q"]["start_value"]["se"] == [None, None]
    assert {gap["winner"] for gap in report["differences"]["double"].values()} == {None}


@pytest.mark.parametrize(("runs", "winner"), [(2, None), (6, None), (12, "q")])
def test_the_same_gap_on_a_few_seeds_may_be_luck(compare, level_file, runs, winner):
    report = compare(level_file(FORK), f"--runs {runs} --steps 100 --epsilon 1 --learners q,q:alpha=0")
    gap = report["differences"]["q:alpha=0"]["policy_worth"]
    assert (gap["mean"], gap["margin"], gap["winner"]) == (-0.5, 0, winner)


def test_one_learner_gets_curves_and_no_verdict(cli, compare):
    report = compare("casino", "--runs 5 --learners q")
    assert (list(report["learners"]), report["verdict"], report["differences"]) == (["q"], [], {})
    assert "With one learner there is no verdict" in cli.output(
        "compare", "casino", "--runs=5", "--learners=q"
    )


def test_three_learners_get_one_ranking_with_ties(compare):
    report = compare("casino", "--runs 200 --learners double,q,inverse")
    assert report["ranking"] == [["double", "inverse"], ["q"]]
    assert report["verdict"][0].endswith(
        "the ranking on reward is Double Q-learning and Inverse Double Q (tied), then Q-learning."
    )
    assert len(report["verdict"]) == 8


def test_shared_experience_cannot_differ_in_reward(compare):
    report = compare("casino", "--runs 50 --experience shared")
    assert report["differences"]["double"]["earned"]["mean"] == 0
    assert "only the first learner acts" in report["verdict"][2]


def test_policies_that_never_end_are_counted_and_judged_by_rank(cli, compare, level_file):
    level, flags = level_file(LOOP), "--steps 20 --epsilon 1 --learners q:alpha=1,q:alpha=0.001"
    report = compare(level, f"--runs 30 {flags}")
    assert [final["policies_never_ending"] for final in report["final"].values()] == [0, 30]
    gap = report["differences"]["q:alpha=0.001"]["policy_worth"]
    assert (gap["by_rank"], gap["winner"]) == (True, "q:alpha=1")
    assert report["final"]["q:alpha=0.001"]["policy_worth"]["mean"] is None
    assert "30 runs of q:alpha=0.001, the final policy can loop for ever." in report["verdict"][3]
    assert "In 1 run of" in compare(level, f"--runs 1 {flags}")["verdict"][3]
    swept = cli.output("compare", level, "--runs=30", "--sweep=gamma=0.5,1", *flags.split())
    assert "Final policy's value, if finite" in swept


def test_without_a_finite_q_star_only_what_needs_none_is_measured(cli, compare):
    flags = "--gamma 1 --runs 10 --steps 100 --points 2"
    report = compare("five-by-five", flags)
    assert report["true_start_value"] is None
    for name, curve in report["learners"]["q"].items():
        assert (None in curve["mean"]) == (name not in ("start_value", "reward_per_step"))
    assert list(report["differences"]["double"]) == ["earned", "policy_worth"]
    assert "no finite Q*" in cli.output("compare", "five-by-five", *flags.split())
