"""The keys of a lesson file, and the errors for a key that is missing, misplaced or unknown."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import fields

from tui_dq.comparing.plan import DEFAULT_RUNS
from tui_dq.runs.curves import MAX_STEP
from tui_dq.runs.settings import Experience
from tui_dq.support.words import did_you_mean, listed, nearest, quoted
from tui_dq.world.level.schema import MAX_SIDE, Chance, Count, Number, Section, Word
from tui_dq.world.level.source import (
    Key,
    SourceError,
)
from tui_dq.world.level.validation import validate

MAX_TEXT, MAX_CHOICE, MOST_CHOICES = 600, 70, 6
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Subject = Literal["world", "maps", "paths", "table", "cell", "update", "curves", "account", "split", "log"]
EXAMPLES = {"title": 'title = "Luck"', "pages": "[[pages]]", "text": 'text = "Watch the coin."'}


class ManySeeds(Section, frozen=True):
    runs: Count = DEFAULT_RUNS
    steps: Count | None = None
    episodes: Count | None = None
    sweep: str | None = None
    charts: tuple[str, ...] = ("start_value", "reward_per_step")


class PageSettings(Section, frozen=True):
    """The settings of a new run. None means the level's own value."""

    learners: str = "q,double"
    experience: Experience = "own"
    seed: Annotated[int, Meta(ge=0)] = 0
    gamma: Chance | None = None
    alpha: Chance | Word | None = None
    epsilon: Chance | Word | None = None
    initial: Number | None = None


class Page(Section, frozen=True):
    text: Text
    run: str | None = None
    level: str | None = None
    settings: PageSettings | None = None
    step: Annotated[int, Meta(ge=0, le=MAX_STEP)] | None = None
    phase: Literal["act", "coin", "select", "evaluate", "write"] | None = None
    show: Subject | None = None
    learner: Count | None = None
    view: Literal["values", "error", "difference", "counts", "truth"] = "values"
    panel: Literal["all", "maps", "curves", "log", "split"] = "all"
    cursor: tuple[Annotated[int, Meta(ge=0, le=MAX_SIDE - 1)], ...] | None = None
    action: str | None = None
    table: str | None = None
    predict: str | None = None
    choices: tuple[Annotated[str, Meta(min_length=1, max_length=MAX_CHOICE)], ...] = ()
    right: int | str | None = None  # a choice's number, or its text
    answer: Text = ""
    compare: ManySeeds | None = None

    @property
    def right_choice(self) -> int | None:
        """The right choice's index, or None unless `right` names one of the choices."""
        if isinstance(self.right, str):
            return self.choices.index(self.right) if self.right in self.choices else None
        return self.right - 1 if self.right and 0 < self.right <= len(self.choices) else None


class LessonFile(Section, frozen=True):
    title: Annotated[str, Meta(max_length=60)]
    pages: tuple[Page, ...]
    about: Text = ""


PLACES: dict[type[Section], str] = {
    LessonFile: "at the top of the file, above the first [[pages]]",
    Page: "under [[pages]]",
    ManySeeds: "in a page's compare, as in compare = { runs = 500 }",
    PageSettings: "in a page's settings, as in settings = { seed = 3 }",
}


TABLES: dict[str, tuple[type[Section], str]] = {
    "compare": (ManySeeds, "{ runs = 500 }"),
    "settings": (PageSettings, "{ seed = 3 }"),
}


def validate_lesson(document: dict[str, Any]) -> LessonFile:
    """Keys are checked here first, since the advice that `validate` gives on them is for levels."""
    pages = _checked_keys(document, LessonFile, "The lesson", ())["pages"]
    if not (pages and isinstance(pages, list) and all(isinstance(page, dict) for page in pages)):
        raise SourceError(
            "A lesson needs at least one [[pages]]. Begin each page with that line.", ("pages",)
        )
    for index, page in enumerate(pages):
        keys = _checked_keys(page, Page, f"Page {index + 1}", ("pages", index))
        for name, (section, example) in TABLES.items():
            table, key = keys.get(name, {}), ("pages", index, name)
            if not isinstance(table, dict):
                raise SourceError(f"{name} must be a table, as in {name} = {example}.", key)
            _checked_keys(table, section, name, key)
    return validate(document, LessonFile)


def _checked_keys(table: dict[str, Any], section: type[Section], subject: str, key: Key) -> dict[str, Any]:
    """The table with its keys in lower case, if none is unknown or missing."""
    for written in table:
        if written.lower() not in section.__struct_fields__:
            raise SourceError(_unknown_key(written, section), (*key, written))
    lowered = {written.lower(): value for written, value in table.items()}
    for field in fields(section):
        if field.required and field.name not in lowered:
            raise SourceError(f'{subject} has no "{field.name}". Add {EXAMPLES[field.name]} on a line.', key)
    return lowered


def _unknown_key(written: str, section: type[Section]) -> str:
    name, known = written.lower(), section.__struct_fields__
    guess = f" {did_you_mean(quoted(near))}" if (near := nearest(name, known)) else ""
    for other, place in PLACES.items():
        if name in other.__struct_fields__:
            return f"The key {quoted(written)} does not belong here. Put {name} {place}.{guess}"
    return f"The key {quoted(written)} is unknown.{guess or f' Remove it, or use {listed(known)}.'}"
