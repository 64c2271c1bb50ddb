"""The glossary, in the app and in the manual."""

import os
from pathlib import Path

import pytest
from screens import SIZES, editing, in_lesson, playing

from tui_dq.drawing.glossary import SECTIONS, TERMS

ROOT = Path(__file__).parents[2]


def manual_tables():
    lines = []
    for title, terms in SECTIONS.items():
        lines += [f"## {title}", "", "| Term | In the book | Meaning |", "|---|---|---|"]
        lines += [f"| {' | '.join(term)} |".replace("*", r"\*") for term in terms]
        lines.append("")
    return "\n".join(lines)


def test_the_manual_has_the_same_words():
    path = ROOT / "docs" / "glossary.md"
    if os.environ.get("TUI_DQ_RENEW"):
        path.write_text(path.read_text("utf-8").partition("## ")[0] + manual_tables(), "utf-8")
    page = path.read_text("utf-8")
    assert page[page.index("## ") :] == manual_tables()
    assert len({term.name for term in TERMS}) == len(TERMS)


async def test_typing_filters_it_and_presses_no_key_of_the_playground():
    async with playing(size=SIZES[0]) as user:
        await user.press("G")
        assert TERMS[0].meaning[:40] in user.prose
        await user.press("pagedown")
        await user.until(lambda: TERMS[0].meaning[:40] not in user.prose)
        await user.type("q*")
        assert user.lines[3].strip("│ ").startswith("Q* ") and "V*" in user.text
        await user.type("zz")
        assert "No term has those words" in user.text
        await user.press("escape")
        assert user.step == 0 and "Glossary" not in user.text


async def test_the_palette_offers_it():
    async with playing() as user:
        await user.press("ctrl+p")
        await user.type("glossary")
        await user.until("Look up a word")
        await user.press("enter")
        await user.until("type to filter")


async def test_the_help_offers_it_and_the_books_names_find_ours():
    async with playing() as user:
        await user.press("f1")
        assert "glossary" in user.text
        await user.burst("G", *"terminal")
        assert "ending in the book: terminal state" in user.prose


@pytest.mark.parametrize("screen", [editing, lambda: in_lesson(min(ROOT.glob("lessons/*.toml")))])
async def test_it_opens_in_the_editor_and_in_a_lesson(screen):
    async with screen() as user:
        await user.press("G")
        assert "type to filter" in user.text
