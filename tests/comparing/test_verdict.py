import math
import random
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
# The lottery pays a 10,000th of its prize on average.
LOTTERY = """
map = "S"
[compare]
episodes = 100
[tiles.S]
actions = [{ name = "safe", reward = 1, to = "end" },
           { name = "lottery", reward = { values = [PRIZE, 0], weights = [1, 9999] }, to = "end" }]
"""


def casino(right="0", bet="{ mean = -0.1, sd = 1 }", initial=0):
    return f"""
map = "SB"
[learning]
gamma = 1
initial = {initial}
[compare]
episodes = 300
[tiles]
S = {{ actions = [{{ name = "left", to = "B" }}, {{ name = "right", to = "end", reward = {right} }}] }}
B = {{ actions = [{{ name = "bet", count = 10, reward = {bet}, to = "end" }}] }}
"""


def outcomes(report):
    """By later learner and measure: the winner's label, or else the outcome."""
    return {
        label: {name: gap["winner"] or gap["outcome"] for name, gap in gaps.items()}
        for label, gaps in report["differences"].items()
    }


def verdict_on(level, runs=200, steps=None, **settings):
    return tui_dq.compare(level, tui_dq.Settings(**settings), runs=runs, steps=steps, points=1).verdict


@pytest.mark.parametrize(
    "level",
    [casino(), casino(5, "{ mean = 4.9, sd = 1 }", 5), casino(bet="{ mean = -1e-9, sd = 1e-8 }")],
    ids=["usual", "plus 5", "tiny"],
)
def test_double_q_wins_every_measure_of_the_casino_in_any_units(compare, level_file, level):
    assert set(outcomes(compare(level_file(level), "--points 1"))["double"].values()) == {"double"}


def random_level(seed, scale, shift):
    """Three cells whose actions lead on or end. Every return and initial value is (r + shift) × scale."""
    draw = random.Random(seed)
    gamma, ends = draw.choice([(1, True), (1, True), (0.75, False)])

    def action(index, place):
        targets = ["end", *"SAB"[place + 1 :]] if ends else list("SAB")
        to, mean, sd = draw.choice(targets), draw.randint(-8, 8) / 8, draw.choice([0.25, 1, 4])
        mean += shift if to == "end" else shift * (1 - gamma)
        reward = f"{{ mean = {mean * scale}, sd = {sd * scale} }}"
        return f"{{ name = 'a{index}', count = {draw.randint(1, 4)}, to = '{to}', reward = {reward} }}"

    tiles = [
        f"{name} = {{ actions = [{', '.join(action(index, place) for index in range(3))}] }}"
        for place, name in enumerate("SAB")
    ]
    initial, horizon = (draw.choice([0, 0, 2, -2]) + shift) * scale, "episodes" if ends else "steps"
    learning = f"[learning]\ngamma = {gamma}\ninitial = {initial}\nepsilon = 0.3"
    return "\n".join(["map = 'SAB'", learning, f"[compare]\n{horizon} = 300", "[tiles]", *tiles])


def test_scaling_or_shifting_every_return_changes_no_outcome(compare, level_file):
    seen = set()
    for seed in range(12):
        reports = [
            compare(level_file(random_level(seed, *units)), "--runs 100 --points 1")
            for units in [(1, 0), (2**-30, 0), (1e6, 0), (1, 5), (0.001, -1024)]
        ]
        first, *others = [(outcomes(each), each["verdict"][0], each["ranking"]) for each in reports]
        assert others == [first] * len(others), seed
        seen |= set(first[0]["double"].values())
    assert seen == {"q", "double", "tie", "unclear"}


def test_each_outcome_stands_beside_its_gap(compare):
    gap = compare("noisy-3x3", "--runs 200 --points 1")["differences"]["double"]["start_error"]
    row = re.search(r"Error at the start +0\.36 +\S+ +\S+ +(\S+)±(\S+) +Double Q", verdict_on("noisy-3x3"))
    assert (float(row[1]), float(row[2])) == pytest.approx((gap["mean"], gap["margin"]), abs=0.01)


