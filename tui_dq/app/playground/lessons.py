"""Picks a lesson, and turns its pages."""

from functools import partial

from tui_dq.app.dialogs.menu import Menu, ask
from tui_dq.app.playground.files import guard_events
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.controller.guide import Guide
from tui_dq.teaching.lessons.lesson import Lesson, bundled_lessons, read_lesson


def ask_lesson(screen: HostScreen) -> None:
    lessons = [read_lesson(path) for path in bundled_lessons()]
    rows = [[str(number), lesson.title, lesson.about] for number, lesson in enumerate(lessons)]
    ask(
        screen,
        Menu("Lessons", rows, lessons, "Each takes a few minutes, and you can leave at any point."),
        partial(_show_page, screen),
    )


def turn(screen: HostScreen, guide: Guide, pages: int) -> None:
    """Going on from an open question shows its answer first."""
    if pages > 0 and guide.page.is_asking:
        screen.controller.guess(-1)
    elif guide.index + pages >= len(guide.lesson.pages):
        _finish(screen, guide.lesson)
    else:
        _show_page(screen, guide.lesson, max(guide.index + pages, 0))


def _show_page(screen: HostScreen, lesson: Lesson, index: int = 0) -> None:
    guard_events(screen, partial(screen.controller.show_page, lesson, index))


def _finish(screen: HostScreen, lesson: Lesson) -> None:
    """Offer the next bundled lesson, if this is one."""
    paths = bundled_lessons()
    later = paths[paths.index(lesson.path) + 1 :] if lesson.path in paths else []
    screen.controller.leave_lesson()
    if later:
        following = read_lesson(later[0])
        rows = [[f"Next: {following.title}"], ["Keep playing from here"]]
        ask(screen, Menu("End of the lesson", rows, [following, None]), partial(_show_page, screen))
    else:
        screen.notify("That was the last page. The playground is yours.")
