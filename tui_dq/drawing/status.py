"""The bar at the top of a screen."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, cut
from tui_dq.formatting import factor
from tui_dq.learning.learner import Learner
from tui_dq.runs.settings import Settings


def draw_bar(name: str, facts: Sequence[str], extras: Sequence[str], width: int, styles: Styles) -> Block:
    """The name and facts on the left, and on the right as many extras as fit, the first ones first."""
    scheme = styles.scheme
    middle = "".join(f"  {fact}" for fact in facts if fact)
    name = f" {cut(name, max(width - cell_len(middle) - 2, 12))}"
    room, ending = width - cell_len(name + middle), ""
    for extra in extras:
        if cell_len(ending + extra) + 4 > room:
            break
        ending += f"  {extra}"
    return [
        [
            Segment(name, style(scheme.text, scheme.bar, bold=True)),
            Segment(middle, style(scheme.text, scheme.bar)),
            Segment(
                " " * (room - cell_len(ending) - 1) + ending + " " * (room > 0), style(scheme.dim, scheme.bar)
            ),
        ]
    ]


def settings_in_brief(settings: Settings, learners: Sequence[Learner]) -> list[str]:
    def each(values: list[object]) -> str:
        return ", ".join(map(str, values if len(set(values)) > 1 else values[:1]))

    is_shared = settings.experience == "shared"
    return [
        f"seed {settings.seed}",
        *["shared experience"] * is_shared,
        f"γ {factor(learners[0].gamma)}",
        f"α {each([learner.alpha for learner in learners])}",
        f"ε {each([learner.epsilon for learner in learners[: 1 if is_shared else None]])}",
    ]
