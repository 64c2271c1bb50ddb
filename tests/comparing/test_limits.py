import os
import signal

import pytest


@pytest.mark.parametrize(
    ("level", "flags", "words"),
    [
        ("five-by-five", "--episodes 10", "episodes never end"),
        ("casino", "--steps 5 --episodes 5", "not both"),
        ("casino", "--runs 0", "--runs"),
        ("casino", "--runs 1000000000", "would not fit in memory"),
        ("casino", "--steps 1000000 --points 1000000", "would not fit in memory"),
        ("casino", f"--steps {10**30}", "would take months"),
        ("casino", f"--runs 2 --seed {2**63 - 1}", "lower seed"),
    ],
)
def test_a_request_that_could_never_finish_or_fit_is_refused(refusal, level, flags, words):
    assert words in refusal(level, flags)


def test_episodes_are_refused_where_a_trap_can_hold_one_for_ever(refusal, level_file):
    trap = "map = 'TSG'\n[tiles]\nT = { actions = [{ name = 'wait', to = 'stay' }] }"
    assert "can be trapped" in refusal(level_file(trap), "--episodes 5")


def test_episodes_that_only_a_step_limit_ends_are_as_long_as_that(compare, refusal, level_file):
    level = "map = 'S.'\n[world]\nmax_steps = {}"
    assert compare(level_file(level.format(3)), "--runs 2 --episodes 2")["x"] == [1, 2]
    assert "would take months" in refusal(level_file(level.format(10**15)), "--episodes 2")


def test_a_learner_that_never_leaves_a_loop_is_stopped(refusal, level_file):
    level = level_file("map = 'SH'\n[world]\nstep_reward = 1")
    assert "may never end it" in refusal(level, "--runs 2 --episodes 50 --epsilon 0")


@pytest.mark.posix
def test_ctrl_c_stops_a_long_comparison_without_a_traceback(cli):
    screen, terminal = os.openpty()
    process = cli.process(
        *("compare", "casino", "--steps", 10**10),
        stderr=terminal,
        env={"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    )
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as progress:
        try:
            shown = b""
            while b"Learning" not in shown:
                shown += progress.read(4096)
            process.send_signal(signal.SIGINT)
            while b"Aborted!" not in shown:
                shown += progress.read(4096)
            assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 1)
        finally:
            process.kill()
    assert b"Traceback" not in shown
