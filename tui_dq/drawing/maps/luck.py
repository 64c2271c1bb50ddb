"""The cells at which the luck that is left in a value fell."""

from functools import partial

from tui_dq.drawing.maps.arrangement import CellSize, Detail, detail_at
from tui_dq.drawing.maps.layers import Sheet
from tui_dq.drawing.maps.scale import scale_of
from tui_dq.drawing.maps.sheets import Window, draw_sheet
from tui_dq.drawing.spacing import clamp, first_around
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, heading, wrapped
from tui_dq.formatting import place
from tui_dq.runs.account import Account
from tui_dq.text.account_figures import Figures, decimals_for, fixed
from tui_dq.world.world import Cell, World

WIDEST_CELL, TALLEST_CELL = 15, 5
MAP_TITLE, SHORT_TITLE = "Where the luck fell", "Luck by cell"


def draw_luck_map(
    world: World, account: Account, chosen: Cell, width: int, height: int, styles: Styles
) -> Block:
    """Of a level that is too large, the part around the chosen cell."""
    rows, columns = min(world.height, height - 1), min(world.width, width)
    is_part = (rows, columns) != (world.height, world.width)
    if is_part:
        rows = min(world.height, height - 2)
    top, left = first_around(chosen[0], rows, world.height), first_around(chosen[1], columns, world.width)
    window = Window(world, top, left, rows, columns)
    luck, most = account.luck_by_state[window.patch.states], float(abs(account.luck_by_state).max())
    as_text = partial(fixed, decimals=max(Figures.of(account).decimals, decimals_for(most)), with_sign=True)
    cell_height = clamp((height - 1 - is_part) // rows, 1, TALLEST_CELL)
    cell_width = clamp(width // columns, 1, min(WIDEST_CELL, 6 + 3 * cell_height))
    has_numbers = detail_at(cell_width, 1, 1) > Detail.ARROW and len(as_text(-most)) + 2 <= cell_width
    detail = Detail.VALUE if has_numbers else Detail.ARROW
    size = CellSize(cell_width, clamp(cell_width // 2, 1, cell_height), detail)
    sheet, scale = Sheet(luck, luck[:, None], None), scale_of(account.luck_by_state)
    block = [heading(MAP_TITLE if len(MAP_TITLE) <= width else SHORT_TITLE, width, styles)]
    block += draw_sheet(window, sheet, {}, scale.end, as_text, size, chosen, styles)
    if is_part:
        block += wrapped(f"from {place((top, left))}", width, styles.dim)
    return block
