"""Draws a lesson's page: the caption with its words and keys, and what replaces the playground's panels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.comparing.charts import Chart, curve_chart, spread_chart, sweep_charts
from tui_dq.comparing.drawing import draw_charts, draw_legend, draw_scoreboard
from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import POLICY_VALUE
from tui_dq.comparing.scoreboard import scoreboard
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.maps.layers import values_of
from tui_dq.drawing.maps.render import Overlay, draw_preview
from tui_dq.drawing.scene import MapLayer, Scene
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import (
    MARGIN,
    Block,
    Line,
    centred,
    cut,
    draw_signed_bar,
    fit,
    heading,
    padded,
    right,
    shortened,
    space,
    width_of,
    wrapped,
)
from tui_dq.explaining.account import Account
from tui_dq.explaining.drawing import draw_parts, draw_steps
from tui_dq.explaining.words import question
from tui_dq.learning.learner import short_names
from tui_dq.playground.panels.inspector import inspected_cell
from tui_dq.playground.panels.maps import agents_of
from tui_dq.runs.curves import Floats, bands_in_words
from tui_dq.support.words import counted, number, place, short_count
from tui_dq.teaching.lessons.facts import Prediction
from tui_dq.teaching.lessons.schema import Subject
from tui_dq.world.world import NO_STATE

GAP, LONGEST_NAME, NARROWEST_COLUMN, WIDEST_COLUMN = 3, 14, 14, 60
HEADING_LINES = 4


class _Column(NamedTuple):
    owner: str
    table: str
    colour: Style
    values: Floats


def cell_values_height(scene: Scene) -> int:
    """With every action, and a blank line between them."""
    state = int(scene.run.world.state_grid[inspected_cell(scene)])
    return HEADING_LINES + (0 if state == NO_STATE else 2 * len(scene.run.world.action_names(state)))


def draw_cell_values(scene: Scene, width: int, height: int) -> Block:
    """Of the inspected cell. The counts layer gives update counts, and the truth layer adds Q*."""
    world, styles, cell = scene.run.world, scene.styles, inspected_cell(scene)
    if (state := int(world.state_grid[cell])) == NO_STATE:
        return [heading(f"Cell {place(cell)} has no entries", width, styles)]
    is_counts, names = scene.map_layer is MapLayer.COUNTS, world.action_names(state)
    name_width = min(max(map(cell_len, names)), LONGEST_NAME)
    columns = _columns(scene, state)[: max((width - name_width) // (NARROWEST_COLUMN + GAP), 1)]
    column_width = min((width - name_width) // len(columns) - GAP, WIDEST_COLUMN)
    actions = _shown_actions(columns[0].values, height - HEADING_LINES)
    as_text: Callable[[float], str] = short_count if is_counts else number
    every = np.nan_to_num(np.concatenate([column.values[actions] for column in columns]))
    number_width = max(len(as_text(value)) for value in every.tolist())
    least, most = min(every.min(), 0.0), max(every.max(), 0.0)

    def across(first: str, cells: Sequence[list[Segment]]) -> list[Segment]:
        line = fit([Segment(first, styles.text)], name_width, styles)
        for each in cells:
            line += [space(GAP, styles), *fit(each, column_width, styles)]
        return centred(line, width, styles)

    def entry(column: _Column, action: int) -> list[Segment]:
        value = float(column.values[action])
        is_highest = not is_counts and value == column.values.max() > column.values.min()
        text = right(as_text(value), number_width) + ("* " if is_highest else "  ")
        bar_width = column_width - len(text)
        bar = draw_signed_bar(float(np.nan_to_num(value)), least, most, bar_width, column.colour, styles)
        return [Segment(text, styles.bold if is_highest else styles.text), *bar]

    title = f"{'Updates' if is_counts else 'Values'} at cell {place(cell)}"
    has_highest = not is_counts and any(each.values.max() > each.values.min() for each in columns)
    notes = ["* highest"] if has_highest else []
    if len(actions) < len(names):
        notes.insert(0, f"{len(actions)} of {len(names)} actions")
    table = [
        across("", [[Segment(cut(each.owner, column_width), each.colour)] for each in columns]),
        across("", [[Segment(each.table, styles.bold)] for each in columns]),
    ]
    is_spaced = 2 * len(actions) + HEADING_LINES <= height
    for action in actions:
        table += [[]] if is_spaced else []
        table.append(across(shortened(names[action], name_width), [entry(each, action) for each in columns]))
    above: Block = [[] for _ in range((height - 1 - len(table)) // 2)]
    return [heading(title, width, styles, ", ".join(notes)), *above, *table]


def _columns(scene: Scene, state: int) -> list[_Column]:
    run, styles, row = scene.run, scene.styles, scene.run.world.row(state)
    columns = []
    for learner in scene.shown:
        if scene.map_layer is MapLayer.COUNTS:
            tables = run.update_counts(learner)[row].astype(float)
        else:
            tables = values_of(scene, learner, np.arange(row.start, row.stop))
        name, colour = scene.name(learner, is_short=True), styles.learner(learner, bold=True)
        for table, values in zip(run.learners[learner].table_names, tables.T, strict=True):
            columns.append(_Column(name, f"table {table}", colour, values))
    if scene.map_layer is MapLayer.TRUTH and run.solution is not None:
        columns.append(_Column("The truth", "Q*", styles.dim, run.solution.q[row]))
    return columns


def _shown_actions(values: Floats, most: int) -> list[int]:
    """In their order. Where not all fit, the highest."""
    return sorted(np.argsort(-values, kind="stable")[: max(most, 1)].tolist())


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
