"""The caption at the foot of a lesson's page: its title, text, question and keys."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct
from rich.segment import Segment

from tui_dq.comparing.study import Study
from tui_dq.drawing.status import draw_bar
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import (
    MARGIN,
    Block,
    Line,
    cut,
    padded,
    space,
    width_of,
    wrapped,
)
from tui_dq.explaining.account import Account
from tui_dq.support.words import counted
from tui_dq.teaching.lessons.prediction import Prediction

FEWEST_LINES, WIDEST_TEXT, PROGRESS_WIDTH = 4, 100, 30
BAR_LINES = 2  # the title and the keys
PICTURE_LINES = 13  # The words leave these for the status line and an update's card, if they can.


class LessonPage(Struct, frozen=True):
    """All that is needed to draw the open page."""

    title: str
    place: tuple[int, int]  # the page, and how many there are
    text: str  # in paragraphs; empty until its numbers are known
    answer: str  # the words that follow a guess
    prediction: Prediction | None
    typed: str  # of a guess that waits for enter
    guess: str | None  # None until the answer is shown
    study: Study | None
    charts: tuple[str, ...]
    accounts: Sequence[Account]  # of the page's entry in each learner, once they are known
    problem: str  # why there is no study or account, if that is so

    @property
    def is_asking(self) -> bool:
        return self.prediction is not None and self.guess is None


@dataclass(frozen=True)
class Caption:
    page: LessonPage
    first_line: int = 0  # the scroll offset, if the text is taller than the screen

    def hidden_lines(self, width: int, screen_height: int, styles: Styles) -> int:
        return max(len(self._body(width, screen_height, styles)) - _most_lines(screen_height), 0)

    def draw(self, width: int, screen_height: int, styles: Styles) -> Block:
        """At least FEWEST_LINES of text, so that the panels above seldom move between pages."""
        body, most = self._body(width, screen_height, styles), _most_lines(screen_height)
        place = "{} of {}".format(*self.page.place)
        if len(body) > most:
            first = min(self.first_line, len(body) - most)
            body, place = body[first : first + most], f"↑↓ scroll  {place}"
        title = draw_bar(cut(self.page.title, width - len(place) - 5), [], [place], width, styles)
        margin = space((width - _text_width(width)) // 2, styles)
        lines = ([margin, *line] for line in padded(body, max(len(body), FEWEST_LINES)))
        return [*title, *lines, self._keys(width, styles)]

    def _body(self, screen_width: int, screen_height: int, styles: Styles) -> Block:
        """An answer comes under its question, which is the text's last paragraph.

        Where room is short, paragraphs lose the blank lines between them, and then run on.
        """
        page, width = self.page, _text_width(screen_width)
        if not page.text and page.prediction is None:
            return self._progress(styles)
        if page.prediction is None or page.guess is None:
            text, before, after = page.text, [], self._choices(width, styles)
        else:
            tone = styles.warning if page.prediction.is_wrong(page.guess) else styles.key
            question = wrapped(page.text.rpartition("\n\n")[2], width, styles.text) if page.text else []
            text, after = page.answer, []
            outcome = wrapped(page.prediction.outcome(page.guess), width, tone)
            spare = _most_lines(screen_height) - len(outcome) - len(wrapped(text, width, styles.text))
            before = question[-max(spare, 1) :] + outcome  # A long question never pushes its answer off.
        room = screen_height - PICTURE_LINES - BAR_LINES
        parts = [before, *(wrapped(each, width, styles.text) for each in text.split("\n\n") if each), after]
        spaced = [line for part in parts if part for line in (*part, [])][:-1]
        close = [line for part in parts for line in part]
        run_on = before + wrapped(text, width, styles.text) + after
        return next((each for each in (spaced, close) if len(each) <= room), run_on)

    def _progress(self, styles: Styles) -> Block:
        """In place of words whose numbers are not known yet."""
        if self.page.problem:
            return []
        if (study := self.page.study) is None:
            return [[Segment("Running the learners for this page…", styles.text)]]
        share = study.share_done
        done = int(share * PROGRESS_WIDTH)
        bar = [Segment("━" * done, styles.key), Segment("─" * (PROGRESS_WIDTH - done), styles.dim)]
        words = Segment(f"Running {counted(study.plan.runs, 'seed')}  ", styles.text)
        return [[words, *bar, Segment(f"  {int(100 * share)}%", styles.text)]]

    def _choices(self, width: int, styles: Styles) -> Block:
        """On one line if they fit, or else one under another. The field for a typed answer comes last."""
        if (prediction := self.page.prediction) is None:
            return []
        stacked: Block = []
        for key, choice in zip(prediction.keys, prediction.choices, strict=True):
            chip = [Segment(f" {key} ", styles.cursor), space(1, styles)] if key else []
            first, *rest = wrapped(choice, width - 4, styles.bold)
            stacked += [[*chip, *first], *([space(4, styles), *line] for line in rest)]
        if prediction.is_typed:
            field = Segment(f" {self.page.typed}_".ljust(8), styles.cursor)
            stacked.append([Segment("Type one: ", styles.text), field])
        in_a_row = [segment for line in stacked for segment in (space(4, styles), *line)][1:]
        return [in_a_row] if width_of(in_a_row) <= width else stacked

    def _keys(self, width: int, styles: Styles) -> Line:
        scheme = styles.scheme
        hints = {"space": "next", "b": "back", "G": "glossary", "esc": "leave", "?": "help", "q": "quit"}
        if self.page.prediction is not None and self.page.is_asking:
            how = "enter" if self.page.prediction.is_typed else f"1-{len(self.page.prediction.choices)}"
            hints = {how: "predict"} | hints | {"space": "show me"}
            if self.page.typed:
                hints = {how: "predict", "backspace": "correct", "esc": "leave"}
        key, plain = style(scheme.text, scheme.bar, bold=True), style(scheme.text, scheme.bar)
        line: Line = []
        for name, words in hints.items():
            line += [Segment(f" {name}", key), Segment(f" {words} ", plain)]
        return [*line, Segment(" " * (width - width_of(line)), plain)]


def _text_width(screen_width: int) -> int:
    return min(screen_width - 2 * MARGIN, WIDEST_TEXT)


def _most_lines(screen_height: int) -> int:
    """The lines left for text by the title, the keys and the status line."""
    return max(screen_height - BAR_LINES - 1, FEWEST_LINES)
