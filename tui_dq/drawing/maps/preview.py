"""A level's map by itself."""

from rich.segment import Segment

from tui_dq.drawing.maps.render import NO_OVERLAY, Overlay, draw_map, fit_window
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, centred
from tui_dq.world.world import World


def draw_preview(
    world: World, width: int, height: int, styles: Styles, overlay: Overlay = NO_OVERLAY
) -> Block:
    """As large as fits; of a level that cannot fit, the part around the start, and which part that is."""
    window, size = fit_window(world, width, height, overlay.cursor)
    extent: Block = []
    if not window.is_whole:
        window, size = fit_window(world, width, height - 1, overlay.cursor)
        extent = [[Segment(window.extent(width), styles.dim)]]
    block = [centred(line, width, styles) for line in draw_map(window, size, styles, None, overlay) + extent]
    return [[] for _ in range((height - len(block)) // 2)] + block
