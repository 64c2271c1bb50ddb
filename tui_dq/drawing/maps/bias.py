"""Where each learner's values end up too high or too low, as a mean over seeds."""

from functools import partial

import numpy as np
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import CellSize, Detail, detail_at, follow
from tui_dq.drawing.maps.layers import Sheet
from tui_dq.drawing.maps.scale import draw_ramp, scale_of
from tui_dq.drawing.maps.sheets import Window, draw_sheet
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, badge, beside, heading, ruled, wrapped
from tui_dq.formatting import compact
from tui_dq.studies.comparison import Comparison
from tui_dq.world.world import Cell

GAP, WIDEST_CELL, NARROWEST_MAP = 2, 11, 12


def draw_bias_maps(
    comparison: Comparison, width: int, height: int, styles: Styles, middle: Cell | None = None
) -> Block:
    """A level that is too large shows the part around `middle`, or around the start."""
    world = comparison.plan.world
    if comparison.solution is None:
        return [
            heading("Mean signed bias", width, styles),
            *wrapped(comparison.why_unsolved, width, styles.dim),
        ]
    everyone = comparison.results[: max((width + GAP) // (NARROWEST_MAP + GAP), 1)]
    room = (width + GAP) // len(everyone) - GAP
    cell_width = max(1, min(room // world.width, WIDEST_CELL))
    cell_height = max(1, min((height - 2) // world.height, cell_width // 3, 3))
    size = CellSize(cell_width, cell_height, min(detail_at(cell_width, 2, 1), Detail.VALUE))
    rows, columns = min(world.height, height - 2), min(world.width, room)
    row, column = middle or world.cell(int(world.starts[0]))
    corner = follow(-rows, row, rows, world.height), follow(-columns, column, columns, world.width)
    window = Window(world, *corner, rows, columns)
    states, reachable = window.patch.states, comparison.solution.reachable
    biases = [np.where(reachable[states], results.bias_by_state[states], np.nan) for results in everyone]
    scale, span = scale_of(np.concatenate(biases)), min(max(columns * cell_width, 24), room)
    maps = []
    for index, (results, bias) in enumerate(zip(everyone, biases, strict=True)):
        title = [badge(index, styles), Segment(f" {results.learner.label}", styles.learner(index))]
        part = f"from ({corner[0]},{corner[1]})" * ((rows, columns) != (world.height, world.width))
        sheet = Sheet(bias, bias[:, None], None)
        cells = draw_sheet(
            window, sheet, {}, scale.end, partial(compact, width=5 + (cell_width > 7)), size, None, styles
        )
        maps.append([ruled(title, span, styles, part), *cells])
    return [*beside(maps, span, GAP, styles), draw_ramp("Mean signed bias", scale, width, styles)]
