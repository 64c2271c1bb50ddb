"""One update worked by hand: r = 1, γ = 0.9, α = 0.1, and an old value of 1."""

import numpy as np
import pytest
from runs.replaying import fill

LEVEL = """
map = "Sn"
[learning]
gamma = 0.9
[tiles]
S = { actions = [{ name = "go", reward = 1, to = "n" }] }
n = { actions = [{ name = "act", count = 3, to = "end" }] }
"""
A, B = [1.0, 2.4, 0.5], [3.0, 1.5, 0.2]


@pytest.fixture
def update(new_run, level_file):
    """Fill the tables, step, and give the record and how each entry changed."""

    def step(learner, *rows):
        run = new_run(level_file(LEVEL), learners=learner)
        fill(run, 0, before := np.transpose([[1.0, *row] for row in rows]))
        (record,) = run.step_once()
        return record, run.tables(0) - before

    return step


@pytest.mark.parametrize(
    ("learner", "rows", "roles", "lookup", "new"),
    [
        ("q", [A], ("Q", "Q", "act 2", "Q"), 2.4, 1.216),
        ("double:coin=always-a", [A, B], ("A", "A", "act 2", "B"), 1.5, 1.135),
        ("inverse:coin=always-a", [A, B], ("A", "B", "act 1", "A"), 1.0, 1.09),
    ],
)
def test_each_rule_writes_its_value_and_nothing_else(update, learner, rows, roles, lookup, new):
    record, change = update(learner, *rows)
    line = record.as_dict()
    assert (line["updated"], line["selector"], line["selected"], line["evaluator"]) == roles
    assert [line["lookup"], line["target"], line["new"]] == pytest.approx([lookup, 1 + 0.9 * lookup, new])
    assert change[0, 0] == pytest.approx(new - 1)
    assert np.count_nonzero(change) == 1


def test_double_also_tells_what_its_own_max_would_have_written(update):
    record, _ = update("double:coin=always-a", A, B)
    assert record.own_max_new == pytest.approx(1.216)
    assert (list(record.lookup.selector), list(record.lookup.evaluator)) == (A, B)


@pytest.mark.parametrize(
    ("learner", "rows", "roles", "lookup"),
    [
        ("clipped", [A, B], ("A", "act 2", "min(A,B)"), 1.5),
        ("clipped", [A, [0.0, 2.9, 5.0]], ("A", "act 2", "min(A,B)"), 2.4),
        # d = |1.5 − 0.2|, so A's share is 1.3 / (c + 1.3).
        ("weighted", [A, B], ("A", "act 2", "mix(A,B)"), (1.3 * 2.4 + 1.5) / 2.3),
        ("weighted:c=10", [A, B], ("A", "act 2", "mix(A,B)"), (1.3 * 2.4 + 15) / 11.3),
        ("maxmin", [A, B], ("min(A,B)", "act 2", "min(A,B)"), 1.5),
        ("maxmin:tables=3", [A, B, [0.7, 0.1, 9.0]], ("min(ABC)", "act 1", "min(ABC)"), 0.7),
        ("ensemble", [A, B, [9, 0.5, 0], [9, 2, 0], [9, 4, 0]], ("A", "act 2", "mean(BCDE)"), 2.0),
        ("averaged", [A, B], ("mean(A,B)", "act 1", "mean(A,B)"), 2.0),
    ],
)
def test_each_further_rule_looks_up_its_value(update, learner, rows, roles, lookup):
    record, change = update(f"{learner}:coin=always-a", *rows)
    line = record.as_dict()
    assert (line["selector"], line["selected"], line["evaluator"]) == roles
    assert [line["lookup"], change[0, 0]] == pytest.approx([lookup, 0.1 * 0.9 * lookup])
    assert np.count_nonzero(change) == 1
