"""Draws a lesson's page: the caption with its words and keys, and what replaces the playground's panels."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct
from rich.segment import Segment

from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import POLICY_VALUE
from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.account import draw_parts, draw_steps
from tui_dq.drawing.cell_values import cell_values_height, draw_cell_values
from tui_dq.drawing.charts import draw_charts, draw_legend, draw_scoreboard
from tui_dq.drawing.maps.panel import agents_of
from tui_dq.drawing.maps.preview import draw_preview
from tui_dq.drawing.maps.render import Overlay
from tui_dq.drawing.scene import Scene
from tui_dq.drawing.spacing import MARGIN
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, Line, centred, cut, heading, padded, space, width_of, wrapped
from tui_dq.formatting import counted
from tui_dq.runs.account import Account
from tui_dq.studies.charts import Chart, curve_chart, spread_chart
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.study import Study
from tui_dq.studies.sweep_charts import sweep_charts
from tui_dq.teaching.lessons.prediction import Prediction
from tui_dq.teaching.lessons.schema import Subject
from tui_dq.text.account import question
from tui_dq.text.names import short_names
from tui_dq.text.scoreboard import scoreboard
from tui_dq.text.titles import bands_in_words

FEWEST_LINES, WIDEST_TEXT = 4, 100
BAR_LINES = 2  # the title and the keys
PICTURE_LINES = 13  # The words leave these for the status line and an update's card, if they can.
WIDE_SCREEN, SHORTEST_CHART, MOST_LUCKY_STEPS = 150, 7, 8
SHORTEST_WORLD, ROOMY_CHART = 9, 14


class LessonPage(Struct, frozen=True):
    title: str
    place: tuple[int, int]  # the page, and how many there are
    text: str  # in paragraphs; empty until the run has reached the page's step
    prediction: Prediction | None
    guess: int | None  # negative if the reader went on without one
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
    first_line: int = 0  # of words that are taller than the screen

    def hidden_lines(self, width: int, screen_height: int, styles: Styles) -> int:
        return max(len(self._body(width, screen_height, styles)) - _most_lines(screen_height), 0)

    def draw(self, width: int, screen_height: int, styles: Styles) -> Block:
        """As many lines as the words need, but no fewer than most pages do, so that the screen stays put."""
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
        """Where room is short, paragraphs lose the blank lines between them, and then run on."""
        page, width = self.page, _text_width(screen_width)
        room = screen_height - PICTURE_LINES - BAR_LINES
        text = page.text or ("…" if page.guess is None else "")
        before, after = self._outcome(width, styles), self._choices(width, styles)
        parts = [before, *(wrapped(each, width, styles.text) for each in text.split("\n\n") if each), after]
        spaced = [line for part in parts if part for line in (*part, [])][:-1]
        close = [line for part in parts for line in part]
        run_on = before + wrapped(text, width, styles.text) + after
        return next((each for each in (spaced, close) if len(each) <= room), run_on)

    def _choices(self, width: int, styles: Styles) -> Block:
        """On one line if they fit, or else one under another."""
        if self.page.prediction is None or not self.page.is_asking:
            return []
        in_a_row: Line = []
        stacked: Block = []
        for index, choice in enumerate(self.page.prediction.choices, 1):
            key = Segment(f" {index} ", styles.cursor)
            in_a_row += [space(3 if in_a_row else 0, styles), key, Segment(f" {choice}", styles.bold)]
            first, *rest = wrapped(choice, width - 4, styles.bold)
            stacked += [[key, space(1, styles), *first], *([space(4, styles), *line] for line in rest)]
        return [in_a_row] if width_of(in_a_row) <= width else stacked

    def _outcome(self, width: int, styles: Styles) -> Block:
        prediction, guess = self.page.prediction, self.page.guess
        if prediction is None or guess is None:
            return []
        is_wrong = 0 <= guess != prediction.right
        return wrapped(prediction.outcome(guess), width, styles.warning if is_wrong else styles.key)

    def _keys(self, width: int, styles: Styles) -> Line:
        scheme = styles.scheme
        hints = {"space": "next", "b": "back", "G": "glossary", "esc": "leave", "?": "help", "q": "quit"}
        if self.page.prediction is not None and self.page.is_asking:
            hints = {f"1-{len(self.page.prediction.choices)}": "predict"} | hints | {"space": "show me"}
        key, plain = style(scheme.text, scheme.bar, bold=True), style(scheme.text, scheme.bar)
        line: Line = []
        for name, words in hints.items():
            line += [Segment(f" {name}", key), Segment(f" {words} ", plain)]
        return [*line, Segment(" " * (width - width_of(line)), plain)]


def _text_width(screen_width: int) -> int:
    return min(screen_width - 2 * MARGIN, WIDEST_TEXT)


def _most_lines(screen_height: int) -> int:
    """All but the bars and the status line."""
    return max(screen_height - BAR_LINES - 1, FEWEST_LINES)


def draw_study_status(study: Study, width: int, styles: Styles) -> Block:
    plan = study.plan
    settings = settings_in_brief(plan.settings, plan.learners)[1:]  # all but the seed
    facts = [f"{counted(plan.runs, 'seed')} of {plan.horizon}"]
    return draw_bar(plan.world.name, facts, settings, width, styles)


def draw_exhibit(page: LessonPage, subject: Subject | None, scene: Scene, width: int, height: int) -> Block:
    """The page's subject; or its many seeds, if it has no subject or a key has asked for more."""
    if scene.is_focused and subject == "world":
        return draw_world(scene, width, height)
    if scene.is_focused and subject == "cell":
        return draw_cell(scene, width, height)
    if scene.is_focused and subject == "account":
        return draw_accounts(page, scene, width, height)
    return draw_many_seeds(page, width, height, scene.styles)


