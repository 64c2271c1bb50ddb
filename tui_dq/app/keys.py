"""The keys that work on a screen, read from its real bindings."""

from typing import Any

from msgspec import Struct
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

SPELLED_OUT = ("enter", "backspace")  # Textual would show a symbol for these.


def key(
    keys: str,
    action: str,
    name: str,
    words: str = "",
    group: str = "This screen",
    *,
    show: bool = True,
    priority: bool = False,
) -> Binding:
    """`name` is for the footer, and `words` go under `group` in the help.

    One without words joins the entry of its name.
    """
    return Binding(
        keys, action, name, show=show, tooltip=words, priority=priority, group=Binding.Group(group)
    )


class KeyEntry(Struct):
    keys: str
    name: str
    words: str
    group: str
    action: str
    owner: DOMNode
    in_footer: bool


def key_guide(screen: Screen[Any]) -> list[KeyEntry]:
    """One entry for each binding with a tooltip. Bindings that share its description add their keys."""
    entries: dict[str, KeyEntry] = {}
    for owner in (screen, screen.app):
        for binding in Binding.make_bindings(owner.BINDINGS):
            shown = binding.key if binding.key in SPELLED_OUT else screen.app.get_key_display(binding)
            if binding.description in entries:
                entries[binding.description].keys += f" {shown}"
            elif binding.tooltip and owner.check_action(binding.action.partition("(")[0], ()):
                group = binding.group.description if binding.group else ""
                entries[binding.description] = KeyEntry(
                    shown, binding.description, binding.tooltip, group, binding.action, owner, binding.show
                )
    return list(entries.values())
