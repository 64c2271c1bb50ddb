"""The why command, and the words of an account against its numbers."""

import random
import re
from decimal import Decimal

import pytest
from rule_files import looking_up, write

import tui_dq
from tui_dq.learning.rules import RULES
from tui_dq.runs.events import Drive, SetValue

NAMES = {
    "luck in rewards and moves": "luck",
    "missing the best action": "selection",
    "the initial values": "initial",
    "values typed in": "typed",
    "what the rule added": "rule",
}
PART = "|".join(NAMES)
NOISY = ("noisy-3x3", "--cell", "2,0", "--action", "right")


def prose(text):
    return " ".join(text.split())


def test_json_has_the_parts_and_the_luckiest_steps(cli):
    (found,) = cli.json_lines("why", *NOISY, "--at", 500, "--table", "Q")
    steps = found.pop("steps")
    expected = {"value": 15.5097, "true": 0.3627, "luck": 22.0653, "selection": -6.923, "initial": 0.0047}
    assert found == pytest.approx(expected | {"typed": 0, "rule": 0}, abs=1e-4)
    assert len(steps) >= 10 and steps[0] == pytest.approx({"step": 41, "luck": 5.3093}, abs=1e-4)


def test_the_words_add_up_and_put_the_other_learner_beside(cli):
    text = cli.output("why", *NOISY, "--at", 500)
    assert text.startswith("Why is Q(2,0) right worth 15.51, when the truth is 0.36? It is 15.15 too high.")
    rows = [re.findall(r"-?\d+\.\d+", line) for line in text.splitlines() if re.match(f"{PART}|in all", line)]
    assert [len(row) for row in rows] == [2] * 4
    for *parts, total in zip(*rows, strict=True):
        assert sum(map(float, parts)) == pytest.approx(float(total))
    shares = re.findall(r"[-+]\d+\.\d+$", text, re.MULTILINE)
    assert len(shares) == 9 and sum(map(float, shares)) == pytest.approx(22.07)
    assert "Chain from step 41" in text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (
            "frozen-lake --at 3000 --cell 2,0 --action up",
            "The largest part is missing the best action (-0.35)",
        ),
        ("cliff --at 300 --cell 3,0 --action down", "The largest part is the initial values (+14.00)"),
        ("cliff --at 0 --cell 3,0 --action down --learner double --table b", "never been updated"),
    ],
)
def test_the_sentence_follows_the_largest_part(cli, arguments, said):
    text = prose(cli.output("why", *arguments.split()))
    assert said in text
    assert ("luck" in text.lower()) == arguments.startswith("frozen")


def test_a_saved_run_is_asked_at_its_step_or_at_an_episode(cli, tmp_path):
    run = tui_dq.Run("casino", tui_dq.Settings(seed=3))
    run.go_to(60)
    tui_dq.save_run(run, path := tmp_path / "a.dqrun")
    cell = run.world.cell(int(run.world.starts[0]))
    entry = "--cell", "{},{}".format(*cell), "--action", "left"
    assert cli.json_lines("why", path, *entry) == [tui_dq.why(run, cell, "left").as_dict()]
    first = next(
        line["step"]
        for line in cli.trace("casino", 20, "--seed", 3, "--learners", "q")
        if line["episode"] == 4
    )
    assert f"step {first}," in cli.output("why", path, *entry, "--at", "e4")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--cell 2,0 --action up", "--at 500"),
        ("--at soon --cell 2,0 --action up", "is no step"),
        ("--at 5 --cell 2 --action up", "is no cell"),
        ("--at 5 --cell 9,9 --action up", "has no values at"),
        ("--at 5 --cell 2,0 --action jump", "Choose from"),
        ("--at 5 --cell 2,0 --action up --table A", "Choose from Q"),
        ("--at 5 --cell 2,0 --action up --learner sarsa", "Choose from q or double"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, message):
    result = cli("why", "noisy-3x3", *arguments.split())
    assert result.exit_code == 2 and message in result.stderr


