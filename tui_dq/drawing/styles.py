"""The colours of the whole app.

A hue has one meaning. Q-learning is orange and Double Q blue; yellow selects and violet is looked up.
Teal is above 0 and crimson below, on every map: so a goal, good luck and an overestimate are all teal. In
text, teal also marks a right answer and crimson a problem. The rest is grey. No colour carries a meaning
without a glyph, sign or label.
"""

from collections.abc import Sequence
from enum import Enum
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace
from rich.color import Color, blend_rgb
from rich.style import Style

from tui_dq.learning.learner import Learner, colours_of

SHADES = 8  # on each side of zero


class Role(Enum):
    """The three parts that an entry can play in an update, and the brackets that mark them."""

    SELECT = "[]"
    EVALUATE = "<>"
    WRITE = "{}"


class Scheme(Struct, frozen=True):
    paper: str
    bar: str
    text: str
    dim: str
    faint: str
    floor: str
    special: str  # a floor tile with something particular about it
    wall: str
    good: str
    warning: str
    roles: tuple[str, str, str]
    selected: str  # the selected entry's background; yellow text would be unreadable on light paper
    learners: tuple[str, ...]
    # Backgrounds for values below and above 0, outwards from 0: three to blend, or one for each shade.
    below: tuple[str, ...]
    above: tuple[str, ...]
    # Tiles that lose or gain, brighter than any value.
    hazard: str
    goal: str

    @property
    def has_own_background(self) -> bool:
        """The commands' schemes have none, and print on the terminal's."""
        return self.paper != "default"


def _numbered(*colours: int) -> tuple[str, ...]:
    return tuple(f"color({colour})" for colour in colours)


# The greys have so little tint that a 256-colour terminal keeps them grey.
DARK = Scheme(
    paper="#131417",
    bar="#26282c",
    text="#e8e8ea",
    dim="#a2a4a9",
    faint="#4d4f54",
    floor="#2b2c30",
    special="#424347",
    wall="#74767b",
    good="#3fd6c0",
    warning="#ff6b81",
    roles=("#f7dc3c", "#c4a0ff", "#ffffff"),
    selected="#f7dc3c",
    learners=(
        "#ffa347", "#5fc0ff", "#afd75f", "#ff87d7", "#d7d7af",
        "#5f87ff", "#5faf5f", "#af875f", "#afffff", "#ffd7d7",
    ),
    below=("#2b2c30", "#612838", "#9c2140"),
    above=("#2b2c30", "#18504c", "#06756a"),
    hazard="#c4163c",
    goal="#2cc9b4",
)  # fmt: skip
LIGHT = Scheme(
    paper="#fbfbfa",
    bar="#e4e4e3",
    text="#1d1e21",
    dim="#5c5e63",
    faint="#b4b5b8",
    floor="#ebebea",
    special="#d2d2d1",
    wall="#808286",
    good="#00796b",
    warning="#b8123a",
    roles=("#7a7a00", "#7a3fd1", "#1d1e21"),
    selected="#ffd700",
    learners=(
        "#c25400", "#0a6cc9", "#5f8700", "#d70087", "#5f5f00",
        "#000087", "#005f00", "#875f5f", "#0087af", "#5f5f87",
    ),
    below=("#ebebea", "#f1c3cc", "#ee8fa2"),
    above=("#ebebea", "#abdcd4", "#5cc4b5"),
    hazard="#c4163c",
    goal="#00796b",
)  # fmt: skip
# Blending would collapse into greys on a 256-colour terminal, so there the shades are its own.
DARK_256 = replace(
    DARK,
    below=_numbered(236, 52, 52, 52, 52, 52, 88, 88, 88),
    above=_numbered(236, 23, 23, 23, 23, 23, 30, 30, 30),
    hazard="color(161)",
    goal="color(43)",
)
LIGHT_256 = replace(
    LIGHT,
    below=_numbered(255, 224, 224, 224, 224, 224, 217, 217, 217),
    above=_numbered(255, 195, 195, 152, 152, 116, 116, 80, 80),
    hazard="color(161)",
    goal="color(30)",
)


def _without_colour(scheme: Scheme, lowest: str, zero: str, highest: str) -> Scheme:
    """A scheme for NO_COLOR, where higher is lighter. Textual's greys for teal and crimson are alike."""
    return replace(
        scheme,
        floor=zero,
        good=scheme.text,
        warning=scheme.text,
        roles=(scheme.dim, scheme.dim, scheme.text),
        selected=DARK.dim,
        learners=(scheme.text,),
        below=(zero, _mix(zero, lowest, 0.5), lowest),
        above=(zero, _mix(zero, highest, 0.5), highest),
        hazard="#000000",
        goal=scheme.dim,
    )


