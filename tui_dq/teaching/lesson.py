"""A lesson file, checked. docs/lessons.md gives the format."""

import os
from dataclasses import dataclass
from pathlib import Path

from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.errors import InputError
from tui_dq.level.catalog import bundled_folder
from tui_dq.level.error import LevelError, SourceError
from tui_dq.level.files import check_plain_text, read_text
from tui_dq.level.positions import line_of
from tui_dq.level.syntax import parse_toml
from tui_dq.runs.run import Run
from tui_dq.runs.saved import read_run
from tui_dq.studies.study import Study
from tui_dq.teaching.facts import check_text
from tui_dq.teaching.mistaken_files import explain_as_lesson
from tui_dq.teaching.prediction import parse_prediction
from tui_dq.teaching.schema import Page, fit_lesson
from tui_dq.text.titles import CURVE_TITLES
from tui_dq.wording import listed, printable, quoted, suggestion

CHARTS = (*CURVE_TITLES, "policy_worth")


@dataclass(frozen=True)
class ResolvedPage:
    """A page, with its run and its step filled in: by default those of the page before."""

    page: Page
    path: Path
    step: int

    def open(self) -> Run:
        return read_run(self.path)[0]

    def study(self, run: Run) -> Study | None:
        if (seeds := self.page.compare) is None:
            return None
        horizon = Horizon.of(run.world.level, seeds.steps, seeds.episodes)
        return Study(Plan(run.world, run.settings, horizon, seeds.runs), seeds.sweep, run.solution)


@dataclass(frozen=True)
class Lesson:
    title: str
    about: str
    pages: list[ResolvedPage]
    path: Path


def bundled_lessons() -> list[Path]:
    return sorted(bundled_folder("lessons").glob("*.toml"))


def find_lesson(number_or_path: str) -> Path:
    lessons = {str(number): path for number, path in enumerate(bundled_lessons(), 1)}
    if os.path.isfile(number_or_path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return Path(number_or_path)
    if number_or_path not in lessons:
        raise InputError(
            f"There is no lesson {quoted(number_or_path)}. Give a file, or a number from 1 to {len(lessons)}."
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
        file = fit_lesson(parse_toml(text, str(path)))
        return Lesson(_plain(file.title), _plain(file.about), _resolve_pages(file.pages, path.parent), path)
    except SourceError as fault:
        raise LevelError(fault.reason, str(path), line_of(text, fault.key, 0)) from None


def _plain(text: str) -> str:
    return printable(" ".join(text.split()))


def _resolve_pages(written: tuple[Page, ...], folder: Path) -> list[ResolvedPage]:
    runs: dict[Path, tuple[Run, int]] = {}
    pages: list[ResolvedPage] = []
    for index, page in enumerate(written):
        try:
            if page.run is None and not pages:
                raise InputError('The first page must name a saved run, as in run = "casino.dqrun".')
            path = pages[-1].path if page.run is None else folder / page.run
            if path not in runs:
                runs[path] = read_run(path)
            run, saved_at = runs[path]
            usual_step = pages[-1].step if page.run is None else saved_at
            pages.append(ResolvedPage(page, path, usual_step if page.step is None else page.step))
            _check(pages[-1], run)
        except InputError as error:
            raise SourceError(f"Page {index + 1}: {error}", ("pages", index)) from None
    return pages


def _check(resolved: ResolvedPage, run: Run) -> None:
    page, study = resolved.page, resolved.study(run)
    for text in (page.text, page.answer):
        check_text(text, len(run.learners), resolved.step > 0, study)
    if page.cursor is not None and (
        len(page.cursor) != 2 or run.world.nearest_cell(*page.cursor) != page.cursor
    ):
        raise InputError("The cursor must be a cell of the map, as [row, column].")
    if resolved.step == 0 and (page.phase or page.predict):
        raise InputError("At step 0 there is no update to show or to predict. Give a later step.")
    if page.predict is not None:
        parse_prediction(page.predict, len(run.learners))
        if page.phase or page.compare:
            raise InputError("A prediction shows its own phase of the update. Leave out phase and compare.")
    elif page.answer:
        raise InputError("An answer needs a predict.")
    for chart in page.compare.charts if page.compare else ():
        if chart not in CHARTS:
            guess = suggestion(chart, CHARTS)
            raise InputError(f"There is no chart {quoted(chart)}.{guess} Choose from {listed(CHARTS)}.")
