import pytest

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
    assert report["verdict"][0].endswith("there is no clear difference between q:alpha=0.1 and q.")
    assert {(gap["mean"], gap["winner"]) for gap in report["differences"]["q:alpha=0.1"].values()} == {
        (0, None)
    }


def test_estimates_that_are_closer_in_one_way_and_further_in_another_are_mixed(compare):
    assert compare("noisy-3x3", "--runs 200 --points 1")["verdict"][0].endswith("On estimates it is mixed.")


def test_one_run_proves_nothing(compare):
    report = compare("noisy-3x3", "--runs 1 --points 2")
    assert report["verdict"][0].endswith("one run proves nothing.")
    assert report["learners"]["q"]["start_value"]["se"] == [None, None]
    assert {gap["winner"] for gap in report["differences"]["double"].values()} == {None}


@pytest.mark.parametrize(("runs", "winner"), [(2, None), (5, None), (6, "q")])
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


def test_each_later_learner_is_judged_against_the_first(compare):
    verdict = compare("casino", "--runs 200 --learners double,q,inverse")["verdict"]
    assert len(verdict) == 8
    assert "q lost to double on" in verdict[0]
    assert "inverse" in verdict[4]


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
    assert "never end in 0 runs of q:alpha=1 and 30 runs of q:alpha=0.001." in report["verdict"][3]
    assert "and 1 run of" in compare(level, f"--runs 1 {flags}")["verdict"][3]
    swept = cli.output("compare", level, "--runs=30", "--sweep=gamma=0.5,1", *flags.split())
    assert "Final policy's worth, if finite" in swept


def test_without_a_finite_q_star_only_what_needs_none_is_measured(cli, compare):
    flags = "--gamma 1 --runs 10 --steps 100 --points 2"
    report = compare("five-by-five", flags)
    assert report["true_start_value"] is None
    for name, curve in report["learners"]["q"].items():
        assert (curve["mean"] == [None, None]) == (name in ("wrong_first_action", "bias", "error"))
    assert list(report["differences"]["double"]) == ["earned", "policy_worth"]
    assert "no finite Q*" in cli.output("compare", "five-by-five", *flags.split())
