"""A lesson file, checked, with the run and the step of each page. docs/lessons.md gives the format."""

import os
import textwrap
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict

from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.study import Study
from tui_dq.explaining.entry import Entry
from tui_dq.learning.learner import rule_files_in
from tui_dq.runs.curves import CURVE_TITLES
from tui_dq.runs.loading import is_saved_run
from tui_dq.runs.run import Run
from tui_dq.runs.saved import read_run
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.support.words import listed, printable, quoted, suggestion
from tui_dq.teaching.lessons.facts import check_text
from tui_dq.teaching.lessons.prediction import parse_prediction
from tui_dq.teaching.lessons.schema import MOST_CHOICES, Page, PageSettings, validate_lesson
from tui_dq.teaching.lessons.source import explain_as_lesson, parse_lesson_toml
from tui_dq.world.level.catalog import bundled_folder, bundled_levels
from tui_dq.world.level.reading import parse_level
from tui_dq.world.level.source import (
    LevelError,
    SourceError,
    check_plain_text,
    line_of,
    read_text,
)
from tui_dq.world.world import World

CHARTS = (*CURVE_TITLES, "policy_worth", "scoreboard")
LINE_WIDTH, MOST_LINES, CHOICE_SPACING = 78, 9, 7  # under an update's card on the smallest screen


@dataclass(frozen=True, eq=False)
class PageRun:
    """The run that a page shows. `open` makes a copy to step through."""

    original: Run  # It stays at step 0.
    file: Path  # the saved run, or the level
    saved_step: int = 0

    def open(self, solution: Solution | None = None) -> Run:
        return Run(self.original.world, self.original.settings, solution, self.original.events)


@dataclass(frozen=True)
class ResolvedPage:
    """A page with its run and its step, which by default are those of the page before."""

    page: Page
    run: PageRun
    step: int

    def study(self, run: Run) -> Study | None:
        if (seeds := self.page.compare) is None:
            return None
        horizon = Horizon.of(run.world.level, seeds.steps, seeds.episodes)
        return Study(Plan(run.world, run.settings, horizon, seeds.runs), seeds.sweep, run.solution)

    @property
    def entry(self) -> Entry | None:
        """The table entry that the page is about, if it names one."""
        page = self.page
        if page.cursor is None or page.action is None:
            return None
        return Entry.named(self.run.original, page.cursor, page.action, (page.learner or 1) - 1, page.table)


@dataclass(frozen=True)
class Lesson:
    title: str
    about: str
    pages: list[ResolvedPage]
    path: Path

    @property
    def files(self) -> list[Path]:
        """The lesson file, and the levels and saved runs that its pages name."""
        return [self.path, *(resolved.run.file for resolved in self.pages)]


def bundled_lessons() -> list[Path]:
    """The bundled lesson files. A lesson's number is its index here."""
    return sorted(bundled_folder("lessons").glob("*.toml"))


