"""A lesson file, checked. docs/lessons.md gives the format."""

import os
from dataclasses import dataclass
from pathlib import Path

from tui_dq.errors import InputError
from tui_dq.level.catalog import bundled_folder
from tui_dq.level.error import LevelError, SourceError
from tui_dq.level.files import check_plain_text, read_text
from tui_dq.level.positions import line_of
from tui_dq.level.syntax import parse_toml
from tui_dq.teaching.lessons.backslashes import with_backslashes_kept
from tui_dq.teaching.lessons.mistaken_files import explain_as_lesson
from tui_dq.teaching.lessons.page import ResolvedPage
from tui_dq.teaching.lessons.page_checks import check_page
from tui_dq.teaching.lessons.page_runs import PageRuns
from tui_dq.teaching.lessons.schema import Page, validate_lesson
from tui_dq.wording import printable, quoted


@dataclass(frozen=True)
class Lesson:
    title: str
    about: str
    pages: list[ResolvedPage]
    path: Path

    @property
    def files(self) -> list[Path]:
        """All that it was read from."""
        return [self.path, *(resolved.run.file for resolved in self.pages)]


def bundled_lessons() -> list[Path]:
    """By their numbers, from 0."""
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
        file = validate_lesson(parse_toml(with_backslashes_kept(text, str(path)), str(path)))
        return Lesson(_plain(file.title), _plain(file.about), _resolve_pages(file.pages, path.parent), path)
    except SourceError as fault:
        raise LevelError(fault.reason, str(path), line_of(text, fault.key)) from None


def _plain(text: str) -> str:
    return printable(" ".join(text.split()))


def _resolve_pages(written: tuple[Page, ...], folder: Path) -> list[ResolvedPage]:
    runs = PageRuns(folder)
    pages: list[ResolvedPage] = []
    for index, page in enumerate(written):
        try:
            own = runs.of(page, pages[-1].run if pages else None)
            run, usual_step = (pages[-1].run, pages[-1].step) if own is None else (own, own.saved_step)
            pages.append(ResolvedPage(page, run, usual_step if page.step is None else page.step))
            check_page(pages[-1])
        except InputError as error:
            raise SourceError(f"Page {index + 1}: {error}", ("pages", index)) from None
    return pages
