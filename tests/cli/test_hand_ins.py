"""Right and wrong rules as students write them, and what check-rule says of each."""

import pytest
from rule_files import with_transition, write

from tui_dq.learning.rules import RULES

GREEDY = "selected = mine.argmax()"
POLICY = "selected = mine.epsilon_greedy(t.epsilon)"
ON_THE_MEAN = "selected = tables.mean().epsilon_greedy(t.epsilon)"
EXPECTATION = "value = other.expectation(selected)"
EVALUATED = "value = other[selected]"


@pytest.fixture
def check(cli, here):
    def output(meant, *lines):
        result = cli(
            "check-rule", write(here, with_transition(*lines, tables=RULES[meant].tables)), "--meant", meant
        )
        return result.stdout + result.stderr

    return output


def loop_from(start):
    return [
        f"selected, top = 0, {start}",
        "for a in range(len(mine)):",
        "    if mine[a] > top: selected, top = a, mine[a]",
        "value = top if len(tables) == 1 else other[selected]",
    ]


def first_within(test):
    return [f"selected = [a for a in range(len(mine)) if {test}][0]", EVALUATED]


@pytest.mark.parametrize(
    ("meant", "lines", "finding"),
    [
        ("q", [GREEDY, "value = round(mine.max(), 3)"], "fractions"),
        ("q", [GREEDY, "value = round(mine.max(), 12)"], "rounding"),
        ("q", [GREEDY, "value = int(mine.max())"], "fractions"),
        ("double", [GREEDY, "value = np.float32(other[selected])"], "fractions"),
        ("double", ["selected = np.argmax(np.array(mine, np.float32))", EVALUATED], "nearly tied values"),
        ("q", [GREEDY, "value = abs(mine.max())"], "negative values"),
        ("q", loop_from(0), "negative values"),
        ("q", loop_from(-9999), "large values"),
        ("double", loop_from(-1e9), "large values"),
        ("double", loop_from(-1e30), "large values"),
        ("sarsa", ["selected = t.next_action", "value = min(mine[selected], 1e6)"], "large values"),
        ("q", [GREEDY, "value = mine.max() if abs(mine.max()) > 1e-8 else 0"], "values near 0"),
        ("q", first_within("mine.max() - mine[a] < 1e-9"), "nearly tied values"),
        ("double", first_within("np.isclose(mine[a], mine.max())"), "nearly tied values"),
        ("double", ["selected = np.argmax(np.array(mine)[:10])", EVALUATED], "many actions"),
    ],
)
def test_a_rule_that_is_right_only_on_simple_numbers_does_not_match(check, meant, lines, finding):
    output = check(meant, *lines)
    assert "as meant" not in output and finding in output.splitlines()[0]
    theirs, ours = (line.split(" is looked up")[0].split()[-1] for line in output.splitlines()[-2:])
    assert theirs != ours


def test_the_difference_shown_is_plain(check):
    assert "Q = [-10000]\n" in check("q", *loop_from(-9999))


def test_either_side_of_the_coin_may_mean_a(check):
    swap = "mine, other = other, mine"
    assert "as meant" in check("double", swap, GREEDY, EVALUATED)
    assert "fractions" in check("double", swap, GREEDY, "value = round(other[selected], 3)")


@pytest.mark.parametrize(
    ("meant", "lines"),
    [
        ("q", loop_from("-np.inf")),
        ("q", [GREEDY, "value = mine.max() * 0.1 * 10 + 1 - 1"]),
        ("double", [GREEDY, "value = 2 * tables.mean()[selected] - mine[selected]"]),
        ("averaged", ["selected = (mine + other).argmax()", "other = mine / 2 + other / 2", EVALUATED]),
        ("expected-sarsa", [POLICY, "value = (1 - t.epsilon) * mine.max() + t.epsilon * np.mean(mine)"]),
        (
            "double-expected-sarsa",
            [POLICY, "value = np.dot(np.array(selected)[::-1], np.array(other)[::-1])"],
        ),
    ],
)
def test_rounding_in_the_last_bits_is_no_difference(check, meant, lines):
    assert "as meant" in check(meant, *lines)


