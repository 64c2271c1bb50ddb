"""A window that is too small shows a request for room, and loses nothing."""

import pytest
from screens import editing, playing

TINY = [(5, 24), (1, 1), (80, 2), (2, 50), (40, 10)]


async def shrink_and_grow(user):
    before = user.text
    for size in TINY:
        await user.pilot.resize_terminal(*size)
        await user.until(lambda size=size: (len(user.lines[0]), len(user.lines)) == size)
    assert "It is 40×10" in user.prose
    await user.pilot.resize_terminal(5, 24)
    await user.settle()
    await user.pilot.resize_terminal(80, 24)
    await user.until(lambda: user.text == before)


@pytest.mark.parametrize("keys", ["g", "g42", "L", "Gtd", ("ctrl+s", "x")])
async def test_a_dialog_over_the_playground_comes_back_as_it_was(keys):
    async with playing(size=(80, 24)) as user:
        await user.press("space", *keys)
        await shrink_and_grow(user)


async def test_a_dialog_over_the_editor_comes_back_as_it_was():
    async with editing(size=(80, 24)) as user:
        await user.until("start")
        await user.press("f1")
        await shrink_and_grow(user)
