"""The colours of the whole app. No colour carries a meaning alone: each has a glyph, sign or label."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cache

from rich.color import Color, blend_rgb
from rich.style import Style

SHADES = 8  # on each side of zero


class Role(Enum):
    """The three parts that an entry can play in an update, and the brackets that mark them."""

    SELECT = "[]"
    EVALUATE = "<>"
    WRITE = "{}"


@dataclass(frozen=True)
class Scheme:
    paper: str
    bar: str
    text: str
    dim: str
    faint: str
    floor: str
    wall: str
    warning: str
    roles: tuple[str, str, str]
    learners: tuple[str, ...]
    # Blue against orange, which every common kind of colour blindness keeps apart. Each runs outwards from 0.
    cold: tuple[str, ...]
    hot: tuple[str, ...]
    # Blending would collapse into greys on a 256-colour terminal, so there the shades are its own.
    cold_256: tuple[int, ...]
    hot_256: tuple[int, ...]


# The greys have so little tint that a 256-colour terminal keeps them grey.
DARK = Scheme(
    paper="#12151b",
    bar="#25282e",
    text="#e5e6e8",
    dim="#9aa3b2",
    faint="#434b5b",
    floor="#2a2c32",
    wall="#69738a",
    warning="#ff8f80",
    roles=("#f5d93b", "#ff9bdd", "#5fe0b0"),
    learners=("#ffab5e", "#62bdff", "#b9e06a", "#c5a3ff", "#ff8f9d", "#6fe3df", "#d9c7a0", "#8f9dff"),
    cold=("#2a2c32", "#1f4f82", "#2a74c4"),
    hot=("#2a2c32", "#7a4422", "#bd5d14"),
    cold_256=(236, 17, 18, 24, 24, 25, 25, 26, 32),
    hot_256=(236, 52, 88, 94, 94, 130, 130, 166, 166),
)
LIGHT = Scheme(
    paper="#fbfaf7",
    bar="#e5e4e1",
    text="#1d222b",
    dim="#5a6270",
    faint="#b3b7bf",
    floor="#ebeae8",
    wall="#7b828e",
    warning="#b3261e",
    roles=("#8a6a00", "#b0248a", "#00775a"),
    learners=("#c25700", "#0b66c3", "#4d7a00", "#7440c9", "#c2234a", "#00787d", "#75602e", "#3b47b8"),
    cold=("#ebeae8", "#aecdec", "#62a5e6"),
    hot=("#ebeae8", "#f6cb9b", "#f29a45"),
    cold_256=(254, 195, 189, 153, 153, 117, 111, 75, 75),
    hot_256=(254, 230, 224, 223, 223, 222, 216, 215, 208),
)


# For commands, which print on the terminal's own background.
PLAIN = replace(
    DARK,
    paper="default",
    text="default",
    dim="default",
    faint="bright_black",
    floor="default",
    learners=("color(166)", "color(32)", "color(70)", "color(134)", "color(161)", "color(37)"),
)


class Ink:
    """A scheme's styles. Every one sets both colours, as Textual's line API requires."""

    def __init__(self, scheme: Scheme, true_colour: bool) -> None:
        self.scheme = scheme
        self.text = style(scheme.text, scheme.paper)
        self.bold = style(scheme.text, scheme.paper, bold=True)
        self.dim = style(scheme.dim, scheme.paper)
        self.faint = style(scheme.faint, scheme.paper)
        self.warning = style(scheme.warning, scheme.paper)
        self.key = style(scheme.learners[1], scheme.paper, bold=True)
        self.cursor = style(scheme.paper, scheme.text, bold=True)
        colours = dict(zip(Role, scheme.roles, strict=True))
        self.role = {role: style(colour, scheme.paper) for role, colour in colours.items()}
        self.chip = {role: style(scheme.paper, colour, bold=True) for role, colour in colours.items()}
        self.chips = {*self.chip.values(), *map(self.badge, range(len(scheme.learners)))}
        if true_colour:
            cold, hot = _blended(scheme.cold), _blended(scheme.hot)
        else:
            cold, hot = _numbered(scheme.cold_256), _numbered(scheme.hot_256)
        self._heat = [*cold[:0:-1], *hot]

    def heat(self, shade: int) -> str:
        """The background for a shade from -SHADES to SHADES."""
        return self._heat[shade + SHADES]

    def on(self, background: str, bold: bool = False) -> Style:
        """Text on one of the scheme's backgrounds."""
        return style(
            DARK.text if self.scheme is PLAIN and background != PLAIN.paper else self.scheme.text,
            background,
            bold,
        )

    def learner_colour(self, learner: int) -> str:
        return self.scheme.learners[learner % len(self.scheme.learners)]

    def learner(self, learner: int, bold: bool = False) -> Style:
        return style(self.learner_colour(learner), self.scheme.paper, bold)

    def badge(self, learner: int) -> Style:
        return style(
            "black" if self.scheme is PLAIN else self.scheme.paper, self.learner_colour(learner), bold=True
        )

    def band(self, learner: int) -> str:
        """A tint of a learner's colour, to draw over."""
        return _mix(self.scheme.paper, self.learner_colour(learner), 0.25)


@cache
def ink_for(dark: bool, true_colour: bool) -> Ink:
    return Ink(DARK if dark else LIGHT, true_colour)


@cache
def style(colour: str, background: str, bold: bool = False, underline: bool = False) -> Style:
    return Style(color=colour, bgcolor=background, bold=bold, underline=underline)


def _mix(first: str, second: str, share: float) -> str:
    return blend_rgb(Color.parse(first).get_truecolor(), Color.parse(second).get_truecolor(), share).hex


def _blended(stops: tuple[str, ...]) -> list[str]:
    half = SHADES // 2
    shades = [_mix(stops[stop], stops[stop + 1], step / half) for stop in (0, 1) for step in range(half)]
    return [*shades, stops[2]]


def _numbered(colours: tuple[int, ...]) -> list[str]:
    return [f"color({colour})" for colour in colours]
