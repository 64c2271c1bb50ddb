"""What surrounds the canvas: the tools, the palette, the notes, the comparison and the level's text."""

from collections.abc import Sequence
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.widgets import TextArea

from tui_dq.comparing.charts import curve_charts
from tui_dq.comparing.drawing import draw_charts, draw_footnotes, draw_scoreboard
from tui_dq.comparing.scoreboard import scoreboard
from tui_dq.drawing.maps.tiles import caption_of, look_of, reward_in_brief
from tui_dq.drawing.status import draw_bar
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    Line,
    cut,
    first_around,
    first_fit,
    fit,
    heading,
    ruled,
    side_by_side,
    space,
    width_of,
    wrapped,
)
from tui_dq.editor.brush import Brush, Swatch, Tool, tile_in_words
from tui_dq.editor.review import Overestimate, Review
from tui_dq.editor.sketch import BOM, Sketch
from tui_dq.editor.state import EditorState
from tui_dq.editor.toml_keys import tiles_in
from tui_dq.learning.learner import short_names
from tui_dq.support.words import HIDDEN, number, percent, place, printable, signed
from tui_dq.widgets.page import Choices
from tui_dq.world.world import World

DIGITS = "1234567890"
CHART_WIDTH, VERDICT_WIDTH, GAP = 40, 70, 3


def first_swatch(chosen: int, count: int, height: int) -> int:
    """The index of the palette's top row, which scrolls to keep the selected tile in view."""
    return first_around(chosen, height - 1, count)


@lru_cache(maxsize=4)
def draw_palette(
    palette: tuple[Swatch, ...], chosen: int, settings: str, width: int, height: int, styles: Styles
) -> Block:
    """A ready-made tile that the level's `settings` do not define is marked as one to add."""
    first, defined = first_swatch(chosen, len(palette), height), tiles_in(settings)
    block = [heading("Tiles", width, styles, "tab: more" if len(palette) >= height else "tab: next")]
    for index, (character, name, tile) in list(enumerate(palette))[first : first + height - 1]:
        caption = caption_of(tile).removeprefix(name).strip()
        lettering = look_of(character, tile, styles).lettering
        line = [
            Segment("▸" if index == chosen else " ", styles.key),
            Segment(f"{DIGITS[index : index + 1]:1} ", styles.key),
            Segment(f" {character} ", lettering + Style(color=styles.text.color) if tile.wall else lettering),
            space(1, styles),
        ]
        named = Segment(name, styles.cursor if index == chosen else styles.text)
        marked = [*line, named] if character in defined else [*line, Segment("add ", styles.dim), named]
        block.append(
            first_fit(width, [[*marked, Segment(f" {caption}", styles.dim)], marked, [*line, named]])
        )
    return block


def tools(brush: Brush) -> Choices:
    """The row of tools, with hints for the selected one. Each tool's key is its first letter."""
    if brush.anchor:
        hints = ["move to the other end, then space; esc cancels", "space ends it"]
    elif brush.tool.has_two_ends:
        hints = ["drag, or press space at each end", "space at each end"]
    elif brush.tool is Tool.FILL:
        hints = ["click or space fills an area", "space fills"]
    else:
        hints = ["click, drag, or use the arrows and space", "click, or arrows and space", "click or space"]
    return Choices([(tool.value[0], tool.value) for tool in Tool], list(Tool).index(brush.tool), hints)


def draw_notes(review: Review, brush: Brush, width: int, height: int, styles: Styles) -> Block:
    """What is wrong, or else what the tile in hand does and how episodes can end."""
    block = [line for problem in review.problems for line in wrapped(problem.text, width, styles.warning)]
    if len(block) > height:
        more = [Segment(" g", styles.key), Segment(" more", styles.dim)]
        block[height - 1] = fit(block[height - 1], width - width_of(more), styles) + more
    character, name, tile = brush.swatch
    held = [Segment(f"{character} {name}", styles.bold), Segment(f": {tile_in_words(tile)}. ", styles.text)]
    hinted = [*held, Segment("a" if tile.actions else "e", styles.key), Segment(" changes it", styles.dim)]
    defaults = [Segment(f". {_moves_in_words(review.world)}", styles.dim)] if review.world else []
    block.append(first_fit(width, [hinted + defaults, hinted, held]))
    if review.advice and review.advice.endings:
        endings, within = review.advice.endings, review.advice.within
        line = [Segment(cut(endings, max(width - len(within), 1)) + within, styles.dim)]
        # Below a warning there may be room for one line only, and this one explains the warning.
        block.insert(-1 if review.problems else len(block), line)
    return block[:height]


def _moves_in_words(world: World) -> str:
    """The step reward and the slip, which apply wherever a tile sets none."""
    rules = world.level.world
    pays = f"Plain moves pay {reward_in_brief(rules.step_reward)}"
    return f"{pays}, and {percent(rules.slip)} slip" if rules.slip else pays


