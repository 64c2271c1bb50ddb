"""What surrounds the drawing: the tools, the palette, the notes and the live result."""

from functools import lru_cache

from rich.segment import Segment

from tui_dq.drawing.charts import draw_charts, draw_scoreboard, draw_verdicts
from tui_dq.drawing.maps.tiles import caption_of, look_of
from tui_dq.drawing.spacing import first_around
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    Line,
    badge,
    cut,
    first_fit,
    fit,
    heading,
    ruled,
    side_by_side,
    space,
    width_of,
    wrapped,
)
from tui_dq.editing.brush import Brush
from tui_dq.editing.palette import Swatch, tile_in_words
from tui_dq.editing.review import Review
from tui_dq.editing.shapes import Tool
from tui_dq.formatting import number, place
from tui_dq.runs.curves import reward_curve
from tui_dq.studies.charts import curve_chart

DIGITS = "1234567890"
CHART_WIDTH, VERDICT_WIDTH = 36, 72


def first_swatch(chosen: int, count: int, height: int) -> int:
    """The palette scrolls to keep the tile in hand in view."""
    return first_around(chosen, height - 1, count)


@lru_cache(maxsize=4)
def draw_palette(palette: tuple[Swatch, ...], chosen: int, width: int, height: int, styles: Styles) -> Block:
    first = first_swatch(chosen, len(palette), height)
    block = [heading("Tiles", width, styles, "tab: more" if len(palette) >= height else "tab: next")]
    for index, (character, name, tile) in list(enumerate(palette))[first : first + height - 1]:
        caption = caption_of(tile)
        line = [
            Segment("▸" if index == chosen else " ", styles.key),
            Segment(f"{DIGITS[index : index + 1]:1} ", styles.key),
            Segment(f" {character} ", look_of(character, tile, styles).lettering),
            space(1, styles),
            Segment(name, styles.cursor if index == chosen else styles.text),
        ]
        block.append(first_fit(width, [[*line, Segment(f" {caption}", styles.dim)], line]))
    return block


def tool_at(x: int) -> Tool | None:
    for tool in Tool:
        if (x := x - len(tool.value) - 2) < 0:
            return tool
    return None


def draw_tools(brush: Brush, width: int, styles: Styles) -> Block:
    """Each tool's key is its first letter."""
    line: Line = []
    for tool in Tool:
        key, rest = (styles.cursor, styles.cursor) if tool is brush.tool else (styles.key, styles.dim)
        line += [Segment(f" {tool.value[0]}", key), Segment(f"{tool.value[1:]} ", rest)]
    if brush.anchor:
        hints = ["move to the other end, then space; esc cancels", "space ends it"]
    elif brush.tool.has_two_ends:
        hints = ["drag, or press space at each end", "space at each end"]
    elif brush.tool is Tool.FILL:
        hints = ["click or space fills an area", "space fills"]
    else:
        hints = ["click, drag, or use the arrows and space", "click, or arrows and space", "click or space"]
    room = width - width_of(line)
    return [first_fit(width, [*([*line, Segment(hint.rjust(room), styles.dim)] for hint in hints), line])]


def draw_notes(review: Review, brush: Brush, width: int, height: int, styles: Styles) -> Block:
    """What is wrong, or else what the tile in hand does and how episodes can end."""
    block = [line for problem in review.problems for line in wrapped(problem.text, width, styles.warning)]
    if len(block) > height:
        more = [Segment(" g", styles.key), Segment(" more", styles.dim)]
        block[height - 1] = fit(block[height - 1], width - width_of(more), styles) + more
    character, name, tile = brush.swatch
    held = [Segment(f"{character} {name}", styles.bold), Segment(f": {tile_in_words(tile)}. ", styles.text)]
    block.append(
        first_fit(
            width,
            [
                [
                    *held,
                    Segment("a" if tile.actions else "e", styles.key),
                    Segment(" changes it", styles.dim),
                ],
                held,
            ],
        )
    )
    if review.advice and review.advice.endings:
        endings, within = review.advice.endings, review.advice.within
        line = [Segment(cut(endings, max(width - len(within), 1)) + within, styles.dim)]
        # Below a warning there may be room for one line only, and this one explains the warning.
        block.insert(-1 if review.problems else len(block), line)
    return block[:height]


def cursor_in_words(review: Review, brush: Brush) -> list[str]:
    """For the status line, which drops later parts first."""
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
    return [_title(width, styles, ""), *wrapped(words, width, styles.dim)]


def _title(width: int, styles: Styles, ending: str) -> Line:
    return ruled(
        [
            badge(0, styles),
            Segment(" Q ", styles.learner(0, bold=True)),
            Segment("against ", styles.bold),
            badge(1, styles),
            Segment(" Double Q", styles.learner(1, bold=True)),
        ],
        width,
        styles,
        ending,
    )


@lru_cache(maxsize=1)
def _result(review: Review, width: int, height: int, styles: Styles) -> Block:
    """The whole verdict if it fits, or else its sentence and scoreboard; with charts if there is room."""
    assert review.result
    comparison, verdict = review.result
    curves = "start_value", reward_curve(comparison.plan.world)
    names = curves[: max((width - VERDICT_WIDTH) // (CHART_WIDTH + 2), 0)]
    chart_room = min(width - VERDICT_WIDTH, len(names) * (CHART_WIDTH + 14))
    room = width - chart_room - 3 * bool(names)
    words = draw_verdicts(comparison, room, styles)[0]
    if len(words) >= height:
        words = draw_scoreboard(comparison, verdict, room, styles)
    block = [_title(room, styles, "c compares in full"), *words][:height]
    if not names:
        return block
    charts = [curve_chart(comparison, name) for name in names]
    return side_by_side(block, room + 3, draw_charts(charts, len(charts), chart_room, height, styles), styles)
