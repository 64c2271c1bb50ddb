"""The main screens as plain text. After a wanted change, run with TUI_DQ_RENEW=1 and read the diff."""

import os
from pathlib import Path

import pytest
from screens import SIZES, playing

FOLDER = Path(__file__).parent / "snapshots"


def pressing(*keys):
    return lambda user: user.press(*keys)


async def compare(user):
    await user.press("c")
    await user.until(lambda: "runs of" in user.lines[0] and not user.app.screen.is_comparing)


async def why(user):
    await user.press("y")
    await user.until(lambda: "…" not in user.lines[0])


async def editor(user):
    await user.press("e")
    await user.until("After 10,000 steps")


async def lesson(user):
    await user.press("L", "down", "enter")
    await user.until(lambda: "1 of" in user.text and user.is_solved)
    await user.until(lambda: "…" not in "".join(user.panel("caption")))
    await user.rest()


# The level, the step, what the user does there, and the sizes.
SCENES = {
    "opening": ("noisy-3x3", 0, pressing(), SIZES),
    "update": ("noisy-3x3", 200, pressing("space"), SIZES),
    "compare": ("casino", 0, compare, SIZES),
    "slow": ("noisy-3x3", 200, pressing("s", "space", "space", "space"), SIZES[:1]),
    "why": ("noisy-3x3", 200, why, SIZES[:1]),
    "editor": ("cliff", 0, editor, SIZES[:1]),
    "lesson": ("noisy-3x3", 0, lesson, SIZES[:1]),
    "help": ("noisy-3x3", 0, pressing("f1"), SIZES[:1]),
}
SHOTS = {f"{name}-{size[0]}x{size[1]}": (name, size) for name, scene in SCENES.items() for size in scene[-1]}


@pytest.mark.parametrize("shot", SHOTS)
async def test_the_screen_matches_its_snapshot(shot):
    name, size = SHOTS[shot]
    level, step, reach, _ = SCENES[name]
    async with playing(level, size, step) as user:
        await reach(user)
        await user.until(lambda: "compiling" not in user.lines[0])
        seen = "".join(line.rstrip() + "\n" for line in user.lines)
    path = FOLDER / f"{shot}.txt"
    if os.environ.get("TUI_DQ_RENEW"):
        path.write_text(seen, encoding="utf-8", newline="\n")
    assert seen == path.read_text(encoding="utf-8")
