"""The size of an update card, and which of its optional parts it has."""

from msgspec import Struct

CARD_WIDTH, CARD_HEIGHT, CARD_GAP = 38, 12, 2


class CardForm(Struct, frozen=True):
    has_symbols: bool = False
    is_roomy: bool = False  # with a blank line between its parts
    narrates: bool = False  # Slow mode's sentence takes the place of the standing.

    @property
    def height(self) -> int:
        height = CARD_HEIGHT
        if self.has_symbols:
            height += 2
        if self.is_roomy:
            height += 5
        if self.narrates:
            height += 2
        return height