def find_lesson(number_or_path: str) -> Path:
    lessons = {str(number): path for number, path in enumerate(bundled_lessons())}
    if os.path.isfile(number_or_path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return Path(number_or_path)
    if number_or_path not in lessons:
        raise InputError(
            f"There is no lesson {quoted(number_or_path)}. "
            f"Give a file, or a number from 0 to {len(lessons) - 1}."
        )
    return lessons[number_or_path]


def read_lesson(path: Path) -> Lesson:
    try:
        return _parse_lesson(read_text(path), path)
    except LevelError as error:
        raise explain_as_lesson(error) from None


def _parse_lesson(text: str, path: Path) -> Lesson:
    check_plain_text(text, str(path))
    try:
        file = validate_lesson(parse_lesson_toml(text, path))
        return Lesson(
            _one_line(file.title), _one_line(file.about), _resolve_pages(file.pages, path.parent), path
        )
    except SourceError as fault:
        raise LevelError(fault.reason, str(path), line_of(text, fault.key)) from None


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _resolve_pages(written: tuple[Page, ...], folder: Path) -> list[ResolvedPage]:
    runs = _PageRuns(folder)
    pages: list[ResolvedPage] = []
    for index, page in enumerate(written):
        try:
            own = runs.of(page, pages[-1].run if pages else None)
            run, usual_step = (pages[-1].run, pages[-1].step) if own is None else (own, own.saved_step)
            pages.append(ResolvedPage(page, run, usual_step if page.step is None else page.step))
            _check_page(pages[-1])
        except InputError as error:
            raise SourceError(f"Page {index + 1}: {error}", ("pages", index)) from None
    return pages


class _PageRuns:
    """Finds the run of each page of a lesson, reading each file only once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._saved: dict[Path, PageRun] = {}
        self._worlds: dict[Path, World] = {}

    def of(self, page: Page, before: PageRun | None) -> PageRun | None:
        """The page's own run, or None if it continues the run of the page before."""
        if page.run is not None:
            if page.level is not None or page.settings is not None:
                raise InputError("A saved run brings its own level and settings. Leave them out, or run.")
            return self._saved_run(self._folder / page.run)
        if page.level is not None:
            path = self._find_level(page.level)
            return _new_run(self._world(path), path, page.settings or PageSettings())
        if before is None:
            raise InputError(
                'The first page must name a saved run or a level, as in run = "casino.dqrun" or '
                'level = "casino".'
            )
        return None if page.settings is None else _new_run(before.original.world, before.file, page.settings)

    def _saved_run(self, path: Path) -> PageRun:
        if path not in self._saved:
            run, step = read_run(path)
            self._saved[path] = PageRun(run, path, step)
        return self._saved[path]

    def _find_level(self, name: str) -> Path:
        """A file in the lesson's folder comes before a bundled level of the same name."""
        if os.path.isfile(self._folder / name):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            return self._folder / name
        if name not in (bundled := bundled_levels()):
            raise InputError(
                f"There is no level {quoted(name)} in the lesson's folder, nor a bundled one."
                f"{suggestion(name, bundled)}"
            )
        return bundled[name]

    def _world(self, path: Path) -> World:
        """The level gets no path, so the playground neither watches the file nor lists it as recent."""
        if path not in self._worlds:
            if is_saved_run(path):
                raise InputError(f"{quoted(path.name)} is a saved run. Name it with run, not level.")
            self._worlds[path] = World(parse_level(read_text(path), path.name))
        return self._worlds[path]


def _new_run(world: World, file: Path, settings: PageSettings) -> PageRun:
    if files := rule_files_in(settings.learners):
        raise InputError(f"A lesson runs no code, so {quoted(files[0])} cannot be one of its learners.")
    return PageRun(Run(world, Settings(**asdict(settings))), file)


def _check_page(resolved: ResolvedPage) -> None:
    """Refuse a page whose keys conflict, or that names something that its run lacks."""
    page, run = resolved.page, resolved.run.original
    _check_subject(resolved)
    _check_question(page, len(run.learners))
    _check_comparison(page)
    _check_room(page)
    if resolved.step == 0 and (page.phase or page.predict or page.show in ("update", "log", "split")):
        raise InputError("At step 0 there is no update to show or to predict. Give a later step.")
    study, has_entry = resolved.study(run), resolved.entry is not None
    for text in (page.text, page.answer, *page.choices):
        check_text(text, len(run.learners), resolved.step > 0, has_entry, study)


def _check_subject(resolved: ResolvedPage) -> None:
    page, run = resolved.page, resolved.run.original
    if page.cursor is not None and (
        len(page.cursor) != 2 or run.world.nearest_cell(*page.cursor) != page.cursor
    ):
        raise InputError("The cursor must be a cell of the map, as [row, column].")
    if (page.learner or 1) > len(run.learners):
        raise InputError(f"learner is {page.learner}, but they are numbered from 1 to {len(run.learners)}.")
    if page.show is not None and page.panel != "all":
        raise InputError("show hides all else. Leave out panel.")
    if page.show == "cell" and run.world.state_of(page.cursor) is None:
        raise InputError('show = "cell" needs a cell with actions, as in cursor = [0, 1].')
    if (page.show == "account" or page.action or page.table) and resolved.entry is None:
        raise InputError('An entry needs a cursor and an action, as in cursor = [0, 1] and action = "left".')


def _check_question(page: Page, learners: int) -> None:
    if page.predict is not None:
        learner, _ = parse_prediction(page.predict, learners)
        if page.phase or page.compare:
            raise InputError("A prediction shows its own phase of the update. Leave out phase and compare.")
        if page.choices or page.right is not None:
            raise InputError("The engine gives a prediction its choices. Leave out predict, or choices.")
        if page.show not in (None, "update") or page.learner not in (None, learner + 1):
            raise InputError("A prediction needs its learner's update on screen. Check show and learner.")
    elif page.choices or page.right is not None:
        if not 2 <= len(page.choices) <= MOST_CHOICES:
            raise InputError(f'A question needs 2 to {MOST_CHOICES} choices, as in choices = ["yes", "no"].')
        if len(set(page.choices)) < len(page.choices):
            raise InputError("Two of the choices are the same. Change one.")
        if page.right_choice is None:
            raise InputError(f"Give the right choice's number, from 1 to {len(page.choices)}: right = 1.")
    elif page.answer:
        raise InputError("An answer needs a predict, or choices.")


def _check_comparison(page: Page) -> None:
    if page.compare is None:
        return
    if page.show is not None:
        raise InputError("A comparison shows its own charts. Leave out show.")
    for chart in page.compare.charts:
        if chart not in CHARTS:
            guess = suggestion(chart, CHARTS)
            raise InputError(f"There is no chart {quoted(chart)}.{guess} Choose from {listed(CHARTS)}.")


def _check_room(page: Page) -> None:
    """Refuse a question that is too tall. Placeholders count as typed: values are seldom longer."""
    if not page.choices:
        return
    in_a_row = sum(len(choice) + CHOICE_SPACING for choice in page.choices) <= LINE_WIDTH
    lines = len(textwrap.wrap(" ".join(page.text.split()), LINE_WIDTH))
    lines += 1 if in_a_row else len(page.choices)
    if lines > MOST_LINES:
        raise InputError(
            f"Its text and choices take {lines} lines, and an 80×24 screen has room for {MOST_LINES}. "
            "Shorten them, or split the page."
        )
