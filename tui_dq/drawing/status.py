"""The bar at the top of a screen, and the run's settings as it lists them."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, cut
from tui_dq.learning.learner import Learner
from tui_dq.runs.settings import Settings
from tui_dq.support.words import factor


def draw_bar(name: str, facts: Sequence[str], extras: Sequence[str], width: int, styles: Styles) -> Block:
    """The name and facts on the left, and on the right as many extras as fit, the first ones first."""
    scheme = styles.scheme
    middle = "".join(f"  {fact}" for fact in facts if fact)
    name = f" {cut(name, max(width - cell_len(middle) - 2, 12))}"
    room, kept = width - cell_len(name + middle), []
    for extra in extras:
        if cell_len(extra) + 4 > room:
            break
        kept.append(extra)
        room -= cell_len(extra) + 2
    plain, dim = style(scheme.text, scheme.bar), style(scheme.dim, scheme.bar)
    return [
        [
            Segment(name, style(scheme.text, scheme.bar, bold=True)),
            *(Segment(text, plain) for fact in facts if fact for text in ("  ", fact)),
            Segment(" " * (room - 1), dim),
            *(Segment(text, dim) for extra in kept for text in ("  ", extra)),
            Segment(" " if room > 0 else "", dim),
        ]
    ]


def settings_in_brief(settings: Settings, learners: Sequence[Learner]) -> list[str]:
    """Such as `γ 0.95`. A value on which the learners differ is listed for each."""

    def each(values: list[object]) -> str:
        return ", ".join(map(str, values if len(set(values)) > 1 else values[:1]))

    is_shared = settings.experience == "shared"
    return [
        f"seed {settings.seed}",
        *(["shared experience"] if is_shared else []),
        f"γ {factor(learners[0].gamma)}",
        f"α {each([learner.alpha for learner in learners])}",
        f"ε {each([learner.epsilon for learner in learners[: 1 if is_shared else None]])}",
    ]
