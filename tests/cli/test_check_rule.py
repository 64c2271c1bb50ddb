import pytest
from rule_files import TEMPLATE, VALUE_LINE, looking_up, with_transition, write

from tui_dq.learning.rules import RULES

SWAPPED = looking_up("mine[best]").replace("mine.argmax", "other.argmax")
CLASSIC_MISTAKES = {"max of the other table", "roles swapped", "its own max", "a table that never learns"}


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (TEMPLATE, ["behaves as double", "as meant"]),
        (looking_up("other.max()"), ["max of the other table", "A = [0, 1]", "B = [3, 1]", "3 is looked up"]),
        (SWAPPED, ["behaves as inverse", "roles swapped", "smallest update"]),
        (looking_up("mine.max()"), ["its own max", "smallest update"]),
        (
            TEMPLATE.replace("updated=mine", "updated=tables[0]"),
            ["a table that never learns", "never updates B"],
        ),
        (looking_up("min(mine[best], other[best])"), ["behaves as clipped"]),
        (looking_up("tables.minimum().max()"), ["behaves as maxmin", 'acts_on="minimum"']),
        (TEMPLATE.replace("mine.argmax()", "list(mine).index(mine.max())"), ["A tie always goes"]),
    ],
    ids=range(8),
)
def test_it_names_what_a_rule_does(cli, here, text, findings):
    output = cli.output("check-rule", write(here, text))
    assert [each for each in findings if each not in output] == []
    assert ("mistake" in output) == (not CLASSIC_MISTAKES.isdisjoint(findings))


@pytest.mark.parametrize("name", RULES)
def test_every_built_in_rule_is_told_from_the_others(cli, name):
    output = cli.output("check-rule", name, "--meant", name)
    assert f"behaves as {name} " in output and "as meant" in output and "mistake" not in output


def test_an_error_comes_with_its_line_and_its_case(cli, here):
    result = cli("check-rule", write(here, looking_up("other[1]")))
    assert result.exit_code == 2
    assert f"mine.py:{VALUE_LINE}: IndexError" in result.stderr and "given A = [" in result.stderr


def selecting(action):
    return [f"selected = {action}", "value = other[selected]"]


def mixing(epsilon, greedy="(np.array(mine) == mine.max())"):
    """Expected Sarsa as it is written with NumPy."""
    return [
        f"greedy = {greedy}",
        f"selected = {epsilon} / len(mine) + (1 - {epsilon}) * greedy / greedy.sum()",
        "value = selected @ np.array(other)",
    ]


@pytest.fixture
def check(cli, here):
    def output(lines, meant):
        text = with_transition(*lines, tables=RULES[meant].tables)
        return cli.output("check-rule", write(here, text), "--meant", meant)

    return output


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        (selecting("t.next_action"), "sarsa"),
        (selecting("t.next_action"), "double-sarsa"),
        (mixing("t.epsilon"), "expected-sarsa"),
        (mixing("t.epsilon"), "double-expected-sarsa"),
        (selecting("(2 * t.previous[0] - mine).argmax()"), "self-correcting"),
    ],
)
def test_a_users_own_version_of_a_rule_is_recognised(check, lines, meant):
    likeness, verdict = check(lines, meant).splitlines()
    assert f"behaves as {meant} " in likeness and "as meant" in verdict


@pytest.mark.parametrize("meant", ["q", "double"])
@pytest.mark.parametrize(
    ("action", "mistake", "shown"),
    [
        ("t.here[coin].argmax()", "the argmax taken at the current cell", "with the values at the current"),
        ("t.action", "the action just taken, looked up at the next", "with the action just taken = "),
    ],
)
def test_the_wrong_cell_is_named_with_only_the_input_that_matters(check, meant, action, mistake, shown):
    output = check(["unused = t.reward + t.epsilon", *selecting(action)], meant)
    (given,) = [line for line in output.splitlines() if line.startswith("with ")]
    assert f"A classic mistake, {mistake}" in output and given.startswith(shown)


@pytest.mark.parametrize("name", ["t.reward", "t.counts[0][0]", "t.counts_here[0][0]", "t.previous[0][0]"])
def test_a_rule_that_strays_on_any_input_is_not_as_meant(check, name):
    output = check(selecting(f"mine.argmin() if {name} > 20 else mine.argmax()"), "q")
    assert "none of the built-in rules" in output and output.count("\nwith ") == 1


@pytest.mark.parametrize("meant", ["expected-sarsa", "double-expected-sarsa"])
def test_a_fixed_epsilon_is_named(check, meant):
    output = check(mixing("0.1"), meant)
    assert "a fixed ε of its own, 0.1," in output and "with ε = " in output and "as meant" not in output


def test_a_policy_that_favours_one_of_a_tie_is_named(check):
    output = check(mixing("t.epsilon", "np.eye(len(mine))[np.argmax(mine)]"), "double-expected-sarsa")
    assert "do not share the greedy chance evenly" in output and "as meant" in output


def test_a_policy_that_gives_each_of_a_tie_the_whole_greedy_chance_does_not_match(check):
    chances = "t.epsilon / len(mine) + (1 - t.epsilon) * (np.array(mine) == mine.max())"
    output = check(["selected = mine.argmax()", f"value = ({chances}) @ other"], "double-expected-sarsa")
    assert "smallest update" in output


def test_a_max_used_as_an_action_is_named(cli, here):
    result = cli(
        "check-rule", write(here, with_transition("selected = mine.max()", "value = other[selected]"))
    )
    assert "max() gives a value, and argmax() its action" in result.stderr


def test_a_value_that_is_not_the_evaluators_is_named(check):
    output = check(["selected = t.next_action", "value = mine.max()"], "sarsa")
    assert "behaves as q " in output and "`value` is not what `selected` and `evaluator` give" in output


def test_an_error_comes_with_the_inputs_that_the_rule_reads(cli, here):
    result = cli("check-rule", write(here, with_transition(*selecting("t.next_action + 1"))))
    assert result.exit_code == 2 and "given Q = [0], the next action a′ = 0 and coin 0" in result.stderr


@pytest.mark.parametrize(
    "helper",
    [
        "seen = []\ndef extra(value):\n    seen.append(value)\n    return seen[len(seen) // 2]",
        "calls = 0\ndef extra(value):\n    global calls\n    calls += 1\n    return calls % 2",
    ],
    ids=["list", "counter"],
)
@pytest.mark.usefixtures("interpreted")
def test_a_rule_that_keeps_state_is_named_wherever_it_runs(cli, here, helper):
    file = write(here, looking_up("other[best] + extra(other[best])", helper))
    assert cli.output("check-rule", file).startswith("mine.py keeps state")
    for command in (("trace",), ("compare", "--runs", 2, "--steps", 10)):
        assert "mine.py keeps state" in cli(*command, "noisy-3x3", "--learners", file).stderr


def test_a_cache_is_not_taken_for_state(cli, here):
    file = write(here, looking_up("seen.setdefault(other[best], other[best])", "seen = {}"))
    assert "as meant" in cli.output("check-rule", file)


@pytest.mark.parametrize(
    ("value", "meant", "mistake"),
    [
        ("min(mine.max(), other.max())", "maxmin", "the max before the min"),
        ("(mine.max() + other.max()) / 2", "averaged", "the max before the mean"),
    ],
)
def test_it_names_the_mistakes_that_practice_names(cli, here, value, meant, mistake):
    output = cli.output("check-rule", write(here, looking_up(value)), "--meant", meant)
    assert f"A classic mistake, {mistake}.\n" in output
