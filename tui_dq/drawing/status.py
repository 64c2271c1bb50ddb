"""The bar at the top of a screen."""

from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.figures import figure
from tui_dq.drawing.scene import Scene, Tab
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, cut, heading, wrapped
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


def draw_status(scene: Scene, state: str, tab: Tab, cards: int, width: int) -> Block:
    """The playground's bar. `cards` is how many updates fit in full."""
    run, shown = scene.run, scene.shown
    facts = [f"step {run.step:,}", state]
    if tab is not Tab.CURVES and not scene.is_focused and len(shown) < len(run.learners):
        facts.append(f"learners {shown[0] + 1}–{shown[-1] + 1} of {len(run.learners)}: tab")
    elif tab is Tab.UPDATE and len(shown) > cards:
        facts.append("tab: in full")
    settings = settings_in_brief(run.settings, run.learners)
    explainers = {each: partial(explanations.setting, each) for each in settings}
    explainers[facts[0]] = partial(explanations.step, run.step)
    [[name, *rest]] = draw_bar(run.world.level.name, facts, settings, width, scene.styles)
    return [
        [
            name,
            *(
                figure(each.text, each.style, explainers[each.text])
                if each.style and each.text in explainers
                else each
                for each in rest
            ),
        ]
    ]


def draw_explanation(sentence: str, width: int, styles: Styles) -> Block:
    title = heading("This number", width, styles, "/ next number   esc closes")
    return [title, *wrapped(sentence or "It is no longer on screen.", width, styles.bold)]


def settings_in_brief(settings: Settings, learners: Sequence[Learner]) -> list[str]:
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
