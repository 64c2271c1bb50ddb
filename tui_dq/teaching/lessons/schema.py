"""The text and keys of a lesson file, and what to say of a misplaced key or another kind of file."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import fields

from tui_dq.comparing.plan import DEFAULT_RUNS
from tui_dq.runs.curves import MAX_STEP
from tui_dq.runs.loading import is_saved_run
from tui_dq.runs.settings import Experience
from tui_dq.support.shell import as_argument, command_line
from tui_dq.support.words import did_you_mean, listed, nearest, printable, quoted
from tui_dq.world.level.foreign import python_error
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.schema import MAX_SIDE, Chance, Count, Number, Section, Word
from tui_dq.world.level.source import (
    NOT_A_SETTING,
    Key,
    LevelError,
    SourceError,
    line_at,
    line_of,
    parse_toml,
    read_text,
    tokens,
)
from tui_dq.world.level.validation import validate

# All else is doubled before tomllib sees it, so the escapes that TOML 1.1 adds change nothing.
ESCAPE = r"n|t(?![a-z])|r(?![A-Za-z])|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[ \t]*[\r\n]"
# Only its spelling tells \neq from a line break before a word. Saved lessons rely on these.
TEX = re.compile(rf"\\(?!{ESCAPE})|\\(?=n(?:abla|eg|eq|otin)(?![A-Za-z]))")
NE_OR_NU = re.compile(r"\\(?=n[eu](?![A-Za-z]|\.[a-z]))")
# Only a text with an escape that TOML lacks can be refused: any other may be that of a saved lesson.
NOT_TOML = re.compile(r"\\(?![bfnrt\s]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")
WORD_WITH_N = re.compile(r"(?<=[\s$({=])\\n[a-z]+(?![a-z]|\.[a-z])")


def with_backslashes_kept(toml: str, filename: str) -> str:
    """The text with each backslash that is no escape doubled. Its lines keep their numbers."""
    offsets = []
    for token in tokens(toml):  # In these, \\ and \" are blanked.
        if not (string := token[0]).startswith('"'):
            continue
        kept = {each.start() for each in TEX.finditer(string)}
        if kept:
            kept |= {each.start() for each in NE_OR_NU.finditer(string)}
        for word in WORD_WITH_N.finditer(string):
            if word.start() not in kept and NOT_TOML.search(string):
                reason = (
                    f"{word[0]} could be TeX, or a line break before a word. "
                    f"Write \\{word[0]} for TeX, or put a space after the \\n."
                )
                raise LevelError(reason, filename, line_at(toml, token.start() + word.start()))
        offsets += sorted(token.start() + offset for offset in kept)
    return "\\".join(toml[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True))


MAX_TEXT, MAX_CHOICE, MOST_CHOICES = 600, 70, 6
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Subject = Literal["world", "maps", "paths", "cell", "update", "curves", "account", "split", "log"]


class ManySeeds(Section, frozen=True):
    runs: Count = DEFAULT_RUNS
    steps: Count | None = None
    episodes: Count | None = None
    sweep: str | None = None
    charts: tuple[str, ...] = ("start_value", "reward_per_step")


class PageSettings(Section, frozen=True):
    """Of a new run. Where one is None, the level's own holds."""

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
        """From 0. None unless `right` names one of the choices."""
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
EXAMPLES = {"title": 'title = "Luck"', "pages": "[[pages]]", "text": 'text = "Watch the coin."'}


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


def explain_as_lesson(error: LevelError) -> LevelError:
    """The error to show for a file that failed to open as a lesson."""
    path = Path(error.filename)
    keys = _top_keys(path)
    if is_saved_run(path):
        return _mistaken(path, "a saved run, not a lesson", "format", "play")
    if not keys and (python := python_error(path, "a lesson")):
        return python
    if "pages" not in keys and ("map" in keys or _is_level(path)):
        return _mistaken(path, "a level, not a lesson", "map", "play")
    if "bare map" in error.reason or error.reason == NOT_A_SETTING:  # advice that suits only a level
        reason = 'This line is not a setting. A lesson is a TOML file of lines such as title = "Luck".'
        return LevelError(reason, error.filename, error.line)
    return error


def explain_as_level(error: LevelError) -> LevelError:
    """The error to show for a file that failed to open as a level."""
    path = Path(error.filename)
    keys = _top_keys(path)
    if "pages" in keys and "map" not in keys:
        return _mistaken(path, "a lesson, not a level", "pages", "learn")
    return error


def _top_keys(path: Path) -> set[str]:
    with suppress(LevelError):
        text = with_backslashes_kept(read_text(path), str(path))
        return {key.lower() for key in parse_toml(text, str(path))}
    return set()


def _is_level(path: Path) -> bool:
    with suppress(LevelError):
        read_level(path)
        return True
    return False


def _mistaken(path: Path, kind: str, key: str, command: str) -> LevelError:
    line = 1
    with suppress(LevelError):
        line = line_of(read_text(path), (key,))
    opener = printable(command_line(["tui-dq", command, *as_argument(str(path))]))
    return LevelError(f"This is {kind}. Open it with: {opener}", str(path), line)
