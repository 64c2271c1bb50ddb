"""Where each learner's values end up too high or too low, as a mean over seeds."""

import numpy as np
from rich.segment import Segment

from tui_dq.drawing.maps.cells import number_width
from tui_dq.drawing.maps.layers import Sheet
from tui_dq.drawing.maps.render import Values, draw_map, fit_window
from tui_dq.drawing.maps.scale import draw_ramp, number_format, scale_of
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, beside, heading, ruled, width_of, wrapped
from tui_dq.studies.comparison import Comparison
from tui_dq.text.names import short_names
from tui_dq.world.world import Cell

GAP, NARROWEST_MAP = 2, 12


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
    count = len(everyone)
    room = (width + GAP) // count - GAP
    window, size = fit_window(world, room, height - 2, middle)
    above, larger = fit_window(world, width, (height - 1) // count - 1, middle)
    is_stacked = above.is_whole and (not window.is_whole or larger.detail > size.detail)
    if is_stacked:
        window, size, room = above, larger, width
    states, reachable = window.patch.states, comparison.solution.reachable
    biases = [np.where(reachable[states], results.bias_by_state[states], np.nan) for results in everyone]
    scale, span = scale_of(np.concatenate(biases)), min(max(window.columns * size.width, 24), room)
    as_text = number_format(scale, min(number_width(size, 1), 6))
    maps = []
    for index, bias in enumerate(biases):
        title = [Segment(short_names(comparison.plan.learners)[index], styles.learner(index, bold=True))]
        part = "" if window.is_whole else window.extent(span - width_of(title) - 3)
        cells = draw_map(window, size, styles, Values(Sheet(bias, bias[:, None], None), scale, as_text))
        maps.append([ruled(title, span, styles, part), *cells])
    lines = [line for each in maps for line in each] if is_stacked else beside(maps, span, GAP, styles)
    whole_width = max(map(width_of, lines))
    margin = Segment(" " * ((width - whole_width) // 2), styles.text)
    return [*([margin, *line] for line in lines), draw_ramp("Mean signed bias", scale, width, styles)]
