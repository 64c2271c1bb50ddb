"""The HTML of a recorded lesson. All of it is written here: the script only shows and hides its parts."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from rich.cells import cell_len

from tui_dq.drawing.glossary import SECTIONS
from tui_dq.drawing.styles import DARK
from tui_dq.drawing.text import Block
from tui_dq.support.errors import InputError
from tui_dq.teaching.lessons.prediction import Prediction
from tui_dq.teaching.web.pictures import Pictures

MOST_BYTES = 2_000_000
SHORT_CHOICE = 8  # characters: two such choices fit side by side on a phone
COLOURS = ("paper", "bar", "text", "dim", "faint", "good", "warning")


class View(NamedTuple):
    picture: Block
    text: str  # with a line for each paragraph


class RecordedQuestion(NamedTuple):
    prediction: Prediction
    answer: View


class RecordedPage(NamedTuple):
    view: View
    question: RecordedQuestion | None


def web_page(title: str, pages: Sequence[RecordedPage]) -> str:
    pictures = Pictures()
    sections = [_section(page, number, pictures) for number, page in enumerate(pages, 1)]
    colours = " ".join(f"--{name}: {getattr(DARK, name)};" for name in COLOURS)
    style, script = f":root {{ {colours} }}\n{_read('page.css')}", _read("page.js")
    html = Template(_read("page.html")).substitute(
        title=escape(title),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        lines=pictures.definitions(),
        pages="\n".join(sections),
        count=len(pages),
        glossary=_glossary(),
    )
    if (size := len(html.encode())) >= MOST_BYTES:
        raise InputError(
            f"The web page would be {size / 1e6:.1f} MB, and must be under {MOST_BYTES / 1e6:g} MB. "
            "Split the lesson into shorter ones."
        )
    return html


def _read(name: str) -> str:
    return (files("tui_dq.teaching.web") / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    """The Content-Security-Policy hash that allows an inline style or script."""
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"


def _section(page: RecordedPage, number: int, pictures: Pictures) -> str:
    label = f"The playground on page {number}"
    picture = f'<div class="picture before">{pictures.draw(page.view.picture, label)}</div>'
    words = _paragraphs(page.view.text)
    if (question := page.question) is not None:
        answered = pictures.draw(question.answer.picture, f"{label}, with the answer")
        picture += f'<div class="picture after" hidden>{answered}</div>'
        words += _question(question)
    return f'<section class="page" hidden>{picture}<div class="words" tabindex="-1">{words}</div></section>'


def _paragraphs(text: str) -> str:
    return "".join(f'<p dir="auto">{escape(line)}</p>' for line in text.splitlines() if line.strip())


def _question(question: RecordedQuestion) -> str:
    prediction = question.prediction
    # A digit would be taken for the start of a number, so where any choice is one, none has a key.
    keys = ["" if prediction.is_typed else f"<b>{key}</b>" for key in prediction.keys]
    buttons = "".join(
        f'<button type="button">{key}<span dir="auto">{escape(choice)}</span></button>'
        for key, choice in zip(keys, prediction.choices, strict=True)
    )
    right = f"“{escape(prediction.choices[prediction.right])}”"
    layout = "short" if max(map(cell_len, prediction.choices)) <= SHORT_CHOICE else "long"
    return (
        f'<div class="choices {layout}" data-right="{prediction.right}">{buttons}</div>'
        '<div class="answer after" tabindex="-1" hidden>'
        f'<p class="verdict right">Yes, it is {right}.</p>'
        f'<p class="verdict wrong">No, it is {right}.</p>'
        f'<p class="verdict shown">It is {right}.</p>'
        f"{_paragraphs(question.answer.text)}</div>"
    )


def _glossary() -> str:
    parts = []
    for heading, terms in SECTIONS.items():
        parts.append(f"<h3>{escape(heading)}</h3><dl>")
        for term in terms:
            book = f" <small>book: {escape(term.book)}</small>" if term.book else ""
            parts.append(f"<dt>{escape(term.name)}{book}</dt><dd>{escape(term.meaning)}</dd>")
        parts.append("</dl>")
    return "\n".join(parts)
