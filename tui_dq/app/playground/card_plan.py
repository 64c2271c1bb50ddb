"""What form the update cards take on a screen, how many fit, and which learners are on each page of them."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tui_dq.drawing.card_form import CARD_GAP, CARD_WIDTH, CardForm
from tui_dq.drawing.spacing import MARGIN

SHORTEST_MAPS = 9
BAR_LINES = 3  # the status line, the timeline and the footer
GAP_LINES = 3  # on a tall screen: above the maps, and above and below the cards
HEIGHT_FOR_SYMBOLS, HEIGHT_FOR_GAPS, HEIGHT_FOR_ROOMY_CARDS = 30, 34, 44


class CardGrid(Struct, frozen=True):
    learners: int
    across: int
    down: int

    @classmethod
    def fitting(cls, learners: int, card_height: int, width: int, height: int) -> "CardGrid":
        """In a space that the maps share. There is always one row of cards."""
        across = max(1, min(learners, (width + CARD_GAP) // (CARD_WIDTH + CARD_GAP)))
        down = max(1, min(-(-learners // across), (height - SHORTEST_MAPS) // card_height))
        return cls(learners, min(across, -(-learners // down)), down)

    @property
    def cards(self) -> int:
        return min(self.learners, self.across * self.down)

    def pages(self, is_slow: bool) -> list[range]:
        """If not all the learners fit whole, the first page may have them all in brief."""
        learners, cards = self.learners, self.cards
        firsts = [min(first, learners - cards) for first in range(0, learners, cards)]
        pages = [range(first, first + cards) for first in firsts]
        has_overview = cards < learners <= 2 * cards and not is_slow
        return [range(learners), *pages] if has_overview else pages

    def page_of(self, learner: int, is_slow: bool) -> int:
        """The first page that has this learner's card in full."""
        pages = enumerate(self.pages(is_slow))
        return next(index for index, page in pages if learner in page and len(page) == self.cards)


class CardPlan(Struct, frozen=True):
    form: CardForm
    grid: CardGrid
    caption_height: int
    has_gaps: bool
    has_gap_below: bool  # between the cards and the timeline
    above_cards: int  # the lines that are left for the maps


@lru_cache(maxsize=16)
def plan_cards(
    learners: int, width: int, height: int, caption_height: int, wants_symbols: bool | None, is_slow: bool
) -> CardPlan:
    """Symbols and blank lines come by themselves only where they push no card off the screen."""
    if caption_height:
        height -= caption_height - 2  # It takes the place of the timeline and the footer.
    inner, room = width - 2 * MARGIN, height - BAR_LINES
    form = CardForm(has_symbols=bool(wants_symbols), narrates=is_slow)
    grid = CardGrid.fitting(learners, form.height, inner, room)
    has_gaps = (
        height >= HEIGHT_FOR_GAPS and CardGrid.fitting(learners, form.height, inner, room - GAP_LINES) == grid
    )
    if has_gaps:
        room -= GAP_LINES
    for least, is_roomy in ((HEIGHT_FOR_SYMBOLS, False), (HEIGHT_FOR_ROOMY_CARDS, True)):
        fuller = replace(form, has_symbols=wants_symbols is not False, is_roomy=is_roomy)
        if height >= least and CardGrid.fitting(learners, fuller.height, inner, room) == grid:
            form = fuller
    room -= grid.down * form.height
    has_gap_below = has_gaps
    if not has_gaps and not caption_height and room >= SHORTEST_MAPS:
        has_gap_below, room = True, room - 1
    return CardPlan(form, grid, caption_height, has_gaps, has_gap_below, room)
