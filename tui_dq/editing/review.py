"""Checks, solves, advises on and compares one version of a draft. Each of those runs in a thread."""

from typing import NamedTuple

from tui_dq import solver
from tui_dq.comparing.judgement import overestimated_states
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.editing.advice import Advice, Problem, advise
from tui_dq.editing.sketch import Sketch
from tui_dq.errors import InputError
from tui_dq.level.error import LevelError
from tui_dq.level.read import parse_level
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.settings import Settings
from tui_dq.solver import NoFiniteAnswer, Solution
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.study import Study
from tui_dq.text.verdict import Verdict
from tui_dq.threads import cores
from tui_dq.world.world import Cell, World

# These keep the live result quick.
RUNS, POINTS, MOST_STEPS = 200, 40, 10_000
MOST_EPISODE_STATES = 10_000  # episodes times states, since a larger level has longer episodes
MOST_ENTRIES = 10_000
WARNING, ERROR, OVERESTIMATE = "!", "✗", "+"


class Overestimate(NamedTuple):
    cell: Cell
    biases: tuple[float, ...]  # each learner's mean there


def quick_horizon(world: World) -> Horizon:
    """The level's own horizon if that is short, or else MOST_STEPS steps."""
    own = Horizon.of(world.level)
    most = MOST_STEPS if own.axis == "step" else MOST_EPISODE_STATES // world.states
    return own if own.length <= most else Horizon("step", MOST_STEPS)


class Review:
    """The results for one sketch. Each edit gets a new review, so results are never out of date."""

    def __init__(self, sketch: Sketch, name: str, settings: Settings) -> None:
        self.sketch, self.name, self._settings = sketch, name, settings
        self.error: LevelError | None = None
        self.world: World | None = None
        self.solution: Solution | None = None
        self.unsolvable: NoFiniteAnswer | None = None
        self.advice: Advice | None = None
        self.result: tuple[Comparison, Verdict] | None = None
        self.overestimates: list[Overestimate] = []  # by the first learner, from the largest
        self.no_result = ""
        self.is_cancelled = False
        self._study: Study | None = None

    @property
    def problems(self) -> tuple[Problem, ...]:
        """The errors and then the warnings, each with ERROR or WARNING before its text."""
        found = []
        if error := self.error:
            words = f"Line {error.line}: {error.reason}" if error.line else error.reason
            found.append(Problem(f"{ERROR} {words}", (error.cell,) if error.cell else ()))
        if self.unsolvable and isinstance(self.unsolvable.cell, tuple):
            found.append(Problem(f"{ERROR} {self.unsolvable}", (self.unsolvable.cell,)))
        warnings = self.advice.warnings if self.advice else ()
        return (*found, *(Problem(f"{WARNING} {each.text}", each.cells) for each in warnings))

    def cancel(self) -> None:
        self.is_cancelled = True
        if self._study:
            self._study.cancel()

    def check(self) -> None:
        try:
            self.world = World(parse_level(self.sketch.text, self.name))
        except LevelError as error:
            self.error = error

    def solve(self) -> None:
        if self.world:
            try:
                self.solution = solver.solve(self.world, self.world.level.learning.gamma)
            except NoFiniteAnswer as error:
                self.unsolvable = error

    def advise(self) -> None:
        if self.world:
            self.advice = advise(self.world, self.solution)

    def compare(self) -> None:
        if self.world is None:
            return
        if self.world.entries > MOST_ENTRIES:
            self.no_result = "This level is too large to compare at every edit. Press c to compare it."
            return
        try:
            plan = Plan(self.world, self._settings, quick_horizon(self.world), RUNS, POINTS)
            self._study = study = Study(plan, None, self.solution)
            if not self.is_cancelled:
                study.run(max(cores() - 1, 1), compile_aside)  # One core is left for the keys.
        except InputError as error:
            self.no_result = str(error)
        else:
            if isinstance(study.result, Comparison) and study.result.runs == RUNS:
                biases = [each.bias_by_state for each in study.result.results]
                first = study.result.results[0]
                self.overestimates = [
                    Overestimate(self.world.cell(state), tuple(float(each[state]) for each in biases))
                    for state in overestimated_states(study.result, first)
                    if not first.learner.is_on_policy
                ]
                self.result = study.result, Verdict(study.result)
