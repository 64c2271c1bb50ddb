"""The schemes of the drawings, as themes for Textual's own widgets."""

from textual.theme import Theme

from tui_dq.drawing.ink import DARK, Scheme


def theme_of(scheme: Scheme) -> Theme:
    accent = scheme.learners[1]
    return Theme(
        name="dark" if scheme is DARK else "light",
        dark=scheme is DARK,
        primary=accent,
        accent=accent,
        error=scheme.warning,
        foreground=scheme.text,
        background=scheme.paper,
        surface=scheme.floor,
        panel=scheme.bar,
    )