def draw_world(scene: Scene, width: int, height: int) -> Block:
    overlay = Overlay(scene.cursor, {}, agents_of(scene, range(1) if scene.run.is_shared else scene.shown))
    return draw_preview(scene.run.world, width, height, scene.styles, overlay)


def draw_cell(scene: Scene, width: int, height: int) -> Block:
    """The cursor's entries; and above them, if there is room, the world that the cell is in."""
    world_height = height - cell_values_height(scene)
    if world_height < SHORTEST_WORLD:
        return draw_cell_values(scene, width, height)
    world = padded(draw_world(scene, width, world_height - 1), world_height)
    return world + draw_cell_values(scene, width, height - world_height)


def draw_accounts(page: LessonPage, scene: Scene, width: int, height: int) -> Block:
    """The parts of each shown learner's value; and as many of the first one's luckiest steps as fit."""
    styles = scene.styles
    accounts = [each for each in page.accounts if each.entry.learner in scene.shown]
    if not accounts:
        return _waiting(page.problem or "Replaying the run.", width, styles)
    first = accounts[0]
    block = [*wrapped(question(first), width, styles.bold), []]
    block += draw_parts(accounts, slice(None), width, styles)
    steps = min(height - len(block) - 4, len(first.steps), MOST_LUCKY_STEPS)
    if steps > 0:
        name = short_names(scene.run.learners)[first.entry.learner]
        block += [[], heading(f"Where {name}'s luck came from", width, styles)]
        block += draw_steps(scene.run, first, range(steps), styles)
    return _in_the_middle(block, width, height, styles)


def draw_many_seeds(page: LessonPage, width: int, height: int, styles: Styles) -> Block:
    study = page.study
    if study is None or not study.has_results:
        words = page.problem or "Running many seeds. The first time, this takes a few seconds."
        return _waiting(words, width, styles)
    board: Block = []
    with study.lock:
        result = study.result
        charts = sweep_charts(result)[:1] if isinstance(result, Sweep) else _charts(result, page.charts)
        if isinstance(result, Comparison) and "scoreboard" in page.charts:
            board = draw_scoreboard(scoreboard(result, judge(result), width), width, styles)
    if board and (not charts or height - len(board) < SHORTEST_CHART):
        return _in_the_middle(board, width, height, styles)
    below = _in_the_middle(board, width, 0, styles)
    if board and height - len(board) > ROOMY_CHART:
        below = [[], *below]
    if not board and page.charts != ("policy_worth",):  # That chart shows each run, and has no bands.
        below = [centred(line, width, styles) for line in draw_legend(bands_in_words(False), width, styles)]
    across, room = min(len(charts), 2 + (width >= WIDE_SCREEN)), max(height - len(below), 1)
    return [*padded(draw_charts(charts, across, width, room, styles), room), *below]


def _charts(comparison: Comparison, names: tuple[str, ...]) -> list[Chart]:
    """The final policies stand in where the level has none of the curves that were asked for."""
    charts = [curve_chart(comparison, name) for name in names if name in comparison.results[0].curves]
    if "policy_worth" in names or not (charts or "scoreboard" in names):
        charts.append(spread_chart(comparison, POLICY_VALUE))
    return charts


def _waiting(words: str, width: int, styles: Styles) -> Block:
    return [[], *wrapped(words, width, styles.dim)]


def _in_the_middle(block: Block, width: int, height: int, styles: Styles) -> Block:
    margin = space(max(width - max(map(width_of, block), default=0), 0) // 2, styles)
    return [[] for _ in range((height - len(block)) // 2)] + [[margin, *line] for line in block]
