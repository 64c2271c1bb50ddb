"""Levels as Gymnasium environments. Importing this registers them."""

from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.api import load
from tui_dq.level.catalog import bundled_levels
from tui_dq.world.draws import MAX_SEED, draws_at
from tui_dq.world.dynamics import END, opened, start_state, take
from tui_dq.world.world import World

try:
    import gymnasium
    from gymnasium.spaces import Discrete
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "tui_dq.gym needs Gymnasium. In the project's folder, run: pip install '.[gym]'"
    ) from error

AGENT = "@"


class LevelEnv(gymnasium.Env[Any, Any]):
    """An observation is a state's number; after an ending it is one past the last.

    Where a cell has fewer actions than the space, the extra numbers repeat its own, so Q* stays as it is.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (as Gymnasium has it)

    def __init__(
        self, level: str | PathLike[str] | World = "noisy-3x3", render_mode: str | None = None
    ) -> None:
        self.world = world = level if isinstance(level, World) else load(level)
        self.render_mode, self._dynamics = render_mode, opened(world.dynamics, 0)
        self._counts: list[int] = [*np.diff(world.first_entry).tolist(), 0]
        most = max(self._counts)
        self.observation_space, self.action_space = Discrete(world.states + 1), Discrete(most)
        self._masks = {count: (np.arange(most) < count).astype(np.int8) for count in set(self._counts)}
        self._most, self._has_masks = most, not world.common_actions
        self._state = world.states
        self._stream = self._steps = self._last_step = self._outcome = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._steps == 0:
            self._stream, self._steps = int(self.np_random.integers(MAX_SEED)), 0
        self._steps += 1
        self._last_step = self._steps + self._dynamics.max_steps
        self._state = start_state(self._dynamics, draws_at(self._stream, self._steps))
        return self._state, {"action_mask": self.action_masks()} if self._has_masks else {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        count = self._counts[self._state]
        if count == 0:
            raise gymnasium.error.ResetNeeded("The episode has ended, or has not begun. Call reset().")
        if not 0 <= action < self._most:
            raise gymnasium.error.InvalidAction(
                f"The action is {action}, and must be from 0 to {self._most - 1}."
            )
        self._steps += 1
        draws = draws_at(self._stream, self._steps)
        self._outcome, reward, state = take(self._dynamics, self._state, int(action) % count, draws)
        terminated = state == END
        self._state = self.world.states if terminated else state
        truncated = not terminated and self._steps >= self._last_step
        return (
            self._state,
            reward,
            terminated,
            truncated,
            {"action_mask": self.action_masks()} if self._has_masks else {},
        )

    def action_masks(self) -> NDArray[np.int8]:
        """Which actions the present cell has."""
        return self._masks[self._counts[self._state]].copy()

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        world = self.world
        row, column = world.landing(self._outcome) if self._state == world.states else world.cell(self._state)
        rows = list(world.level.rows)
        rows[row] = rows[row][:column] + AGENT + rows[row][column + 1 :]
        return "\n".join(rows) + "\n"


# The environment checks its own order of calls, so it needs none of Gymnasium's wrappers.
_register = partial(
    gymnasium.register, entry_point=f"{__name__}:LevelEnv", order_enforce=False, disable_env_checker=True
)
_register("tui-dq/level-v0")
for _name, _path in bundled_levels().items():
    _register(f"tui-dq/{_name}-v0", kwargs={"level": str(_path)})
