"""The cells at which the luck that is left in a value fell."""

from functools import partial

from tui_dq.drawing.maps.arrangement import CellDetail
from tui_dq.drawing.maps.layers import Sheet
from tui_dq.drawing.maps.render import Overlay, Values, draw_map, fit_window
from tui_dq.drawing.maps.scale import scale_of
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, heading, wrapped
from tui_dq.runs.account import Account
from tui_dq.text.account_figures import Figures, decimals_for, fixed
from tui_dq.world.world import Cell, World

MAP_TITLE, SHORT_TITLE = "Where the luck fell", "Luck by cell"


def draw_luck_map(
    world: World, account: Account, chosen: Cell, width: int, height: int, styles: Styles
) -> Block:
    """Of a level that is too large, the part around the chosen cell."""
    window, size = fit_window(world, width, height - 1, chosen)
    if not window.is_whole:
        window, size = fit_window(world, width, height - 2, chosen)
    luck, most = account.luck_by_state[window.patch.states], float(abs(account.luck_by_state).max())
    as_text = partial(fixed, decimals=max(Figures.of(account).decimals, decimals_for(most)), with_sign=True)
    if len(as_text(-most)) >= size.width:
        size = size._replace(detail=CellDetail.ARROW)
    sheet, scale = Sheet(luck, luck[:, None], None), scale_of(account.luck_by_state)
    block = [heading(MAP_TITLE if len(MAP_TITLE) <= width else SHORT_TITLE, width, styles)]
    block += draw_map(window, size, styles, Values(sheet, scale, as_text), Overlay(chosen))
    if not window.is_whole:
        block += wrapped(window.extent(width), width, styles.dim)
    return block