def draw_status(state: EditorState, width: int, height: int, styles: Styles) -> Block:
    draft = state.draft
    saved = "unsaved" if draft.is_unsaved else "saved" if draft.own_path and draft.on_disk else ""
    facts = [saved, f"{draft.present.width}×{draft.present.height}"]
    return draw_bar(printable(draft.name), facts, _cursor_in_words(state.review, state.brush), width, styles)


def _cursor_in_words(review: Review, brush: Brush) -> list[str]:
    """The cursor's cell, value and best action. A narrow status line drops the last part first."""
    world, words = review.world, f"cell {place(brush.cursor)}"
    if world and review.solution and (state := world.state_grid[brush.cursor]) >= 0:
        best = world.action_names(state)[review.solution.policy[state]]
        words += f" worth {number(review.solution.values[state])}, best {best}"
        if world.level.world.max_steps is not None:
            return [words, "(no step limit)"]
    return [words]


def draw_result(review: Review, width: int, height: int, styles: Styles) -> Block:
    if review.result:
        return _result(review, width, height, styles)
    waiting = (
        "Learning… The first time, this takes a few seconds." if review.advice else "Checking the level…"
    )
    words = "Fix the error to see who wins." if review.error else review.no_result or waiting
    return [heading("Who wins here", width, styles), *wrapped(words, width, styles.dim)]


def _title(names: Sequence[str], width: int, styles: Styles) -> Line:
    between = Segment(" against " if len(names) == 2 else ", ", styles.bold)
    line = []
    for index, name in enumerate(names):
        line += [Segment(name, styles.learner(index, bold=True)), between]
    return ruled(line[:-1], width, styles, "c compares in full")


def _overestimates_in_words(found: Sequence[Overestimate], names: Sequence[str]) -> str:
    worst = found[0]
    where = f"{place(worst.cell)} (h marks it)"
    if len(found) > 1:
        where = f"{len(found):,} cells (h marks them), most of all {place(worst.cell)}"
    text = f"{names[0]} overestimates {where}: its mean error there is {signed(worst.biases[0])}"
    return f"{text}, and {names[1]}'s is {signed(worst.biases[1])}." if len(names) == 2 else f"{text}."


@lru_cache(maxsize=1)
def _result(review: Review, width: int, height: int, styles: Styles) -> Block:
    """The verdict, as much of the scoreboard and its notes as fits, and a chart if there is room."""
    assert review.result
    comparison, verdict = review.result
    styles = styles.for_learners(comparison.plan.learners)
    has_chart = width >= VERDICT_WIDTH + GAP + CHART_WIDTH
    room = max(VERDICT_WIDTH, width // 2) if has_chart else width
    names = short_names(comparison.plan.learners)
    block = [_title(names, room, styles), *wrapped(verdict.headline, room, styles.bold)]
    if review.overestimates:
        block += wrapped(_overestimates_in_words(review.overestimates, names), room, styles.text)
    board = draw_scoreboard(scoreboard(comparison, verdict.judgement, room), room, styles)
    # Its first rows are those of reward and policy, which matter most.
    notes = draw_footnotes(verdict.notes, room, styles)
    choices: list[Block] = [
        [[], *board, *notes],
        [[], *board],
        board,
        board[:3],
        [],
    ]
    block += next(each for each in choices if not each or len(block) + len(each) <= height)
    if not has_chart:
        return block
    chart = draw_charts(curve_charts(comparison)[:1], 1, width - room - GAP, height, styles)
    return side_by_side(block, room + GAP, chart, styles)


def _shown(sketch: Sketch) -> str:
    return HIDDEN.sub("\ufffd", sketch.text.removeprefix(BOM))


class LevelText(TextArea):
    """The draft as text, kept in step with the canvas."""

    DEFAULT_CSS = """
    LevelText, LevelText:focus {
        width: 1fr; height: 1fr; padding: 0; background: $background; scrollbar-size: 1 1;
        border: round $foreground 30%; border-title-style: bold; border-subtitle-color: $text-muted;
    }
    LevelText:focus { border: round $foreground; }
    """

    def __init__(self) -> None:
        super().__init__(soft_wrap=False, show_line_numbers=True, id="source")
        self.border_title, self.border_subtitle = "Text", "esc closes"
        self.display = self.can_focus = False
        self._sketch: Sketch | None = None
        self._text = ""

    def follow(self, sketch: Sketch) -> None:
        """Show a change that was made somewhere else."""
        if sketch is not self._sketch:
            location, self._sketch = self.cursor_location, sketch
            self.load_text(_shown(sketch))
            self._text = self.text
            self.move_cursor(location)

    def typed(self) -> Sketch | None:
        """The sketch that typing has made, if it has changed anything."""
        if self._sketch is None or self.text == self._text:
            return None
        self._text, old = self.text, self._sketch
        self._sketch = Sketch.of(old.bom + self._text, old.is_toml)
        return self._sketch
