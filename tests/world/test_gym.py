"""Levels as Gymnasium environments."""

import warnings

import gymnasium
import numpy as np
import pytest
from copiers import COPIERS
from gymnasium.utils.env_checker import check_env

import tui_dq
import tui_dq.gym
from tui_dq.world.level.catalog import bundled_levels


@pytest.mark.parametrize("name", bundled_levels())
def test_every_level_passes_the_gymnasium_checker(name):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(f"tui-dq/{name}-v0", render_mode="ansi").unwrapped)


def test_the_mask_follows_the_cell():
    env = gymnasium.make("tui-dq/casino-v0")
    state, info = env.reset(seed=0)
    assert info["action_mask"].tolist() == [1, 1] + [0] * 8
    left = env.unwrapped.world.action_names(state).index("left")
    assert env.step(left)[4]["action_mask"].tolist() == [1] * 10
    assert env.step(9)[2:4] == (True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_rendering_truncation_and_bad_actions():
    world = tui_dq.loads('map = "S.G"\n[world]\nmax_steps = 2\n')
    env, right = gymnasium.make("tui-dq/level-v0", level=world, render_mode="ansi"), 1
    env.reset(seed=0)
    assert env.render() == "@.G\n"
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]
    env.reset()
    assert [env.step(right)[1:4] for _ in range(2)] == [(0, False, False), (1, True, False)]
    assert env.render() == "S.@\n"
    env.reset()
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(4)


def rollout(env, steps=60):
    seen = []
    for step in range(steps):
        state, reward, terminated, truncated, info = env.step(step % 3)
        seen.append((state, reward, info["cell"]))
        if terminated or truncated:
            env.reset()
    return seen


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_environment_behaves_as_the_original(copier, fairground):
    env = gymnasium.make("tui-dq/level-v0", level=fairground)
    env.reset(seed=1)
    rollout(env, 5)
    assert rollout(copier(env)) == rollout(env)


def test_gymnasiums_own_step_limit_and_generator_are_obeyed():
    def length(name="frozen-lake", **options):
        env = gymnasium.make(f"tui-dq/{name}-v0", **options)
        env.reset(seed=0)
        return next(step for step in range(1, 999) if env.step(0)[3])  # Up never leaves the top row.

    assert (length(), length(max_episode_steps=500), length(max_episode_steps=7)) == (100, 500, 7)
    assert length("level", level="frozen-lake", max_steps=500) == 500

    def after_assigning(seed, earlier_steps):
        env = gymnasium.make("tui-dq/noisy-3x3-v0")
        assert env.reset(seed=0)[1]["cell"] == (2, 0)
        rollout(env, earlier_steps)
        env.np_random = np.random.default_rng(seed)
        env.reset()
        return rollout(env)

    assert after_assigning(1, 3) == after_assigning(1, 9) != after_assigning(2, 3)


SHORT = 'map = "S.G"\n[world]\nmax_steps = 5\n'


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({}, 5),
        ({"max_episode_steps": 50}, 50),
        ({"max_episode_steps": 3}, 3),
        ({"max_episode_steps": -1}, None),
        ({"max_steps": 9}, 9),
        ({"max_steps": None}, None),
        ({"max_steps": 9, "max_episode_steps": 7}, 7),
        ({"max_steps": 9, "max_episode_steps": -1}, 9),
    ],
)
def test_the_spec_gives_the_true_step_limit(options, limit):
    def length(env, up=0):
        env.reset(seed=0)
        return next((step for step in range(1, 99) if np.all(env.step(up)[3])), None)

    env = gymnasium.make("tui-dq/level-v0", level=tui_dq.loads(SHORT), **options)
    for each in (env, gymnasium.make(env.spec), *(copier(env) for copier in COPIERS)):
        assert each.spec.max_episode_steps == length(each) == limit
    assert length(gymnasium.make(env.spec, max_episode_steps=60)) == 60
    vector = gymnasium.make_vec("tui-dq/level-v0", 2, level=tui_dq.loads(SHORT), **options)
    assert vector.envs[0].spec.max_episode_steps == length(vector, [0, 0]) == limit


@pytest.mark.parametrize(("name", "options"), [("level", {"max_episode_steps": 50}), ("frozen-lake", {})])
def test_a_limit_that_would_belie_the_spec_is_refused(name, options):
    with pytest.raises(tui_dq.InputError, match="max_steps is 5"):
        gymnasium.make(f"tui-dq/{name}-v0", max_steps=5, **options)