def check_words(account, has_chance):
    """Check what an account says against its numbers, and name the kind of sentence."""
    text, (question, sentence, *rows) = str(account), str(account).splitlines()
    assert sentence == account.sentence and repr(account) == text
    printed = {
        NAMES[name]: figure for name, figure in (row.strip().rsplit("  ", 1) for row in map(_tight, rows))
    }
    unit = 10.0 ** min(Decimal(figure).as_tuple().exponent for figure in printed.values())
    parts = {name: float(printed.get(name, 0)) for name in account.parts}
    assert parts == pytest.approx(account.parts, abs=unit)
    error = 0.0
    if asked := re.search(r" (\S+), when the truth is (\S+)\? It is (\S+) too (high|low)", question):
        error = float(asked[3]) * (1 if asked[4] == "high" else -1)
        assert float(asked[1]) - float(asked[2]) == pytest.approx(error) and error * account.error > 0
    assert error == pytest.approx(account.error, abs=unit)
    assert sum(parts.values()) == pytest.approx(error, abs=unit / 100)
    assert ("no error to explain" in sentence) == (error == 0)
    assert "luck" not in text or (has_chance and account.luck != 0)
    counts_exploring = account.learner.is_on_policy and account.learner.epsilon.first > 0
    assert ("exploring" in sentence) == (counts_exploring and "missing the best" in sentence)
    named = {NAMES[name]: float(figure) for name, figure in re.findall(rf"({PART}) \((\S+?)\)", sentence)}
    assert all(figure == parts[name] != 0 for name, figure in named.items())
    if "never been updated" in sentence:
        return "never"
    if error == 0:
        assert sum(named.values()) == pytest.approx(0, abs=unit / 100)
        return "cancel" if named else "right"
    largest, *others = named.values()
    assert abs(largest) == max(map(abs, parts.values())) and all(each * largest < 0 for each in others)
    wrong = ["back up", "further up", "it down", "worse than", "too low", "up less"]
    if largest < 0:
        wrong = ["back down", "further down", "it up", "better than", "too high", "up more"]
    assert not [words for words in wrong if words in sentence]
    assert ("pulled further" in sentence) == (largest * error < 0)
    assert largest * error > 0 or abs(sum(others)) > abs(largest)
    return "outweighed" if largest * error < 0 else next(iter(named))


def _tight(row):
    return re.sub(" {2,}", "  ", row)


def test_every_sentence_follows_from_its_numbers(tmp_path):
    chance, kinds = random.Random(0), set()
    rules = [*RULES, tmp_path / write(tmp_path, looking_up("other[best] + 1"))]
    levels = {"noisy-3x3": True, "casino": True, "lure": True, "frozen-lake": True, "cliff": False}
    solved = {level: tui_dq.solve(level) for level in levels}
    for rule in rules * 3:
        level = chance.choice(list(levels))
        settings = tui_dq.Settings(
            learners=str(rule), seed=chance.randrange(99), initial=chance.choice([0, 2, -2])
        )
        run = tui_dq.Run(level, settings, solved[level])
        world, learner, written = run.world, run.learners[0], set()
        for _ in range(chance.choice([5, 60, 200])):
            (record,) = run.step_once()
            written.add((record.state, record.action, record.updated))
            if chance.random() < 0.01:
                run.intervene(
                    SetValue(run.step, learner.label, record.updated, record.state, record.action, 9)
                )
        for cell, action, table in chance.choices(sorted(written), k=5):
            action = chance.choice([action, *world.action_names(world.state_of(cell))[:1]])
            kind = check_words(tui_dq.why(run, cell, action, table=table), levels[level])
            assert (kind == "never") == ((cell, action, table) not in written)
            kinds.add(kind)
    assert kinds >= {"never", "outweighed", *NAMES.values()}


def test_a_value_that_is_right_has_no_error_to_explain():
    run = tui_dq.Run("lure", tui_dq.Settings(learners="q", alpha=1))
    run.go_to(3000)
    assert check_words(tui_dq.why(run, (3, 0), "right"), has_chance=False) == "right"


def test_parts_that_cancel_are_named():
    run = tui_dq.Run(tui_dq.loads("S.G", "corridor"), tui_dq.Settings(learners="q", alpha=0.5, gamma=1))
    run.intervene(SetValue(0, "q", "Q", (0, 1), "right", 2))
    assert "still holds the value typed into it" in tui_dq.why(run, (0, 1), "right").sentence
    run.intervene(Drive(0, "right"))
    run.step_once()
    account = tui_dq.why(run, (0, 0), "right")
    assert check_words(account, has_chance=False) == "cancel"
    assert "the initial values (-0.50) against values typed in (+0.50)" in account.sentence