@pytest.mark.parametrize(
    ("meant", "lines", "advice"),
    [
        ("double", ["selected = np.random.choice(np.flatnonzero(np.array(mine) == mine.max()))"], "argmax()"),
        (
            "sarsa",
            ["selected = np.random.choice(len(mine), p=mine.epsilon_greedy(t.epsilon))"],
            "next_action",
        ),
        (
            "sarsa",
            ["selected = np.random.randint(4) if np.random.rand() < 0.1 else mine.argmax()"],
            "next_action",
        ),
        ("double", ["coin = np.random.randint(2)", GREEDY], "coin"),
    ],
)
def test_a_rule_that_draws_is_told_what_to_use(check, meant, lines, advice):
    output = check(meant, *lines, EVALUATED)
    assert [each for each in ("argmax()", "next_action", "coin") if each in output] == [advice]


@pytest.mark.parametrize(
    ("meant", "lines", "name"),
    [
        ("double", ["selected = tables[0].argmax()", EVALUATED], "A always selects"),
        ("double", ["selected = tables[1].argmax()", "value = tables[0][selected]"], "B always selects"),
        ("double", [GREEDY, "value = tables[1][selected]"], "B always evaluates"),
        ("q", [GREEDY, "value = t.reward + 0.9 * mine.max()"], "the target in place of the lookup"),
        ("double", [GREEDY, "value = t.reward + other[selected]"], "the target in place of the lookup"),
        ("expected-sarsa", [POLICY, EXPECTATION, "value = t.reward + 0.99 * value"], "the target in place"),
        ("q", [GREEDY, "value = 0.95 * mine.max()"], "the lookup discounted twice"),
        ("q", [GREEDY, "value = t.reward + 0.9 * mine.max() - t.here[0][t.action]"], "the TD error"),
        (
            "q",
            [GREEDY, "value = 0.9 * t.here[0][t.action] + 0.1 * (t.reward + 0.95 * mine.max())"],
            "the new value in place of the lookup",
        ),
        ("q", [GREEDY, "value = t.here[0].max()"], "the max taken at the current cell"),
        ("double", [GREEDY, "value = t.here[1 - coin].max()"], "the max taken at the current cell"),
        (
            "double",
            ["selected = t.here[coin].argmax()", "value = t.here[1 - coin][selected]"],
            "the lookup made",
        ),
        (
            "sarsa",
            ["selected = t.next_action", "value = t.here[0][selected]"],
            "the lookup made at the current",
        ),
        ("double-expected-sarsa", [POLICY, "value = mine.expectation(selected)"], "its own expectation"),
        ("double-expected-sarsa", [POLICY.replace("mine", "other"), EXPECTATION], "expectation of the other"),
        (
            "double-sarsa",
            ["selected = t.next_action", "value = mine[selected]"],
            "a′ in the table that learns",
        ),
        ("double", [GREEDY, "value = t.here.mean().max()"], "the max taken at the current cell"),
        ("double", [GREEDY, "value = t.here[1 - coin][selected]"], "the lookup made at the current cell"),
        ("q", [GREEDY, "value = t.here[0][t.action]"], "the lookup made at the current cell"),
    ],
)
def test_a_mistake_is_named(check, meant, lines, name):
    output = check(meant, *lines)
    assert f"A classic mistake, {name}" in output
    assert "`value` is not what" not in output and "as meant" not in output


def test_both_readings_of_exercise_6_13_match(cli, here, check):
    meant = "double-expected-sarsa"
    output = check(meant, ON_THE_MEAN, EXPECTATION)
    assert "as meant" in output and "valid reading" in output and "mistake" not in output
    (mark,) = cli.json_lines("check-rule", "mine.py", "--meant", meant)
    assert (mark["matches"], mark["mistakes"]) == (True, []) and "tables' mean" in mark["summary"]
    assert "as meant" not in check("double", ON_THE_MEAN, EXPECTATION)
    assert "a fixed ε" in check(meant, ON_THE_MEAN.replace("t.epsilon", "0.1"), EXPECTATION)
    first = "selected = t.epsilon / len(mine) + (1 - t.epsilon) * mine.one_hot(np.argmax(mine + other))"
    assert "do not share the greedy chance evenly" in check(meant, first, EXPECTATION)


def test_the_blank_says_what_is_allowed(cli):
    blank = cli.output("rule-template", "--blank", "double-expected-sarsa")
    assert "one reading" in blank and "Random draws are not allowed" in blank
