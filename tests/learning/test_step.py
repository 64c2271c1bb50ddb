"""Mistakes that Q-learning programs are known to make."""

from collections import Counter

import pytest
from runs.replaying import fill

from tui_dq.runs.events import SetValue

CORRIDOR = 'map = "{row}"\n[world]\nmoves = ["right"]\n{world}'


def assert_share(hits, total, chance):
    assert total > 100
    assert hits / total == pytest.approx(chance, abs=4.5 * (chance * (1 - chance) / total) ** 0.5)


def test_ties_are_broken_evenly_and_apart_in_acting_and_selecting(new_run, level_file):
    run = new_run(level_file('map = "S"'), learners="q", epsilon=0, alpha=0)
    fill(run, 0, [1, 0, 1, 0])
    records = [run.step_once()[0] for _ in range(2000)]
    pairs = Counter((record.action, record.selected) for record in records)
    assert set(pairs) == {(acted, selected) for acted in ("up", "down") for selected in ("up", "down")}
    for count in pairs.values():
        assert_share(count, 2000, 1 / 4)


def test_exploring_draws_evenly_among_all_actions_the_best_included(new_run, level_file):
    run = new_run(level_file('map = "S"'), learners="q", epsilon=1, alpha=0)
    fill(run, 0, [1, 0, 0, 0])
    actions = Counter(run.step_once()[0].action for _ in range(2000))
    for action in ("up", "right", "down", "left"):
        assert_share(actions[action], 2000, 1 / 4)


def test_an_ending_is_learned_from_and_looks_nothing_up(cli, level_file):
    level = level_file(CORRIDOR.format(row="SG", world=""))
    lines = cli.trace(level, 1, "--initial", 5, "--learners", "q,double,inverse")
    assert [line["new"] for line in lines] == pytest.approx([4.6] * 3)


def test_a_step_limit_still_looks_up_the_next_cell(cli, level_file):
    level = level_file(CORRIDOR.format(row="S.G", world="max_steps = 1"))
    first, second = cli.trace(level, 2, "--initial", 2, "--gamma", 0.9, "--learners", "q")
    assert (first["terminated"], first["truncated"], first["next"]) == (False, True, [0, 1])
    assert first["target"] == pytest.approx(1.8)
    assert (second["episode"], second["state"]) == (2, [0, 0])


def test_a_goal_on_the_last_allowed_step_is_an_ending(cli, level_file):
    level = level_file(CORRIDOR.format(row="S.G", world="max_steps = 2"))
    last = cli.trace(level, 2, "--initial", 2)[-1]
    assert (last["terminated"], last["truncated"], last["target"]) == (True, False, 1)


@pytest.mark.parametrize("learner", ["q", "double", "inverse"])
def test_only_a_cells_own_actions_enter_a_max(cli, level_file, learner):
    level = level_file('map = "SX."\n[tiles]\nX = { actions = [{ name = "pay", reward = -10, to = "end" }] }')
    lines = cli.trace(level, 200, "--learners", learner, "--alpha", 1, "--epsilon", 1, "--gamma", 0.9)
    entering = [line for line in lines if line["next"] == [0, 1]]
    assert (entering[-1]["selected"], entering[-1]["target"]) == ("pay", -9)


def test_a_slip_is_shown_and_the_intended_action_is_credited(new_run, level_file):
    level = level_file('map = """\n...\n.S.\n...\n"""\n[world]\nslip = 1\nstep_reward = -1')
    run = new_run(level, learners="q", epsilon=0)
    centre = run.tables(0)[run.world.row(run.position(0)), 0]
    run.intervene(SetValue(0, "q", "Q", (1, 1), "down", 1.0))
    (record,) = run.step_once()
    assert record.action == "down"
    assert (record.slipped, record.next) in [("left", (1, 0)), ("right", (1, 2))]
    assert list(centre) == pytest.approx([0, 0, 0.8, 0])


def test_slips_and_the_coin_do_not_depend_on_exploring(cli, level_file):
    level = level_file('map = "S.."\n[world]\nslip = 0.3')
    lines = cli.trace(level, 4000, "--learners", "double", "--epsilon", 0.3)
    for explored in (False, True):
        some = [line for line in lines if line["explored"] == explored]
        assert_share(sum(line["slipped"] is not None for line in some), len(some), 0.3)
        assert_share(sum(line["updated"] == "A" for line in some), len(some), 0.5)


def test_other_learners_change_nothing(cli, fairground):
    alone = cli.trace(fairground, 300, "--learners", "double")
    assert cli.trace(fairground, 300, "--learners", "inverse,double,q:epsilon=1")[1::3] == alone
    assert cli.trace(fairground, 300, "--learners", "double,q", "--experience", "shared")[::2] == alone


def test_a_seed_gives_one_trace_in_any_process(cli, fairground):
    arguments = ("trace", fairground, "--steps", 200, "--json", "--seed")
    elsewhere, _ = cli.process(*arguments, 7, env={"PYTHONHASHSEED": "123"}).communicate()
    assert elsewhere.decode() == cli.output(*arguments, 7) != cli.output(*arguments, 8)


def test_a_run_knows_when_a_learner_first_sees_a_reward(new_run, level_file):
    run = new_run(level_file(CORRIDOR.format(row="S..G", world="")))
    seen = []
    for _ in range(5):
        run.step_once()
        seen.append(run.has_seen_reward(0))
    assert seen == [False, False, True, True, True]
