"""The keys that work on a screen, read from its real bindings."""

from dataclasses import dataclass
from typing import Any

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen


@dataclass
class KeyEntry:
    keys: str
    name: str
    words: str
    action: str
    owner: DOMNode


def key_guide(screen: Screen[Any]) -> list[KeyEntry]:
    """One entry for each binding with a tooltip. Bindings that share its description add their keys."""
    entries: dict[str, KeyEntry] = {}
    for owner in (screen, screen.app):
        for binding in Binding.make_bindings(owner.BINDINGS):
            key = screen.app.get_key_display(binding)
            if binding.description in entries:
                entries[binding.description].keys += f" {key}"
            elif binding.tooltip and owner.check_action(binding.action.partition("(")[0], ()):
                entries[binding.description] = KeyEntry(
                    key, binding.description, binding.tooltip, binding.action, owner
                )
    return list(entries.values())