def test_finishing_more_episodes_is_earning_more(compare, level_file):
    level = "map = '''\nS....\n.###.\n....G\n'''\n[world]\nstep_reward = -1\n[tiles]\nG = { reward = 0 }"
    report = compare(level_file(level), "--gamma 1 --steps 500 --runs 100 --points 1")
    assert outcomes(report)["double"]["earned"] == "q"


def test_errors_at_two_starts_do_not_cancel(compare, level_file):
    level = """
map = "AB"
[tiles]
A = { start = true, actions = [{ name = "go", to = "end", reward = 10 }] }
B = { start = true, actions = [{ name = "go", to = "end", reward = -10 }] }
"""
    final = compare(level_file(level), "--alpha 0.01 --episodes 100 --runs 50 --points 1")["final"]["q"]
    assert final["start_error"]["untrained"] == 10
    assert final["start_error"]["mean"] == pytest.approx(10 * 0.995**100, rel=0.01)


@pytest.mark.parametrize(("prize", "outcome"), [("20000", "q:epsilon=0.5"), ("10000", "tie")])
def test_a_rare_prize_counts_at_its_mean(compare, level_file, prize, outcome):
    level = level_file(LOTTERY.replace("PRIZE", prize))
    for seed in range(0, 150, 30):
        report = compare(level, f"--learners q:epsilon=0.1,q:epsilon=0.5 --runs 30 --points 1 --seed {seed}")
        assert outcomes(report)["q:epsilon=0.5"]["earned"] == outcome


def test_records_keep_the_reward_that_was_paid(level_file):
    records = tui_dq.compare(level_file(LOTTERY.replace("PRIZE", "20000")), runs=5, episodes=10).records()
    assert all(each["earned"] < 1 or each["earned"] == pytest.approx(1) for each in records)


@pytest.mark.parametrize("horizon", ["--steps 50", "--episodes 20"])
@pytest.mark.parametrize("limit", ["", "\n[world]\nmax_steps = 3"])
def test_the_untrained_reward_is_that_of_a_learner_with_no_step_size(compare, level_file, horizon, limit):
    flags = f"{horizon} --learners q,q:alpha=0 --runs 200 --points 1"
    idle = compare(level_file(casino() + limit), flags)["final"]["q:alpha=0"]["earned"]
    assert idle["untrained"] == pytest.approx(idle["mean"], abs=2 * idle["margin"])


def test_learners_that_behave_alike_tie(compare):
    report = compare("casino", "--runs 200 --learners q,q:alpha=0.1")
    assert report["verdict"][0].endswith("Q-learning and q:alpha=0.1 tie.")
    assert {gap["mean"] for gap in report["differences"]["q:alpha=0.1"].values()} == {0}


def test_a_gap_of_one_part_in_100_000_is_no_win(compare, level_file):
    assert set(outcomes(compare("casino", "--learners q,q:alpha=0.100001"))["q:alpha=0.100001"].values()) == {
        "tie"
    }
    bets = level_file(LOTTERY.replace("{ values = [PRIZE, 0], weights = [1, 9999] }", "1.00001"))
    report = compare(bets, "--learners q,q:epsilon=1 --runs 200 --points 1")
    assert [outcomes(report)["q:epsilon=1"][name] for name in ("earned", "policy_worth")] == ["tie", "tie"]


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


@pytest.mark.parametrize("level", ["casino", "jackpot", "noisy-3x3"])
@pytest.mark.parametrize("idle", ["q:alpha=0", "double:alpha=1e-9"])
def test_standing_still_wins_nothing(compare, level, idle):
    report = compare(level, f"--runs 100 --points 1 --learners q,{idle}")
    leads = [
        gap["mean"] < -gap["margin"] for name, gap in report["differences"][idle].items() if "error" in name
    ]
    assert any(leads) and idle not in outcomes(report)[idle].values()
    assert report["verdict"][0].endswith(
        f"{idle} has hardly moved from its initial values, so it wins nothing."
    )


