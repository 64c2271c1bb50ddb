"""How much evidence a winner needs, on a level where it can be counted by hand."""

import re
from functools import cache

import pytest

# With ε = 1 a learner finds "good" on every seed. With ε = 0 it keeps "good" or "poor", whichever it met
# first. So on each seed their final policies are equal, or the explorer's is better by 0.5.
THREE_BETS = """
map = "S"
[tiles.S]
actions = [{ name = "good", reward = 1, to = "end" }, { name = "poor", reward = 0.5, to = "end" },
           { name = "bad", reward = -10, to = "end" }]
"""
EXPLORER, GREEDY, SLOW_AND_GREEDY = "q:epsilon=1:alpha=1", "q:epsilon=0:alpha=1", "q:epsilon=0:alpha=0.01"


@pytest.fixture(scope="module")
def three_bets(level_file):
    return level_file(THREE_BETS)


@pytest.fixture(scope="module")
def policy_winners(compare, three_bets):
    """By the number of seeds on which the explorer's policy is better, the winners named in that measure."""

    @cache
    def winners(other):
        named = {}
        for runs in range(10, 31):
            report = compare(three_bets, f"--learners {other},{EXPLORER} --runs {runs} --steps 40 --points 1")
            gap = report["differences"][EXPLORER]["policy_worth"]
            named.setdefault(round(gap["mean"] * runs / 0.5), set()).add(gap["winner"])
        return named

    return winners


def test_a_lead_that_equal_learners_show_over_5_percent_of_the_time_is_no_win(policy_winners):
    """Five seeds that differ all fall one way 1 time in 16. The sign-flip bound on that is 8%."""
    winners = policy_winners(SLOW_AND_GREEDY)
    assert winners[5] == {None}
    assert winners[max(winners)] == {EXPLORER}


def test_two_measures_in_doubt_need_more_evidence_than_one(policy_winners):
    """The slow learner's start value is worse on every seed, and the other's only where its policy is."""

    def fewest_seeds(other):
        return min(seeds for seeds, winners in policy_winners(other).items() if EXPLORER in winners)

    assert fewest_seeds(GREEDY) > fewest_seeds(SLOW_AND_GREEDY)


@pytest.mark.parametrize("learners", [f"{EXPLORER},{GREEDY}", f"{GREEDY},{EXPLORER}"])
def test_a_wide_gap_on_too_few_seeds_is_no_tie_in_either_order(cli, three_bets, learners):
    printed = cli.output("compare", three_bets, "--learners", learners, "--runs", 5, "--steps", 40)
    assert re.search(r"\bunclear\b", printed) and not re.search(r"\btie\b", printed)
