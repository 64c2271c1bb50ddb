"""How a run is going: its live curves, and one line for each learner."""

import math

from rich.segment import Segment

from tui_dq import formatting
from tui_dq.drawing.plot import plot, round_up
from tui_dq.drawing.scene import Scene
from tui_dq.drawing.text import Block, Line, beside, first_fit, heading, wrapped
from tui_dq.formatting import compact, number, short_count
from tui_dq.runs.curves import Series, points_until, reward_curve
from tui_dq.text.titles import CURVE_TITLES, why_empty

WINDOWS = 8  # Rewards and episodes are averaged over an eighth of the run, as single ones are noisy.
GAP = 2
WIDTH_FOR_FOUR = 78  # Four titles then fit side by side.


def draw_curves(scene: Scene, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    window = max(len(points_until(run.step)) // WINDOWS, 1)
    curves = [run.curves(learner, window) for learner in range(len(run.learners))]
    steps, solution = curves[0][0], run.solution
    rates = [reward_curve(run.world)]
    if run.world.has_endings and width >= WIDTH_FOR_FOUR:
        rates.append("steps_per_episode")
    each_width = (width + GAP) // (2 + len(rates)) - GAP

    def panel(name: str, note: str, truth: float | None = None) -> Block:
        top = heading(CURVE_TITLES[name], each_width, styles, note)
        if name not in curves[0][1]:
            return [top, *wrapped(scene.no_truth, each_width, styles.dim)]
        series = [Series(learner, steps, its[name]) for learner, (_, its) in enumerate(curves)]
        if reason := why_empty(name, series):
            return [top, *wrapped(reason, each_width, styles.dim)]
        return [top, *plot(series, each_width, height - 1, styles, truth, (0, round_up(max(run.step, 20))))]

    true_value = solution.start_value if solution else None
    panels = [
        panel("start_value", "" if true_value is None else f"true {number(true_value)}", true_value),
        panel("error", "RMS", 0.0),
        *(panel(name, f"last {short_count(steps[window - 1])}" if len(steps) else "") for name in rates),
    ]
    return beside(panels, each_width, GAP, styles)


def standing(scene: Scene, learner: int, worth: float | None, width: int) -> Line:
    """A learner's start value, its distance from Q*, and what its greedy policy is worth."""
    run, styles = scene.run, scene.styles
    if not run.has_seen_reward(learner) and run.learners[learner].initial == 0:
        return [Segment("No reward seen yet, so all is still 0.", styles.warning)]
    error = run.error(learner)
    figures = [
        compact(run.start_value(learner), 6),
        None if error is None else compact(error, 6),
        "…"
        if worth is None
        else compact(worth, 6)
        if math.isfinite(worth)
        else formatting.policy_value(worth),
    ]

    def line(*labels: str) -> Line:
        pairs = [(label, figure) for label, figure in zip(labels, figures, strict=True) if figure]
        return [
            each
            for label, figure in pairs
            for each in (Segment(label, styles.dim), Segment(figure, styles.text))
        ]

    labellings = [
        ("start value ", "  error ", "  policy worth "),
        ("start ", "  error ", "  policy "),
        ("start ", " error ", " policy "),
        ("start ", " err ", " policy "),
    ]
    if run.has_seen_reward(learner):
        return first_fit(width, (line(*labels) for labels in labellings))
    notice = Segment("No reward seen yet. ", styles.warning)
    choices = [[notice, *line(*labels)] for labels in labellings]
    only_the_start = choices[-1][:3]
    return first_fit(width, [*choices, only_the_start])