def test_a_good_policy_counts_as_learning_though_the_table_is_far_from_q_star(compare, level_file):
    level = LOOP.replace("reward = -1", "reward = 1").replace("gamma = 1", "gamma = 0.999")
    final = compare(level_file(level), "--alpha 1/n --steps 300 --runs 20 --points 1")["final"]["q"]
    assert final["has_learned"] and final["table_error"]["mean"] > 0.95 * final["table_error"]["untrained"]


def test_no_reward_an_episode_is_given_for_runs_that_finished_none():
    result = tui_dq.compare("maze", runs=20, steps=200, points=1)
    assert "per episode" not in result.verdict
    assert {math.isnan(each["return_per_episode"]) for each in result.records() if not each["episodes"]} == {
        True
    }


def test_rounding_is_no_error(cli, level_file):
    assert not re.search(r"\de-1\d", cli.output("compare", level_file("map = 'SG'"), "--runs=20"))


@pytest.mark.usefixtures("general_kernels")
def test_an_on_policy_rule_is_not_judged_against_q_star(compare):
    report = compare("cliff", "--runs 30 --points 1 --learners q,sarsa")
    assert list(outcomes(report)["sarsa"].values()) == [None, None, "sarsa", "q"]


def test_where_every_step_pays_alike_return_is_judged(compare):
    judged = outcomes(compare("maze", "--runs 30 --steps 3000 --points 1"))["double"]
    assert (judged["earned"], judged["return_per_episode"]) == ("tie", "q")


def many_learners(count):
    return [f"q:epsilon=0.123456:initial=0.123456:alpha=0.{index}5" for index in range(count)]


@pytest.mark.parametrize("count", [1, 2, 3, 10])
def test_the_scoreboard_fits_80_columns(count):
    _, board = verdict_on("casino", 20, learners=many_learners(count)).split("\n\n", 1)
    assert max(map(len, board.splitlines()[:-1])) <= 80
    assert all(f"0.{index}5" in board for index in range(count))


@pytest.mark.parametrize("count", [1, 2, 3, 13, 34])
@pytest.mark.parametrize("sweep", [[], ["--sweep=gamma=0.5,0.9,1"]])
def test_the_command_prints_40_lines_at_most(cli, count, sweep):
    learners = ",".join(f"q:initial={index}" for index in range(count))
    printed = cli.output("compare", "casino", "--runs=3", "--episodes=20", "--learners", learners, *sweep)
    assert 10 < len(printed.splitlines()) <= 40
    assert ("--intervals prints" in printed) == (count == 34 or (count == 13 and bool(sweep)))


def test_one_chart_is_drawn_unless_more_are_asked_for(cli):
    comparison = tui_dq.compare("casino", runs=5)
    assert [axes.get_title("left") for axes in comparison.figure().axes] == ["Wrong first action"]
    assert len(comparison.figure(chart="all").axes) == 7
    plain, whole = (cli.output("compare", "casino", "--runs=5", *more) for more in ([], ["--chart=all"]))
    assert "Wrong first action" in plain
    assert all(title in whole and title not in plain for title in ("Steps per episode", "Mean signed bias"))


def test_on_lure_the_better_policy_comes_from_the_step_size(compare):
    flags = "--runs 100 --steps 5000 --points 1"
    report = compare("lure", f"{flags} --tune")
    assert report["differences"]["double"]["policy_worth"]["winner"] == "double"
    assert report["verdict"] == compare("lure", flags)["verdict"]
    tuned = report["tuned"]["double"]
    assert set(tuned) == {"earned", "policy_worth", "table_error"}
    assert tuned["policy_worth"]["winner"] is None
    assert tuned["policy_worth"]["alpha"]["q"] != report["settings"]["alpha"]


def test_a_trial_that_missed_a_rare_prize_is_held_again(compare, level_file):
    level = level_file(casino(bet="{ values = [1000, -1.1], weights = [1, 999] }"))
    tuned = compare(level, "--tune --points 1")["tuned"]["double"]["table_error"]
    assert tuned["alpha"]["double"] == "0.003" and tuned["final"]["double"]["mean"] < 0.11


