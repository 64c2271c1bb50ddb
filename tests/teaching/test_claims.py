"""What the lessons say of the learners, where no figure on the page bears it out. All use many seeds."""

import re

import numpy as np

import tui_dq
from tui_dq import Run, Settings
from tui_dq.teaching.lessons.lesson import bundled_lessons, read_lesson

FAIR_BETS = tui_dq.load(bundled_lessons()[0].parent / "levels" / "fair-bets.toml")


def runs_of(world, step, seeds, **settings):
    solution = tui_dq.solve(world)
    for seed in range(seeds):
        run = Run(world, Settings(seed=seed, **settings), solution)
        run.go_to(step)
        yield run


def standard_errors(values):
    """How far the mean is from 0."""
    return np.mean(values) / (np.std(values, ddof=1) / np.sqrt(len(values)))


def test_each_estimate_is_right_on_average_but_their_max_is_not_and_the_other_table_is():
    runs = list(runs_of(FAIR_BETS, 49, 150))
    bets = np.array([run.tables(0)[1:, 0] for run in runs])
    assert abs(standard_errors(bets.mean(axis=1))) < 3 < 10 < standard_errors(bets.max(axis=1))
    assert abs(standard_errors([run.records[1].looked_up for run in runs])) < 3


def test_two_tables_let_luck_through_more_rarely_but_not_never():
    lucky = np.zeros((60, 2))
    for index, run in enumerate(runs_of(tui_dq.load("casino"), 0, len(lucky), experience="shared")):
        for _ in range(100):
            lucky[index] += [record.looked_up > 0 for record in run.step_once()]
    assert lucky[:, 1].mean() > 1 and standard_errors(lucky[:, 0] - 1.5 * lucky[:, 1]) > 4


def test_on_the_cliff_one_table_selects_an_untried_fall_whose_price_the_other_knows():
    def is_such(record):
        is_fall = (
            record.next and record.next[0] == 2 and 0 < record.next[1] < 11 and record.selected == "down"
        )
        return is_fall and record.lookup.selector.max() == 0 and record.looked_up <= -50

    runs = list(runs_of(tui_dq.load("cliff"), 0, 20, learners="double", epsilon=0))
    assert all(any(is_such(*run.step_once()) for _ in range(3000)) for run in runs)


def test_a_table_of_zeros_is_nearer_the_truth_than_always_a():
    comparison = tui_dq.compare("noisy-3x3", Settings(learners="double:coin=always-a"), runs=100)
    zeros = np.sqrt(np.mean(comparison.solution.q**2))
    assert standard_errors(comparison.results[0].final("error") - zeros) > 4


def test_each_term_is_explained_on_the_page_that_first_uses_it():
    explained_by = {
        "reward": "Every action pays a reward",
        "episode": "end the episode",
        "return": "is the return",
        "γ": "the discount, γ",
        "table": "It keeps a table",
        "greedy": "agent is greedy:",
        "policy": "is a policy",
        "target": "First it needs a target",
        "α": "α (alpha, the step size)",
        "TD error": "is the TD error",
        "Q*": "are called Q*",
        "seed": "called the seed",
        "learner": "A learner, which is",
        "maximization bias": "This is maximization bias",
        "argmax": "select an action: the argmax",
        "coin": "a coin picks one",
        "on-policy": "Sarsa is on-policy:",
    }
    lessons = map(read_lesson, bundled_lessons())
    pages = [f"{each.page.text} {each.page.answer}" for lesson in lessons for each in lesson.pages]
    pages = [re.sub(r"\{.*?\}", "", page) for page in pages]
    for term, explanation in explained_by.items():
        assert explanation in next(page for page in pages if term in page), term
