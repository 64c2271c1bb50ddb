"""Many steps of many runs of one learner. This is the function that is compiled."""

from typing import Any

from numpy.typing import NDArray

from tui_dq.compilable import compilable, view
from tui_dq.learning.algorithm import Algorithm, Parameters
from tui_dq.learning.log import TransitionLog, before_step, write_row
from tui_dq.learning.metrics import Metrics, Sampling, measure, measure_details
from tui_dq.learning.rows import is_mix
from tui_dq.learning.state import NONE, LearnerState
from tui_dq.learning.step import Update, step
from tui_dq.mdp.dynamics import Dynamics


@compilable
def advance(
    algorithm: Algorithm,
    stored_parameters: Parameters,
    stored_mdp: Dynamics,
    stored_sampling: Sampling,
    states: LearnerState,
    all_metrics: Metrics,
    samples: NDArray[Any],
    actions: NDArray[Any],
    log: TransitionLog | None,
    coin: int,
    steps: int,
) -> None:
    """Take `steps` steps in each run, or stop at its last sample.

    `actions` is empty, or has for each run and step an action to take, or NONE to choose one. It is left
    holding the actions taken. Another learner that is given those, on the same seeds, makes the same moves.

    `log` is None in a comparison. For a single run it is an array, which is filled in unless it is empty.
    """
    parameters, mdp, sampling = view(stored_parameters, 0), view(stored_mdp, 0), view(stored_sampling, 0)
    for run in range(len(samples)):
        learner, metrics, its_samples = view(states, run), view(all_metrics, run), samples[run]
        for index in range(steps):
            if metrics.totals.samples == sampling.point_count:
                break
            if log is not None:  # Numba settles this test as it compiles.
                before = before_step(algorithm, mdp, learner) if len(log) else ((0, 0), False)
            action = int(actions[run, index]) if len(actions) else NONE
            update = step(algorithm, parameters, mdp, learner, action, coin)
            measure(algorithm, mdp, learner, sampling, metrics, its_samples, update)
            if len(actions):
                actions[run, index] = update.action
            if log is not None:
                # Compiled rows are views, and a mix's chances must be read as they were before the write.
                _set_written(algorithm, mdp, learner, update, False)
                measure_details(parameters.gamma, mdp, sampling, metrics, update)
                _set_written(algorithm, mdp, learner, update, True)
                if len(log):
                    write_row(log[run, index], algorithm, mdp, learner, update, before)


@compilable
def _set_written(
    algorithm: Algorithm, mdp: Dynamics, learner: LearnerState, update: Update, is_written: bool
) -> None:
    """Undo or redo the write of an update that selected a mix."""
    if is_mix(update.lookup.selected):
        table = update.lookup.updated.index
        entry = (mdp.first_entry[update.state] + update.action) * algorithm.tables + table
        learner.values[entry] = update.new if is_written else update.old
        learner.updates[entry] += 1 if is_written else -1
        if algorithm.uses_previous:
            learner.previous[entry] = update.old if is_written else update.old_previous