def test_tuning_marks_a_step_size_that_is_at_the_edge_or_not_clearly_best(level_file):
    noise = "map = 'SG'\n[tiles.G]\nend = true\nreward = { mean = 0, sd = 1 }"
    verdict = tui_dq.compare(level_file(noise), runs=20, steps=100, tune=True).verdict
    assert re.search(r"Reward.*\n  at α +0\.1\? +0\.1\?\n", verdict)
    assert re.search(r"Error.*\n  at α +0\.003† +0\.003†\n", verdict)


def test_a_tuned_learner_is_not_named_by_the_step_size_that_it_lost():
    settings = tui_dq.Settings(learners="q,double:alpha=0.2")
    given, tuned = tui_dq.compare("casino", settings, runs=20, tune=True).verdict.split("Each at")
    assert "alpha=0.2" in given and "alpha=0.2" not in tuned and "Double Q" in tuned


@pytest.mark.parametrize("flag", ["--sweep alpha", "--experience shared"])
def test_what_cannot_be_tuned_is_refused(refusal, flag):
    assert flag.split()[0] in refusal("casino", f"--tune {flag}")


def test_one_run_proves_nothing(compare):
    report = compare("noisy-3x3", "--runs 1 --points 2")
    assert report["verdict"][0].endswith("so few seeds cannot show one.")
    assert report["learners"]["q"]["start_value"]["se"] == [None, None]
    assert set(outcomes(report)["double"].values()) == {"unclear"}


@pytest.mark.parametrize(("runs", "outcome"), [(2, "unclear"), (6, "unclear"), (12, "q")])
def test_the_same_gap_on_a_few_seeds_may_be_luck(compare, level_file, runs, outcome):
    report = compare(level_file(FORK), f"--runs {runs} --steps 100 --epsilon 1 --learners q,q:alpha=0")
    gap = report["differences"]["q:alpha=0"]["policy_worth"]
    assert (gap["mean"], gap["margin"], gap["winner"] or gap["outcome"]) == (-0.5, 0, outcome)


def test_one_learner_gets_curves_and_no_verdict(cli, compare):
    report = compare("casino", "--runs 5 --learners q")
    assert (list(report["learners"]), report["verdict"], report["differences"]) == (["q"], [], {})
    assert "With one learner there is no verdict" in cli.output(
        "compare", "casino", "--runs=5", "--learners=q"
    )


def test_two_leaders_that_no_gap_parts_are_not_said_to_tie(compare):
    report = compare("casino", "--runs 30 --learners double,q,double:coin=alternate")
    assert report["ranking"] == [["double", "double:coin=alternate"], ["q"]]
    leaders = "Double Q-learning and double:coin=alternate"
    assert f"{leaders} earned more than Q-learning (between them it is unclear)" in report["verdict"][0]
    assert len(report["verdict"]) == 8


@pytest.mark.usefixtures("general_kernels")
def test_among_three_the_sentence_names_the_winners_of_both_reward_and_policy(compare):
    assert compare("cliff", "--runs 50 --points 1 --learners q,double,sarsa")["verdict"][0].endswith(
        "Sarsa earned more than the others; Q-learning ended with a better policy than the others."
    )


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
    swept = cli.output("compare", level, "--runs=30", "--sweep=gamma=0.5,1", "--intervals", *flags.split())
    assert "Final policy, if finite" in swept


def test_without_a_finite_q_star_only_what_needs_none_is_measured(cli, compare):
    flags = "--gamma 1 --runs 10 --steps 100 --points 2"
    report = compare("five-by-five", flags)
    assert report["true_start_value"] is None
    for name, curve in report["learners"]["q"].items():
        assert (None in curve["mean"]) == (name not in ("start_value", "reward_per_step"))
    assert list(report["differences"]["double"]) == ["earned", "policy_worth"]
    assert "no finite Q*" in cli.output("compare", "five-by-five", *flags.split())
