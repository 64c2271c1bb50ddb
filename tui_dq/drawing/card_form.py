"""The size of an update card, and which of its optional parts it has."""

from msgspec import Struct

CARD_WIDTH, CARD_HEIGHT, CARD_GAP = 38, 12, 2


class CardForm(Struct, frozen=True):
    has_symbols: bool = False
    is_roomy: bool = False  # with a blank line between its parts
    narrates: bool = False  # Slow mode's sentence takes the place of the standing.

    @property
    def height(self) -> int:
        return CARD_HEIGHT + sum(
            lines for lines, has in ((2, self.has_symbols), (5, self.is_roomy), (2, self.narrates)) if has
        )
