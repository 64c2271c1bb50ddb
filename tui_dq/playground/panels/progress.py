"""How a run is going: its live curves, and what each learner expects and earns."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.figures import figure
from tui_dq.drawing.plot import axis_end, draw_title, plot
from tui_dq.drawing.text import (
    Block,
    beside,
    cut,
    first_fit,
    padded,
    space,
    wrapped,
)
from tui_dq.learning.learner import short_names
from tui_dq.playground.scene import Scene
from tui_dq.runs.curves import (
    CURVE_TITLES,
    EPISODE_CURVES,
    Series,
    points_until,
    reward_curve,
    why_empty,
    zoomed_range,
)
from tui_dq.support.words import compact, number, policy_value

WINDOWS = 8  # Rewards and episodes are averaged over an eighth of the run, as single ones are noisy.
GAP = 2
HEIGHT_FOR_TWO_ROWS = 14
WIDTH_FOR_FOUR = 78  # Four titles then fit side by side.
HEADINGS = {
    "expects": "start value",
    "earns": "its policy earns",
    "best": "best earns",
    "error": "error against Q*",
}


def draw_curves(scene: Scene, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    window = max(len(points_until(run.step)) // WINDOWS, 1)
    curves = [run.curves(learner, window) for learner in range(len(run.learners))]
    steps, solution = curves[0][0], run.solution
    rates = [reward_curve(run.world)]
    if why_empty(
        rates[0], [Series(learner, steps, its[rates[0]]) for learner, (_, its) in enumerate(curves)]
    ):
        rates = ["reward_per_step"]
    elif run.world.has_endings and width >= WIDTH_FOR_FOUR:
        rates.append("steps_per_episode")
    count = 2 + len(rates)
    down = 2 if height >= HEIGHT_FOR_TWO_ROWS else 1
    rows = [count] if down == 1 else [count - 2, 2]
    gap = 1 if height >= 2 * HEIGHT_FOR_TWO_ROWS else 0
    each_height = (height + gap) // down - gap

    def panel(name: str, note: str, truth: float | None, each_width: int) -> Block:
        top = draw_title(CURVE_TITLES[name], note, each_width, styles)
        if name not in curves[0][1]:
            return [*top, *wrapped(scene.no_truth, each_width, styles.dim)]
        series = [Series(learner, steps, its[name]) for learner, (_, its) in enumerate(curves)]
        if name == "start_value" and len(steps) and steps[-1] < run.step:
            # It can change much between two points, and must end at the figure shown above it.
            until_now = np.append(steps, run.step)
            series = [
                Series(each.learner, until_now, np.append(each.y, run.start_value(each.learner)))
                for each in series
            ]
        return top + plot(
            series,
            each_width,
            each_height - len(top),
            styles,
            truth,
            (0, axis_end(max(run.step, 20))),
            # The early episodes stay in the moving mean for long, so only the later half sets the scale.
            y_range=zoomed_range(series, parts=2, margin=0.1) if name in EPISODE_CURVES else None,
            names=short_names(run.learners),
            truth_name="no error" if name == "error" else "true",
        )

    true_value = solution.start_value if solution else None
    averaged = f"{int(steps[window - 1]):,}-step mean" if len(steps) else ""
    names = short_names(run.learners)
    on_policy = [name for name, each in zip(names, run.learners, strict=True) if each.is_on_policy]
    error_note = "root mean square"
    if on_policy:
        error_note = f"not {on_policy[0]}'s aim" if len(on_policy) == 1 else "not on-policy rules' aim"
    charts = [
        ("start_value", "" if true_value is None else f"truly {number(true_value)}", true_value),
        ("error", error_note, 0.0),
        *((name, averaged, None) for name in rates),
    ]
    block: Block = []
    for across in rows:
        each_width = (width + GAP) // across - GAP
        row, charts = charts[:across], charts[across:]
        drawn = beside([panel(*chart, each_width) for chart in row], each_width, GAP, styles)
        block += padded(drawn, each_height + gap)
    return block[:height]


def draw_standings(scene: Scene, width: int) -> Block:
    """A line for each learner, which is also the curves' legend."""
    styles, learners = scene.styles, range(len(scene.run.learners))
    room = width - sum(len(each) + GAP for each in HEADINGS.values())
    names = [cut(scene.name(learner), room) for learner in learners]
    longest = max(map(cell_len, names))
    block = [[space(longest, styles), *(Segment(" " * GAP + each, styles.dim) for each in HEADINGS.values())]]
    for learner, name in zip(learners, names, strict=True):
        known = _figures(scene, learner)
        line = [Segment(set_cell_size(name, longest), styles.learner(learner, bold=True))]
        for key, words in HEADINGS.items():
            shown = known.get(key, Segment("", styles.dim))
            line += [space(len(words) + GAP - len(shown.text), styles), shown]
        block.append(line)
    sources = dict.fromkeys(filter(None, map(explanations.acting_tables, scene.run.learners)))
    if sources:
        words = f"With several tables, the start value is from the {' or the '.join(sources)}."
        block += wrapped(words, width, styles.dim)
    return block


def standing(scene: Scene, learner: int, width: int) -> Block:
    """What a learner expects from the start, and what its greedy policy truly earns."""
    dim, known = scene.styles.dim, _figures(scene, learner)
    tables = explanations.acting_tables(scene.run.learners[learner])
    source = Segment(f" ({tables})" if tables else "", dim)
    expects = ([Segment(label, dim), known["expects"], source] for label in ("Start value ", "Start "))
    block = [first_fit(width, expects)]
    if not scene.run.has_seen_reward(learner):
        return [*block, [Segment("No reward seen yet", dim)]]
    if (earned := scene.policy_value(learner)) is not None:
        earns = [Segment("Its policy earns ", dim), known["earns"]]
        if not math.isfinite(earned):
            block.append([*earns, Segment(" (may never end)", dim)])
        elif "best" in known:
            bests = ([*earns, Segment(label, dim), known["best"]] for label in (", the best ", ", best "))
            block.append(first_fit(width, bests))
        else:
            block.append(earns)
    return block


def _figures(scene: Scene, learner: int) -> dict[str, Segment]:
    """A learner's figures by the keys of HEADINGS, leaving out those that are not known yet."""
    run, name = scene.run, scene.name(learner)

    def shown(value: float, explain: Callable[[float], str]) -> Segment:
        text = compact(value, 7) if math.isfinite(value) else policy_value(value)
        return figure(text, scene.styles.bold, partial(explain, value))

    expected = partial(explanations.expected, name, run.learners[learner])
    known = {"expects": shown(run.start_value(learner), expected)}
    if (earned := scene.policy_value(learner)) is not None:
        known["earns"] = shown(earned, partial(explanations.earned, name))
    if run.solution is not None:
        known["best"] = shown(run.solution.start_value, explanations.best)
    if (error := run.error(learner)) is not None:
        known["error"] = shown(error, partial(explanations.table_error, name))
    return known
