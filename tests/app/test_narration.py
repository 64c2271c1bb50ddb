"""Each claim that is made about an update, checked against its record's numbers."""

import re
from collections import Counter

import numpy as np
import pytest
from screens import playing

import tui_dq
from tui_dq import Lookup, rule
from tui_dq.drawing.card.card import CARD_WIDTH, Card, CardForm
from tui_dq.drawing.styles import styles_for
from tui_dq.drawing.text import width_of
from tui_dq.learning.rules import RULES
from tui_dq.runs.narration import Phase, sentence
from tui_dq.runs.row_names import name_of
from tui_dq.runs.tracing import TraceInWords, recorded_updates
from tui_dq.support.words import number
from tui_dq.teaching.lessons.facts import Facts
from tui_dq.teaching.lessons.prediction import prediction_of


@rule(tables=1)
def expected_by_hand(tables, coin):
    only = tables[0]
    return Lookup(only, only, only.argmax(), only, 0.9 * only.max() + 0.1 * np.mean(only))


@rule(tables=2)
def lowest(tables, coin):
    mine, other = tables[coin], tables[1 - coin]
    return Lookup(mine, mine, mine.argmin(), other, other[mine.argmin()])


@rule(tables=2)
def first_of_arrays(tables, coin):
    mine, other = np.array(tables[coin]), np.array(tables[1 - coin])
    return Lookup(tables[coin], mine, mine.argmax(), other, other[mine.argmax()])


@rule(tables=1)
def mix_ignored(tables, coin):
    only = tables[0]
    return Lookup(only, only, np.full(len(only), 1 / len(only)), only, only.max())


@rule(tables=1)
def selects_here(tables, coin, transition):
    only, here = tables[0], transition.here[0]
    return Lookup(only, here, here.argmax(), only, only[here.argmax()])


ODD = [expected_by_hand, lowest, first_of_arrays, mix_ignored]
NEW = ["sarsa", "double-sarsa", "expected-sarsa", "double-expected-sarsa", "self-correcting"]


def text_of(block):
    assert max(map(width_of, block)) <= CARD_WIDTH, block
    return "\n".join("".join(segment.text for segment in line) for line in block)


def claims(record, before):
    """Phrases, and whether each would be true of this record."""
    update, lookup, action = record.update, record.update.lookup, record.selected_action
    selector, evaluator = np.array(lookup.selector), np.array(lookup.evaluator)
    is_mix = action is None
    weights = np.array(lookup.selected) if is_mix else np.eye(len(selector))[action]
    is_evaluated = lookup.value == pytest.approx(weights @ evaluator, rel=1e-11, abs=1e-13)
    is_highest = not is_mix and selector[action] == selector.max()
    is_top = selector == selector.max()
    stated = re.search(r"ε = ([\d.]+):", sentence(record, Phase.SELECT))
    epsilon = float(stated[1]) if stated else 0
    is_there = "here" not in name_of(lookup.selector)
    tables = [set(re.findall("[A-Q]", name_of(row))) for row in (lookup.selector, lookup.evaluator)]
    is_next, acting = action == update.next_action, np.array(update.there.mean())
    is_greedy = is_next and not update.next_explored and acting[action] == acting.max()
    is_planned = before is not None and not before.update.ended_episode and not record.leader
    is_planned = is_planned and before.update.next_action == update.action
    return {
        "selects its highest": is_highest and is_there,
        "luck is passed on": is_highest and is_evaluated and list(selector) == list(evaluator),
        "second opinion": is_highest and is_evaluated and not tables[0] & tables[1],
        "actions tie in|selects .* from a tie|tie for highest": is_highest and is_top.sum() > 1,
        "tie in .* at random|drawn": record.learner.name in RULES,
        "not the highest": not is_highest and not is_mix,
        "has just left": not is_there,
        "evaluates (it|the mix) at|and its .* is looked up|sum of π|multiplied": is_evaluated,
        "instead|rule looks up": not is_evaluated,
        "π": is_mix,
        "the most, ": f"the most, {number(weights.max(), 3)}" in sentence(record, Phase.SELECT),
        "ε-greedy": np.allclose(weights, epsilon / len(weights) + (1 - epsilon) * is_top / is_top.sum()),
        "same weight": len(set(weights)) == 1,
        "explores, and at random picks a′|a′ is exploring|a′ exploring": is_next and update.next_explored,
        "chooses its best action|a′ is greedy|a′ greedy": is_greedy,
        "a′ from a tie": is_greedy and sum(acting == acting.max()) > 1,
        "a′ is not taken": is_next and record.truncated,
        "as chosen|takes the a′": is_planned,
        "takes the a′ that it chose by exploring": is_planned and before.update.next_explored,
        "first learner's|shared": record.leader is not None,
        r"P = -?\d": is_highest and evaluator[action] < evaluator.max(),
    }


