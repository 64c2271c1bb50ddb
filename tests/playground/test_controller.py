"""The controller without a screen, with a clock and workers that the test moves on."""

import os
import random

import pytest
from rule_files import looking_up, write

from tui_dq import Run, Settings
from tui_dq.playground.controller import Controller
from tui_dq.runs.events import Change, ForceCoin, SetValue
from tui_dq.runs.replay import Pace
from tui_dq.runs.search import Destination, goals


@pytest.fixture(autouse=True)
def in_small_slices(monkeypatch):
    monkeypatch.setattr(Pace, "note", lambda self, *_: setattr(self, "steps", 64))
    monkeypatch.setattr("tui_dq.playground.compiler.compile_aside", lambda _: None)
    monkeypatch.setattr("tui_dq.runs.search.SEARCH_STEPS", 1000)


class Host:
    """Each look at its clock takes so long that `work` does a single slice."""

    def __init__(self, run):
        self.time, self.workers, self.told = 0.0, [], []
        self.controller = Controller(run, self)
        self.controller.exact.solve()

    def now(self):
        self.time += 0.01
        return self.time

    def wake(self):
        pass

    def tell(self, words, severity="information"):
        self.told.append(words)

    def start_worker(self, work, then):
        self.workers.append((work, then))

    def finish_worker(self, index=0):
        work, then = self.workers.pop(index)
        then(work())

    def finish(self):
        """Do all the work, and return the step that was shown after each slice."""
        steps = []
        while self.workers:
            self.finish_worker()
        while self.controller.work() is not None:
            steps.append(self.controller.publish().run.step)
        return steps + self.finish() if self.workers else steps

    def ending(self):
        snapshot = self.controller.publish()
        run = snapshot.run
        tables = [run.tables(learner).tolist() for learner in range(len(run.learners))]
        return run.step, tables, run.events, run.error(0), snapshot.phase, self.told


def noisy(seed=0):
    return Run("noisy-3x3", Settings(seed=seed))


def random_command(chance):
    step, episode, seed = chance.randrange(400), chance.randint(1, 40), chance.randrange(9)
    goal, backwards = chance.choice(goals(noisy(), (0, 0))), chance.random() < 0.5
    event = chance.choice(
        [ForceCoin(0, "B"), Change(0, "alpha", "0.5", None), SetValue(0, "q", "Q", (2, 0), "up", step)]
    )
    return chance.choice(
        [
            Controller.step,
            Controller.back,
            Controller.come_back,
            Controller.toggle_slow,
            lambda controller: controller.jump_to(step),
            lambda controller: controller.jump_to(Destination(episode, is_episode=True)),
            lambda controller: controller.search(goal, backwards),
            lambda controller: controller.intervene(event),
            lambda controller: (controller.intervene(event), controller.remove_event(0)),
            lambda controller: controller.open(noisy(seed), step),
            lambda controller: controller.recover(Run("noisy-3x3", events=[ForceCoin(9, "A")]), step, None),
            # How far it plays depends on the time, so it goes on from a known step.
            lambda controller: (controller.toggle_play(), controller.go_to(step)),
        ]
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("TUI_DQ_ORDERS", "6"))))
def test_commands_at_any_timing_end_as_they_do_one_at_a_time(seed):
    chance = random.Random(seed)
    commands = [random_command(chance) for _ in range(12)]
    patient, hasty = Host(noisy()), Host(noisy())
    for command in commands:
        patient.finish()
        command(patient.controller)
        command(hasty.controller)
        for _ in range(chance.choice([0, 0, 1, 3, 10])):
            if hasty.workers and chance.random() < 0.15:
                hasty.finish_worker(chance.randrange(len(hasty.workers)))
            hasty.controller.work()
            hasty.controller.publish()
    patient.finish()
    hasty.finish()
    assert hasty.ending() == patient.ending()


def test_the_replay_against_q_star_is_never_shown_and_holds_up_no_command():
    host = Host(noisy())
    controller = host.controller
    controller.go_to(600)
    controller.go_to(500)
    while controller.is_busy:
        controller.work()
    host.finish_worker()
    controller.work()
    controller.step()
    assert (controller.publish().run.step, controller.publish().run.solution) == (501, None)
    steps = host.finish()
    assert len(steps) > 3 and set(steps) == {501}
    assert controller.publish().run.solution is not None and controller.publish().run.furthest == 600


@pytest.mark.parametrize("is_stopped", [False, True])
def test_the_old_rule_is_shown_until_the_new_one_has_reached_its_step(here, is_stopped):
    host = Host(Run("noisy-3x3", Settings(learners=write(here, looking_up("11.0")))))
    controller = host.controller
    controller.go_to(300)
    host.finish()
    write(here, looking_up("22.0"))
    old = controller.publish().run
    controller.reload_rules()
    controller.step()
    controller.work()
    assert controller.publish().run is old and old.step == 300
    if is_stopped:
        controller.stop()
    assert set(host.finish()) <= {300, 301}
    assert controller.publish().run.step == (300 if is_stopped else 301)
    assert (controller.publish().run is old) == ("old rule" in controller.publish().notice) == is_stopped


def test_commands_wait_for_an_arrival_which_waits_for_the_solver():
    host, arrivals = Host(noisy()), []
    controller = host.controller
    controller.show_step(30, lambda: arrivals.append(controller.publish().run.step))
    controller.step()
    while controller.work() is not None:
        pass
    assert controller.is_busy and not arrivals
    host.finish()
    assert arrivals == [30] and controller.publish().run.step == 31


def test_the_commands_that_a_command_gives_go_before_those_that_waited():
    host = Host(noisy())
    controller = host.controller
    controller.go_to(200)
    controller.submit(lambda: (controller.go_to(100), controller.step()))
    controller.go_to(7)
    host.finish()
    assert controller.publish().run.step == 7


def test_play_keeps_its_speed_by_the_clock_and_a_paused_run_asks_for_no_work():
    host = Host(noisy())
    host.finish()
    host.controller.toggle_play()
    end = host.time + 5
    while host.time < end:
        wait = host.controller.work()
        host.time += wait
    host.controller.toggle_play()
    assert host.controller.publish().run.step == pytest.approx(50, abs=3)
    assert host.controller.work() is None