def test_a_rule_that_never_explores_is_not_excused_for_exploring(cli):
    flags = "--at 300 --cell 3,0 --action down --learners sarsa --epsilon"
    greedy, exploring = (prose(cli.output("why", "cliff", *flags.split(), each)) for each in (0, 0.1))
    assert "missing the best action (" in greedy and "exploring" not in greedy
    assert "counts here as missing the best action" in exploring


def test_no_table_of_zeros_follows_no_error(cli):
    text = cli.output("why", "lure", "--alpha", 1, "--at", 3000, "--cell", "3,0", "--action", "right")
    assert "There is no error to explain." in text and not re.search(PART, text)


def asked(level, step, cell, action, **settings):
    run = tui_dq.Run(tui_dq.loads(level, "level.toml"), tui_dq.Settings(learners="q", **settings))
    run.go_to(step)
    return tui_dq.why(run, cell, action)


def casino(unit=1, shift=0):
    left, right = '{ name = "left", to = "B" }', f'{{ name = "right", to = "end", reward = {shift} }}'
    bet = f'name = "bet", count = 10, to = "end", reward = {{ mean = {shift - 0.1 * unit}, sd = {unit} }}'
    level = f'map = "SB"\n[tiles]\nS = {{ actions = [{left}, {right}] }}\nB = {{ actions = [{{ {bet} }}] }}'
    return asked(level, 200, (0, 0), "left", gamma=1, initial=shift)


@pytest.mark.parametrize(("unit", "shift"), [(1e-8, 0), (1e-200, 0), (1e12, 0), (1, 5), (1e-4, 5), (1, 1e9)])
def test_an_account_reads_the_same_in_any_units(unit, shift):
    plain, scaled = casino(), casino(unit, shift)
    figure = r"[-+]?\d[\d.]*(?:e[-+]\d+)?"
    assert re.sub(figure, "", scaled.sentence) == re.sub(figure, "", plain.sentence)
    error = re.search(rf"It is ({figure}) too high", str(scaled))[1]
    parts = [row.split()[-1] for row in str(scaled).splitlines()[2:]]
    assert float(error) / unit == pytest.approx(plain.error, rel=0.1)
    assert sum(map(float, parts)) / float(error) == pytest.approx(1)
    assert max(map(len, [error, *parts])) < 11


def test_a_small_error_on_a_huge_value_is_an_error():
    assert "too high.\nThe largest part is luck" in str(casino(2, 1e12))


def test_a_tiny_truth_that_no_reward_has_reached_is_an_error():
    text = str(asked(f'map = "S{"." * 30}G"', 3000, (0, 0), "right", gamma=0.6))
    assert "worth 0, when the truth is 2.2e-7? It is 2.2e-7 too low.\nNo reward has reached it." in text


def test_a_value_that_a_reward_reached_and_left_is_not_called_unreached():
    bet = '{ name = "bet", to = "end", reward = { values = [0, 1] } }'
    level = f'map = "S"\n[tiles]\nS = {{ actions = [{bet}] }}'
    accounts = [asked(level, step, (0, 0), "bet", alpha=1) for step in range(1, 12)]
    values = [account.value for account in accounts]
    assert 0 in values[values.index(1) :]
    for step, account in enumerate(accounts, 1):
        assert ("No reward" in account.sentence) == (1 not in values[:step])


@pytest.mark.parametrize("unit", [1e-9, 1, 1e12])
@pytest.mark.parametrize("last", [0.7, -0.3])
def test_rounding_is_no_error(unit, last):
    tiles = [
        f'{tile} = {{ actions = [{{ name = "on", to = "{to}", reward = {reward * unit} }}] }}'
        for tile, to, reward in (("S", "A", 0.1), ("A", "B", 0.2), ("B", "end", last))
    ]
    account = asked("\n".join(['map = "SAB"', "[tiles]", *tiles]), 3000, (0, 0), "on", alpha=0.1, gamma=1)
    assert account.error != 0 and account.sentence == "There is no error to explain."