# For commands, which print on the terminal's own background.
PLAIN = replace(
    DARK_256,
    paper="default",
    text="default",
    dim="default",
    faint="bright_black",
    floor="default",
    learners=_numbered(166, 32, 70, 169, 101, 63, 28, 137, 38, 174),
)


class Styles:
    """A scheme's styles. Every one sets both colours, as Textual's line API requires."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.text = style(scheme.text, scheme.paper)
        self.bold = style(scheme.text, scheme.paper, bold=True)
        self.dim = style(scheme.dim, scheme.paper)
        self.faint = style(scheme.faint, scheme.paper)
        self.good = style(scheme.good, scheme.paper)
        self.bad = self.warning = style(scheme.warning, scheme.paper)
        self.underlined = Style(underline=True)  # to add to another
        self.key = self.bold
        self.cursor = style(scheme.paper, scheme.text, bold=True)
        colours = dict(zip(Role, scheme.roles, strict=True))
        self.role = {
            role: style(colour, scheme.paper, role is Role.WRITE) for role, colour in colours.items()
        }
        self.chip = {role: style(scheme.paper, colour, bold=True) for role, colour in colours.items()}
        self.chip[Role.SELECT] = style(DARK.paper, scheme.selected, bold=True)
        self.chips = {*self.chip.values(), *map(self.badge, range(len(scheme.learners)))}
        self._heat = [*_shades(scheme.below)[:0:-1], *_shades(scheme.above)]

    def heat(self, shade: int) -> str:
        """The background for a shade from -SHADES to SHADES."""
        return self._heat[shade + SHADES]

    def on(self, background: str, bold: bool = False) -> Style:
        """Text on one of the scheme's backgrounds."""
        is_own = self.scheme.has_own_background or background == self.scheme.paper
        return style(self.scheme.text if is_own else DARK.text, background, bold)

    def for_learners(self, learners: Sequence[Learner]) -> "Styles":
        """The same styles, in which each of these learners has its rule's colour."""
        return _recoloured(self, colours_of(learners))

    def learner_colour(self, learner: int) -> str:
        return self.scheme.learners[learner % len(self.scheme.learners)]

    def learner(self, learner: int, bold: bool = False) -> Style:
        return style(self.learner_colour(learner), self.scheme.paper, bold)

    def badge(self, learner: int) -> Style:
        return self.inverse(self.learner_colour(learner))

    def inverse(self, colour: str) -> Style:
        """Bold text in the paper's colour, on a background of this one."""
        return style(self.scheme.paper if self.scheme.has_own_background else "black", colour, bold=True)

    def band(self, learner: int) -> str:
        """The background of a learner's band in a plot: a tint of its colour."""
        return _mix(self.scheme.paper, self.learner_colour(learner), 0.25)


@cache
def styles_for(dark: bool, true_colour: bool, no_colour: bool = False) -> Styles:
    """The styles of the app."""
    if no_colour:
        greys = ("#161616", "#343434", "#5c5c5c") if dark else ("#a8a8a8", "#dadada", "#f8f8f8")
        return Styles(_without_colour(DARK if dark else LIGHT, *greys))
    if true_colour:
        return Styles(DARK if dark else LIGHT)
    return Styles(DARK_256 if dark else LIGHT_256)


@lru_cache(maxsize=32)
def _recoloured(styles: Styles, colours: tuple[int, ...]) -> Styles:
    palette = styles.scheme.learners
    if len(palette) == 1 or colours == tuple(range(len(colours))):
        return styles
    # Further colours follow, since a palette of one would mean that there is no colour.
    ordered = (*(palette[colour] for colour in colours), *palette[len(colours) :])
    return Styles(replace(styles.scheme, learners=ordered))


def command_styles(has_colour: bool) -> Styles:
    """The styles of the commands. Where all learners have one colour, their curves get markers."""
    return Styles(PLAIN if has_colour else replace(PLAIN, learners=(PLAIN.text,)))


@cache
def style(colour: str, background: str, bold: bool = False, underline: bool = False) -> Style:
    return Style(color=colour, bgcolor=background, bold=bold, underline=underline)


def _mix(first: str, second: str, share: float) -> str:
    return blend_rgb(Color.parse(first).get_truecolor(), Color.parse(second).get_truecolor(), share).hex


def _shades(stops: tuple[str, ...]) -> list[str]:
    """A colour for each shade from 0 to SHADES."""
    if len(stops) > SHADES:
        return list(stops)
    half = SHADES // 2
    shades = [_mix(stops[stop], stops[stop + 1], step / half) for stop in (0, 1) for step in range(half)]
    return [*shades, stops[2]]
