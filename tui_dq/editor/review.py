"""What is worked out after each edit: errors, exact values, warnings and a quick comparison."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq import solver
from tui_dq.comparing.judgement import overestimated_states
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.verdict import Verdict
from tui_dq.editor.sketch import Sketch
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.settings import Settings
from tui_dq.solver import NoFiniteAnswer, Solution
from tui_dq.support.errors import InputError
from tui_dq.support.process import cores
from tui_dq.support.words import percent, quoted
from tui_dq.world.level.reading import parse_level
from tui_dq.world.level.schema import Level, expected
from tui_dq.world.level.source import LevelError
from tui_dq.world.world import Cell, World

if TYPE_CHECKING:
    from tui_dq.solver.endings import Chance

LOW_CHANCE = 0.05  # A goal whose best chance is below this gets a warning.
ROUNDING_TOLERANCE = 0.015  # Chances such as three of 0.33 miss 1 by less than this.
# A review waits for a pause in the editing, and for a longer one where it would slow the keys more.
PAUSE_SECONDS, PAUSE_PER_CELL, LONGEST_PAUSE = 0.1, 1e-5, 0.4
# These keep the comparison quick.
RUNS, POINTS, MOST_STEPS = 200, 40, 10_000
MOST_EPISODE_STATES = 10_000  # episodes times states, since a larger level has longer episodes
MOST_ENTRIES = 10_000
WARNING, ERROR, OVERESTIMATE = "!", "✗", "+"


@dataclass(frozen=True)
class Problem:
    text: str
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Advice:
    warnings: tuple[Problem, ...]
    endings: str  # the best chance of each ending, in words, if the level has any
    within: str  # the words that follow it if there is a step limit


class Overestimate(NamedTuple):
    cell: Cell
    biases: tuple[float, ...]  # each learner's mean there


def _quick_horizon(world: World) -> Horizon:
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

    @property
    def delay(self) -> float:
        """The seconds to wait for another edit before starting."""
        return min(PAUSE_SECONDS + PAUSE_PER_CELL * self.sketch.height * self.sketch.width, LONGEST_PAUSE)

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
            plan = Plan(self.world, self._settings, _quick_horizon(self.world), RUNS, POINTS)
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


class Reviewer:
    """Runs the stages of reviews through `in_background`, and calls `on_progress` after each."""

    def __init__(
        self,
        in_background: Callable[[Callable[[], None]], Awaitable[None]],
        on_progress: Callable[[], object],
    ) -> None:
        self._in_background, self._on_progress = in_background, on_progress
        # Work in a thread cannot be stopped, so only one of each kind runs at a time.
        self._checking, self._solving, self._comparing = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()

    async def run(self, review: Review) -> None:
        for lock, stage in (
            (self._checking, review.check),
            (self._solving, review.solve),
            (self._solving, review.advise),
            (self._comparing, review.compare),
        ):
            async with lock:
                if review.is_cancelled or review.error:
                    return
                await self._in_background(stage)
            self._on_progress()


def advise(world: World, solution: Solution | None) -> Advice:
    """Warn of what is valid but probably not meant, and give the best chance of each ending."""
    from tui_dq.solver.endings import Chance, chances_within, reachable_within  # It imports SciPy.

    limit = world.level.world.max_steps
    if limit is None:
        chances = {end: Chance(best, best, best) for end, best in solver.ending_chances(world).items()}
        within = ""
    else:
        chances = chances_within(world, limit)
        within = f" within the limit of {limit:,} {'step' if limit == 1 else 'steps'}"
    warnings = [
        Problem(f"The goal {quoted(end)} {_trouble(chance, within)}.", _drawn(world, end))
        for end, chance in chances.items()
        if chance.high < LOW_CHANCE and _is_goal(world.level, end)
    ]
    if limit is None and not any(chance.high for chance in chances.values()):
        text = "No ending is in reach, so an episode never ends. Draw a G within reach, or set max_steps."
        warnings.append(Problem(text, tuple(map(world.cell, world.starts.tolist()))))
    reachable = solver.reachable(world) if solution is None else solution.reachable
    warnings += _unreached(world, ~reachable, " from a start")
    if limit is not None:
        warnings += _unreached(world, reachable & ~reachable_within(world, limit), within)
    warnings += _incomplete_chances(world)
    endings = ", ".join(f"{end} {_in_words(chance)}" for end, chance in chances.items())
    opening = "Best chance of each, if aimed for:" if len(chances) > 1 else "Best chance of ending at"
    return Advice(tuple(warnings), f"{opening} {endings}" if endings else "", within)


def _in_words(chance: "Chance") -> str:
    low, high = percent(chance.low), percent(chance.high)
    return high if low == high else f"between {low} and {high}"


def _trouble(chance: "Chance", within: str) -> str:
    """Why a goal is seldom reached, and what would help."""
    if not chance.unlimited:
        return "cannot be reached. Open a way to it"
    if not chance.high:
        return f"cannot be reached{within}. Raise max_steps"
    figure = f"{'at most ' if chance.low < chance.high else ''}{100 * chance.high:.2g}%"
    remedy = "Widen the way, or slip less" if chance.unlimited < LOW_CHANCE else "Raise max_steps"
    return f"can hardly be reached{within}: the best chance is {figure}. {remedy}"


def _unreached(world: World, states: NDArray[np.bool_], how: str) -> list[Problem]:
    cells = _cells((world.state_grid >= 0) & states[world.state_grid])
    if not cells:
        return []
    which = f"Cell {list(cells[0])}" + (f" and {len(cells) - 1:,} more" if cells[1:] else "")
    return [Problem(f"{which} cannot be reached{how}.", cells)]


def _incomplete_chances(world: World) -> list[Problem]:
    """Weights that are all below 1 were probably meant as chances, and should then add up to 1."""
    problems = []
    for character, tile in zip(world.layout.characters, world.layout.tiles, strict=True):
        for action in tile.actions:
            total = sum(action.weights.values())
            if max(action.weights.values()) < 1 and abs(total - 1) > ROUNDING_TOLERANCE:
                text = (
                    f"The weights of {quoted(action.name)} on tile {quoted(character)} add up to {total:g}, "
                    "so they are scaled to add up to 1."
                )
                problems.append(Problem(text, _drawn(world, character)))
                break
    return problems


def _is_goal(level: Level, character: str) -> bool:
    """Whether ending here pays, on average, or is the built-in goal."""
    tile = level.tiles[character]
    rewards = [tile.reward] if tile.end else [action.reward for action in tile.actions if action.can_end]
    paid = (level.world.step_reward if reward is None else reward for reward in rewards)
    return character == "G" or any(expected(reward) > 0 for reward in paid)


def _drawn(world: World, character: str) -> tuple[Cell, ...]:
    return _cells(np.array(world.level.rows).view("U1").reshape(world.height, world.width) == character)


def _cells(mask: NDArray[np.bool_]) -> tuple[Cell, ...]:
    return tuple((row, column) for row, column in np.argwhere(mask).tolist())
