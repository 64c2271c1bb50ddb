"""Many steps of many runs of one learner. This is the function that is compiled."""

from typing import Any

from numpy.typing import NDArray

from tui_dq.learning.algorithm import Algorithm, Parameters
from tui_dq.learning.log import Recorder, TransitionLog
from tui_dq.learning.metrics import Metrics, Samples, Sampling, measure
from tui_dq.learning.state import NONE, LearnerState
from tui_dq.learning.step import step
from tui_dq.support.compilable import compilable, view
from tui_dq.world.dynamics import Dynamics


@compilable
def advance(
    algorithm: Algorithm,
    stored_parameters: Parameters,
    stored_mdp: Dynamics,
    stored_sampling: Sampling,
    states: LearnerState,
    all_metrics: Metrics,
    all_samples: Samples,
    actions: NDArray[Any],
    log: TransitionLog | None,
    shares: NDArray[Any],
    coin: int,
    steps: int,
) -> None:
    """Take `steps` steps in each run, or stop at its last sample.

    `log` is None in a comparison of learners that each act for themselves. That loop is the fastest, and
    ignores `actions`, `shares` and `coin`. Otherwise the log is filled in unless it is empty, and so are
    `shares`, which say for each step which values its lookup came from.

    `actions` is empty, or has for each run and step an action to take, or NONE to choose one. It is left
    holding the actions taken. Another learner that is given those, on the same seeds, makes the same moves.
    """
    parameters, mdp, sampling = view(stored_parameters, 0), view(stored_mdp, 0), view(stored_sampling, 0)
    for run in range(len(states.values)):
        learner, metrics, samples = view(states, run), view(all_metrics, run), view(all_samples, run)
        for index in range(steps):
            if metrics.totals.samples == sampling.point_count:
                break
            if log is None:  # Numba settles this test as it compiles.
                update = step(algorithm, parameters, mdp, learner, NONE, NONE, None)
            else:
                action = int(actions[run, index]) if len(actions) else NONE
                recorder = Recorder(algorithm, parameters.gamma, mdp, sampling, metrics, log, shares, index)
                update = step(algorithm, parameters, mdp, learner, action, coin, recorder)
                recorder.after_write(learner, update)
                if len(actions):
                    actions[run, index] = update.action
            measure(algorithm, mdp, learner, sampling, metrics, samples, update)
