import re

import pytest
from screens import NUMBER, SIZES, playing

import tui_dq
from tui_dq.drawing.card.card import CARD_WIDTH, Card, CardForm
from tui_dq.drawing.styles import styles_for
from tui_dq.drawing.text import width_of
from tui_dq.runs.narration import Phase, sentence
from tui_dq.world.level.catalog import bundled_levels


def shows(text, value):
    """Whether a number on screen is the value, to the digits that it has."""
    digits, _, exponent = text.partition("e")
    decimals = len(digits.partition(".")[2])
    return decimals >= 2 and abs(float(text) - value) <= 0.501 * 10 ** (int(exponent or 0) - decimals)


def assert_card_shows(card, update):
    reward, lookup, target = re.search(rf"({NUMBER}) ?\+ ?[\d.]+ ?× ?({NUMBER}) += ({NUMBER})", card).groups()
    old, alpha, again = re.search(rf"({NUMBER}) ?\+ ?([\d.e-]+) ?× ?\(({NUMBER}) ?−", card).groups()
    new = re.search(rf"= \{{({NUMBER})\}}", card)[1]
    shown = {"reward": reward, "lookup": lookup, "target": target, "old": old, "new": new}
    assert all(shows(text, update[name]) for name, text in shown.items()), (card, update)
    assert again == target and float(alpha) == pytest.approx(update["alpha"], rel=0.006)
    assert "({},{})".format(*update["state"]) in card and update["action"] in card
    if update["terminated"]:
        assert "episode ends" in card
    else:
        assert re.search(rf"{update['selector']} selects.*\[.+\]", card)
        marked = re.search(rf"{update['evaluator']} evaluates.*<(.+)>", card)[1]
        assert float(marked) == pytest.approx(update["lookup"], rel=0.005, abs=0.00501)


@pytest.mark.parametrize(
    ("level", "size"), [*(("noisy-3x3", size) for size in SIZES), ("roulette", (80, 24))]
)
async def test_the_numbers_on_screen_are_those_of_trace(level, size, cli):
    updates = cli.trace(level, 66, "--seed", "3")[120:]
    async with playing(level, size, at=60, seed=3) as user:
        for first in range(0, len(updates), 2):
            await user.press("space")
            assert user.step == updates[first]["step"]
            for card, update in zip(user.cards(), updates[first : first + 2], strict=True):
                assert_card_shows(card, update)


@pytest.mark.parametrize("name", bundled_levels())
def test_every_update_fits_the_narrowest_card_whole(name):
    world = tui_dq.load(name)
    run = tui_dq.Run(world, tui_dq.Settings(), tui_dq.solve(world))
    for step in range(1, 1500, 23):
        run.go_to(step)
        for index, record in enumerate(run.records):
            card = Card(record, index, run.solution, CARD_WIDTH, styles_for(True, True))
            for phase in (None, *Phase):
                block = card.draw(phase, [10**7, 10**7], form=CardForm(narrates=True))
                text = "\n".join("".join(segment.text for segment in line) for line in block)
                assert max(map(width_of, block)) <= CARD_WIDTH, text
                if phase is None:
                    assert_card_shows(text, record.as_dict())
                else:
                    assert sentence(record, phase) in " ".join(text.split()), text


async def test_slow_mode_reveals_an_update_one_phase_at_a_time():
    async with playing(size=(80, 24)) as user:
        await user.press("s")
        maps = user.panel("maps")
        for phase, newly_shown in enumerate(["reward ", "coin ", "selects", "target", "←"], 1):
            assert newly_shown not in user.cards()[1].replace("other evaluates", "").replace(
                "table selects", ""
            )
            await user.press("space")
            assert newly_shown in user.cards()[1] and f"{phase}/5" in user.cards()[1] and user.step == 1
        assert user.panel("maps") != maps
        await user.press("space")
        assert user.step == 2 and "1/5 act" in user.text


async def test_slow_mode_keeps_the_old_value_on_the_map_until_the_write(tmp_path):
    (level := tmp_path / "one.toml").write_text("map = 'SG'\n[world]\nmoves = ['right']")
    async with playing(level, learners="q") as user:
        await user.press("s", *["space"] * 4)
        assert "0.10" not in "".join(user.panel("maps"))
        await user.press("space")
        assert "0.10" in "".join(user.panel("maps"))


@pytest.mark.parametrize(
    ("world", "explanation"),
    [
        ("moves = ['right', 'left']", "2 tie for highest"),
        ("moves = ['right']\nmax_steps = 1", "step limit, no ending"),
        ("moves = ['up']", "up, blocked"),
        ("moves = ['right']\nslip = 1\nslip_to = 'stay'", "right, stuck"),
        ("moves = ['right']\nslip = 1", "right, slid "),
    ],
)
async def test_surprises_explain_themselves(tmp_path, world, explanation):
    (level := tmp_path / "level.toml").write_text(f"map = 'S..G'\n[world]\n{world}")
    async with playing(level, (80, 24)) as user:
        await user.press("space")
        assert all(explanation in card for card in user.cards())


async def test_a_far_cell_of_a_wide_level_is_not_cut(level_file):
    wide = "\n".join(["#" * 110] * 100 + ["#" * 100 + "S........G"])
    async with playing(
        level_file(f"map = '''\n{wide}\n'''\nworld.step_reward = -0.01"), (80, 24), at=60
    ) as user:
        assert all("(100,10" in card and "…" not in card for card in user.cards())


async def test_a_cell_with_many_actions_shows_a_window_and_says_so():
    async with playing("roulette", (80, 24), at=40) as user:
        assert all(re.search(r"\d of 1\d\d", card) for card in user.cards())


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_card_has_nine_lines_and_the_rest_is_one_key_away(size):
    extras = ("true Q*", "argmax", "Start value", "(mean of A and B)")
    async with playing("noisy-3x3", size, at=32) as user:
        lines = user.cards()[1].splitlines()
        assert len(lines) == 9 and re.fullmatch(r" *coin +○ A +● B +B learns *", lines[2])
        assert not any(each in user.cards()[1] for each in extras)
        await user.press("m")
        assert all(each in user.cards()[1] for each in extras)
        await user.press("m")
        assert user.cards()[1].splitlines() == lines


@pytest.mark.parametrize(("learner", "source"), [("double", "mean"), ("maxmin", "minimum")])
async def test_a_start_value_says_which_tables_it_is_from(learner, source):
    async with playing("noisy-3x3", (80, 24), at=32, learners=learner) as user:
        await user.press("m")
        x, y = user.find(f"({source} of A and B)")
        await user.pilot.click(offset=(x - 2, y))
        await user.until(lambda: f"the highest value there in the {source} of A and B" in user.prose)
        await user.press("3")
        assert f"{source} of A and B" in user.text


async def test_slow_mode_takes_two_lines_from_the_maps_and_then_holds_them_still():
    async with playing("noisy-3x3", (80, 24), at=31) as user:
        height = len(user.panel("maps"))
        await user.press("s")
        for _ in Phase:
            await user.press("space")
            assert len(user.panel("maps")) == height - 2


async def test_a_narrow_card_keeps_leading_zeros_and_does_not_shorten_the_own_max():
    async with playing("four-by-three", (80, 24), at=200) as user:
        for _ in range(8):
            await user.press("space")
            assert not re.search(r"(?<!\d)\.\d|own max(?! would have written)", "".join(user.cards()))
