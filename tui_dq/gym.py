"""Levels as Gymnasium environments. Importing this registers them."""

import sys
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.support.compilable import view
from tui_dq.support.errors import InputError
from tui_dq.support.shell import install_advice
from tui_dq.world.draws import MAX_SEED, draws_at
from tui_dq.world.dynamics import END, sample_transition, start_state
from tui_dq.world.level.catalog import bundled_levels
from tui_dq.world.level.reading import read_level
from tui_dq.world.mdp import NO_LIMIT
from tui_dq.world.world import Cell

try:
    import gymnasium
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.spaces import Discrete
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"tui_dq.gym needs Gymnasium. {install_advice('gymnasium')}") from error

AGENT = "@"


class LevelEnv(gymnasium.Env[Any, Any]):
    """An observation is a state's number; after an ending it is one past the last.

    Where a cell has fewer actions than the space, the extra numbers repeat its own, so Q* stays as it is.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (as Gymnasium has it)
    _spec: EnvSpec | None = None

    def __init__(
        self,
        level: WorldOrLevel = "noisy-3x3",
        render_mode: str | None = None,
        max_steps: int | Literal["level"] | None = "level",
    ) -> None:
        """`max_steps` replaces the level's step limit. With None, only a wrapper truncates episodes."""
        self.world = world = load(level)
        self._layout = world.layout  # This refuses a world with no map.
        self._max_steps = world.dynamics.max_steps if max_steps == "level" else max_steps or NO_LIMIT
        self.render_mode, self._dynamics = render_mode, view(world.dynamics, 0)
        self._counts: list[int] = [*np.diff(world.first_entry).tolist(), 0]
        most = max(self._counts)
        self.observation_space, self.action_space = Discrete(world.states + 1), Discrete(most)
        self._masks = {count: (np.arange(most) < count).astype(np.int8) for count in set(self._counts)}
        self._most, self._has_masks = most, not world.common_actions
        self._state = world.states
        self._stream = self._steps = self._steps_left = self._outcome = 0
        self._stream_source: np.random.Generator | None = None
        self._cells: dict[int, Cell] = {}  # by state, since the layout is slow to ask at every step

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # `make` sets this just before it adds any TimeLimit, whose length is only to be found in its frame.
        caller = sys._getframe(1)
        if spec is not None and caller.f_code is gymnasium.make.__code__:
            self._agree_on_limit(spec, caller.f_locals["id"], caller.f_locals["max_episode_steps"])
        self._spec = spec

    def _agree_on_limit(self, spec: EnvSpec, made: str | EnvSpec, asked: int | None) -> None:
        """Leave one step limit in force, and put it in the spec. `made` and `asked` were given to `make`."""
        if asked is None:
            asked = (made if isinstance(made, EnvSpec) else gymnasium.spec(spec.id)).max_episode_steps
        is_given = spec.kwargs.get("max_steps", "level") != "level"
        if asked is not None and not is_given:
            self._max_steps = NO_LIMIT
        if asked is not None and self._max_steps < asked:
            raise InputError(
                f"max_steps is {self._max_steps}, so episodes would stop short of max_episode_steps, which "
                f"is {asked}. Give only max_episode_steps."
            )
        spec.max_episode_steps = None if self._max_steps == NO_LIMIT else self._max_steps
        spec.kwargs["max_steps"] = None  # What is made from this spec takes its limit from there alone.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_dynamics": None}  # Its views cannot be copied.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _dynamics=view(state["world"].dynamics, 0))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._steps_left = self._max_steps
        self._state = start_state(self._dynamics, self._next_draws())
        return self._state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        count = self._counts[self._state]
        if count == 0:
            raise gymnasium.error.ResetNeeded("The episode has ended, or has not begun. Call reset().")
        if not 0 <= action < self._most:
            raise gymnasium.error.InvalidAction(
                f"The action is {action}, and must be from 0 to {self._most - 1}."
            )
        self._steps_left -= 1
        draws = self._next_draws()
        self._outcome, reward, state = sample_transition(
            self._dynamics, self._state, int(action) % count, draws
        )
        terminated = state == END
        self._state = self.world.states if terminated else state
        return self._state, reward, terminated, not terminated and self._steps_left <= 0, self._info()

    def action_masks(self) -> NDArray[np.int8]:
        """Which actions the present cell has."""
        return self._masks[self._counts[self._state]].copy()

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        (row, column), rows = self._cell(), list(self._layout.level.rows)
        rows[row] = rows[row][:column] + AGENT + rows[row][column + 1 :]
        return "\n".join(rows) + "\n"

    def _next_draws(self) -> int:
        """The next step's draws. A new `np_random`, seeded by `reset` or assigned, begins a new stream."""
        if self.np_random is not self._stream_source:
            self._stream_source = self.np_random
            self._stream, self._steps = int(self.np_random.integers(MAX_SEED)), 0
        self._steps += 1
        return draws_at(self._stream, self._steps)

    def _cell(self) -> Cell:
        if self._state == self.world.states:
            return self._layout.landing(self._outcome)
        cell = self._cells[self._state] = self._layout.cell(self._state)
        return cell

    def _info(self) -> dict[str, Any]:
        cell = self._cells.get(self._state) or self._cell()
        return {"cell": cell, "action_mask": self.action_masks()} if self._has_masks else {"cell": cell}


# The environment checks its own order of calls, so it needs no wrapper for that.
_register = partial(
    gymnasium.register, entry_point=f"{__name__}:LevelEnv", order_enforce=False, disable_env_checker=True
)
_register("tui-dq/level-v0")
for _name, _path in bundled_levels().items():
    _register(
        f"tui-dq/{_name}-v0",
        kwargs={"level": str(_path), "max_steps": None},
        max_episode_steps=read_level(_path).world.max_steps,
    )