def assert_true(run, index, before):
    """Returns whether each claim was made."""
    record = run.records[index]
    card = Card(record, index, run.solution, CARD_WIDTH, styles_for(True, True))
    whole = text_of(card.draw(None, [3, 4], []))
    wide = Card(record, index, run.solution, 56, styles_for(True, True)).draw(None, [3, 4])
    wide = "\n".join("".join(segment.text for segment in line) for line in wide)
    for text in (whole, wide):
        assert "coin" in text and (" evaluates" in text or record.terminated), text
        assert float(re.search(r"{(.+)}", text)[1]) == pytest.approx(record.new, abs=0.000501), text
        assert re.search(rf"× ?{re.escape(number(record.looked_up))} += {number(record.target)}", text), text
    sentences = [sentence(record, phase) for phase in Phase]
    for phase in (Phase.ACT, Phase.SELECT, Phase.EVALUATE):
        text = text_of(card.draw(phase, [3, 4], form=CardForm(narrates=True)))
        assert sentences[phase] in " ".join(text.split()), text
    if record.terminated:
        return {}
    prediction = prediction_of(record, "selected")
    assert prediction.choices[prediction.right] == (record.selected or "a mix of actions")
    words = f"{{{index + 1}.selected}} {{{index + 1}.true_lookup}}"
    assert "none" not in Facts(run, [], words).line(words)
    said = "\n".join([whole, wide, *sentences, *TraceInWords(run.world, 0).lines(recorded_updates([record]))])
    truths = claims(record, before)
    made = {phrase: bool(re.search(phrase, said)) for phrase in truths}
    assert not [phrase for phrase in truths if made[phrase] and not truths[phrase]], said
    if record.weights:
        assert "π" in whole and "π" in wide, said
    return made


def test_every_claim_follows_from_the_record(tmp_path):
    (short := tmp_path / "short.toml").write_text("map = 'S..G'\n[world]\nmax_steps = 3\nstep_reward = -1")
    made = Counter()
    for level, learners, experience, stride in [
        ("noisy-3x3", list(RULES)[:8], "own", 40),
        ("noisy-3x3", [*ODD, selects_here], "own", 17),
        ("cliff", NEW, "own", 31),
        ("casino", NEW, "own", 23),
        ("roulette", NEW, "own", 20),
        (short, NEW, "own", 7),
        ("noisy-3x3", ["sarsa", "expected-sarsa", "self-correcting"], "shared", 29),
    ]:
        world = tui_dq.load(level)
        settings = tui_dq.Settings(learners=learners, experience=experience, epsilon=0.3, seed=5)
        run = tui_dq.Run(world, settings, tui_dq.solve(world))
        for step in range(1, 8 * stride, stride):
            run.go_to(step)
            before = run.records
            run.step_once()
            for index in range(len(learners)):
                made.update(assert_true(run, index, before[index]))
    assert all(made.values()), made


async def test_a_driven_step_does_not_take_the_action_that_sarsa_chose():
    async with playing("cliff", (80, 24), at=5, learners="sarsa") as user:
        assert "as chosen" in user.text
        await user.press("d", "up")
        assert "driven" in user.text and "as chosen" not in user.text
