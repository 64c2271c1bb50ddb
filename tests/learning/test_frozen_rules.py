"""A run keeps the values that its rule read when the run was made, however it goes on."""

import os
import subprocess
import sys
from collections import namedtuple
from functools import partial
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from copiers import COPIERS

from tui_dq import Lookup, Run, Settings, rule

Pair = namedtuple("Pair", "first second")

SCRIPT = """
import sys, types, collections, numpy as np, tui_dq

W = np.array([0.5, 0.25])
NESTED, PAIR = ((W,),), collections.namedtuple("Pair", "a b")(W[1:], 1.0)
config = types.ModuleType("config")
config.weights = (W,)

def weight_of(module):
    return module.weights[0][0]

def by_default(weights=W):
    return weights[1]

@tui_dq.rule(tables=1)
def scaled(tables, coin):
    q, weight = tables[0], NESTED[0][0][0] * PAIR.a[0] + weight_of(config) * by_default()
    return tui_dq.Lookup(q, q, q.argmax(), q, weight * q.max())

jumped = tui_dq.Run("noisy-3x3", tui_dq.Settings(learners=[scaled]))
if sys.argv[1:]:
    W[:] = 0.7
jumped.go_to(21_000)
assert jumped.kernels[0].function, jumped.kernels[0].refusal
print(jumped.start_value(0))
if not sys.argv[1:]:
    plain = tui_dq.Run("noisy-3x3", tui_dq.Settings(learners=[scaled]))
    for _ in range(21_000):
        plain.step_once()
    print(plain.start_value(0))
"""


def test_a_value_changed_before_compiling_reaches_neither_the_run_nor_the_cache(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    values = [
        value
        for arguments in (["change"], [])
        for value in subprocess.check_output([sys.executable, script, *arguments], env=environment).split()
    ]
    assert values == values[:1] * 3
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


def looking_up(read):
    @rule(tables=1)
    def fixed(tables, coin):
        return Lookup(tables[0], tables[0], 0, tables[0], read())

    return fixed


def first_of(values):
    return values[0]


def weight_of(holder):
    return holder.weights[0]


def holder_of(kind, weights):
    holder = kind()
    holder.weights = weights
    return holder


def reading(held, read):
    return lambda: read(held)


class Holder:
    pass


READERS = {
    "closure": lambda w: lambda: w[0],
    "view": lambda w: reading(w[::2], first_of),
    "nested tuple": lambda w: reading(((w,),), lambda held: held[0][0][0]),
    "named tuple": lambda w: reading(Pair(w, 1), lambda held: held.first[0]),
    "default": lambda w: lambda held=w: held[0],
    "keyword default": lambda w: lambda *, held=w: held[0],
    "helper's global": lambda w: eval("lambda: held[0]", {"held": w}),
    "partial": lambda w: partial(first_of, w),
    "partial's keyword": lambda w: partial(first_of, values=w),
    "list": lambda w: reading([w], lambda held: held[0][0]),
    "dict": lambda w: reading({"w": w}, lambda held: held["w"][0]),
    "module": lambda w: reading(holder_of(partial(ModuleType, "config"), w), weight_of),
    "namespace": lambda w: reading(holder_of(SimpleNamespace, w), weight_of),
    "instance": lambda w: reading(holder_of(Holder, w), weight_of),
    "class": lambda w: reading(type("Config", (Holder,), {"weights": w}), weight_of),
}


@pytest.mark.parametrize("reader", READERS)
def test_a_change_affects_only_later_runs(reader):
    weights = np.array([1.0, 5.0])
    settings = Settings(learners=[looking_up(READERS[reader](weights))])
    earlier = Run("noisy-3x3", settings)
    weights[0] = 2.0
    later = Run("noisy-3x3", settings)
    weights[0] = 3.0
    for run, value in ((earlier, 1), (later, 2)):
        for each in (*(copier(run) for copier in COPIERS), run):
            assert each.step_once()[0].looked_up == value


def one():
    return 1.0


def two():
    return 2.0


def test_rules_that_differ_only_in_which_helper_a_name_means_are_two_rules():
    def choosing(chosen):
        helpers = one, two, chosen

        def read():
            return helpers[2]()

        return Run("noisy-3x3", Settings(learners=[looking_up(read)]))

    assert [choosing(each).step_once()[0].looked_up for each in (one, two)] == [1, 2]


def test_a_rule_can_log_to_its_users_list():
    seen = []
    Run("noisy-3x3", Settings(learners=[looking_up(lambda: seen.append(1) or 0.0)])).go_to(5)
    assert len(seen) == 5
