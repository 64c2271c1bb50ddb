"""The schemes of the drawings as themes for Textual's own widgets, and the theme that the user last chose."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path
from textual.theme import Theme

from tui_dq.drawing.styles import DARK, LIGHT, Scheme


def theme_of(scheme: Scheme) -> Theme:
    """Widgets are grey, since every hue has a meaning of its own."""
    return Theme(
        name="dark" if scheme is DARK else "light",
        dark=scheme is DARK,
        primary=scheme.dim,
        accent=scheme.text,
        success=scheme.good,
        warning=scheme.warning,
        error=scheme.warning,
        foreground=scheme.text,
        background=scheme.paper,
        surface=scheme.floor,
        panel=scheme.bar,
        variables={"block-cursor-background": scheme.text, "block-cursor-foreground": scheme.paper},
    )


THEMES = {theme.name: theme for theme in map(theme_of, (DARK, LIGHT))}


def _theme_file() -> Path:
    return user_config_path("tui-dq", appauthor=False) / "theme"


def saved_theme() -> str:
    """Dark, unless the file can be read and says light."""
    with suppress(OSError, UnicodeError):
        if _theme_file().read_text(encoding="utf-8-sig").strip() == "light":
            return "light"
    return "dark"


def save_theme(name: str) -> None:
    """Where the file cannot be written, the choice lasts until the app ends."""
    with suppress(OSError):
        _theme_file().parent.mkdir(parents=True, exist_ok=True)
        _theme_file().write_text(f"{name}\n", encoding="utf-8")
