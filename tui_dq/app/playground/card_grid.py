"""How many update cards fit on the screen, and which learners are on each page of them."""

from dataclasses import dataclass

from tui_dq.drawing.card import CARD_WIDTH
from tui_dq.drawing.updates import CARD_GAP

SHORTEST_MAPS = 9


@dataclass(frozen=True)
class CardGrid:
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
