"""The playground's state, and every command that changes it."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec

from msgspec import Struct
from msgspec.structs import replace

from tui_dq.learning.notes import notes_on
from tui_dq.playground.compiler import Compiler
from tui_dq.playground.exact import ExactValues, MeasuredCopy
from tui_dq.playground.jobs import Command, Host, Job, Scheduler, Work, ending_with, searching
from tui_dq.playground.playback import Jumps, Playback
from tui_dq.runs.events import Drive, Event, describe
from tui_dq.runs.narration import Phase
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.saved import save_run
from tui_dq.runs.search import Destination, Goal, destination_in_words, go_to, travel
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.world.level.schema import Level
from tui_dq.world.world import World

PLAYING = "playing"
OLD_RULE = "Still running the old rule."
WORK_SECONDS = 0.008
# Before this, the user has not seen that there is a wait, so escape is meant for something else.
LONG_WAIT_SECONDS = 1.0
Arguments = ParamSpec("Arguments")


class Snapshot(Struct, frozen=True):
    """All that the playground's panels and dialogs are built from."""

    run: Run  # to be read only, and only until the next snapshot
    phase: Phase | None = None  # how much of the latest update slow mode has shown
    is_slow: bool = False
    state: str = "paused"  # what the run is doing, in a few words
    problem: str = ""  # why there can be no Q*, if that is so
    policy_values: Sequence[float | None] = ()  # of each learner's greedy policy, where known
    notice: str = ""  # a warning that stays on screen for as long as it holds


class UnsavedWork(NamedTuple):
    run: Run
    step: int  # that the run is at, or is on its way to
    path: Path | None


class Arrival(NamedTuple):
    step: int
    then: Command


def command(
    method: Callable[Concatenate["Controller", Arguments], None],
) -> Callable[Concatenate["Controller", Arguments], None]:
    """Make a method wait for the commands before it."""

    @wraps(method)
    def submit(self: "Controller", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        self.submit(partial(method, self, *arguments, **options))

    return submit


class Controller:
    """Only one thread uses it. Its host calls `work` when woken, and `publish` if it `has_changed`."""

    def __init__(
        self, run: Run, host: Host, path: Path | None = None, on_open: Command = lambda: None
    ) -> None:
        """`on_open` is called just before another run is opened, but not when rules are reloaded."""
        self._run, self._host, self._on_open = run, host, on_open
        self.path = path  # where the run was opened from or last saved
        self._saved_events = run.events
        self._inputs = _source_files(run)  # of every run that was opened here
        self._has_reloaded = False
        self.exact = ExactValues(run.world, run.gamma, host, self._take_exact_values)
        self.last_goal: Goal | None = None
        self.is_driving = False
        self.stoppable_at = 0.0  # from when escape is meant for the work under way
        self.has_changed = True
        self._playback = Playback(host.now)
        self._scheduler = Scheduler(host, lambda: self._is_travelling or self._is_arriving)
        self._compiler = Compiler(host, self._note_change)
        self._jumps = Jumps()
        self._measuring: MeasuredCopy | None = None
        self._arrival: Arrival | None = None
        self._level_problem = self._rule_problem = ""

    @property
    def is_playing(self) -> bool:
        return self._activity == PLAYING

    @property
    def is_moving(self) -> bool:
        return self._scheduler.job is not None

    @property
    def is_busy(self) -> bool:
        """Whether a command would wait, because a jump, an `on_arrival` or another command is not done."""
        return self._is_travelling or self._is_arriving or bool(self._scheduler.commands)

    @property
    def has_unsaved_events(self) -> bool:
        return self._run.events not in ((), self._saved_events)

    @property
    def unsaved_work(self) -> UnsavedWork | None:
        if not self.has_unsaved_events:
            return None
        job = self._scheduler.job
        return UnsavedWork(
            self._run, self._run.step if job is None or job.step is None else job.step, self.path
        )

    @property
    def is_unaltered(self) -> bool:
        """Whether the run has the rules it was opened with, and the events it was opened or saved with."""
        return self._run.events == self._saved_events and not self._has_reloaded

    @property
    def is_solved(self) -> bool:
        """Whether the run is measured against Q*, or never can be."""
        return bool(self._run.solution or self.exact.problem)

    @property
    def world(self) -> World:
        return self._run.world

    @property
    def level(self) -> Level:
        return self._run.world.level

    @property
    def settings(self) -> Settings:
        return self._run.settings

    @property
    def rule_files(self) -> list[Path]:
        return [file for learner in self._run.learners for file in learner.files]

    @property
    def input_files(self) -> list[Path]:
        """The levels and rules that any run here was read from. Nothing may be saved over them."""
        return [*self._inputs, *self.rule_files]

    @property
    def file_stem(self) -> str:
        """The start of the name that is suggested for a file saved from this run."""
        return f"{Path(self.level.file_name).stem}-seed{self.settings.seed}"

    @property
    def drivable_actions(self) -> list[str]:
        """The actions of the cells that the acting learners are in."""
        run = self._run
        acting = range(1 if run.is_shared else len(run.learners))
        return list(
            dict.fromkeys(name for each in acting for name in run.world.action_names(run.position(each)))
        )

    def submit(self, action: Command) -> None:
        """Carry out a command now, or after all those before it."""
        self._scheduler.commands.append(action)
        self._scheduler.run_commands()
        self._note_change()

    def work(self) -> float | None:
        """Do a moment of the work that is due. Returns the seconds until more is, or None if none will be."""
        deadline = self._host.now() + WORK_SECONDS
        while self._work_once():
            self.has_changed = True
            if self._host.now() >= deadline:
                return 0.0
        job = self._scheduler.job
        return None if job is None else job.due_at - self._host.now()

    def publish(self) -> Snapshot:
        self.has_changed, run = False, self._run
        notices = [run.changed_rules, self._level_problem, self._rule_problem, *notes_on(run.kernels)]
        return Snapshot(
            run=run,
            phase=self._playback.phase(run),
            is_slow=self._playback.is_slow,
            state=self._state_in_words(),
            problem=self.exact.problem,
            policy_values=self.exact.policy_values(run, self.is_moving),
            notice=" ".join(filter(None, notices)),
        )

    def stop(self) -> None:
        """Give up the job at once, with the commands that were meant for the step that it led to."""
        job, self.is_driving = self._scheduler.job, False
        if job is not None and job.run is not self._run:
            self._rule_problem = f"{OLD_RULE} The replay with the new one was stopped: save the file again."
        self._scheduler.commands.clear()
        with self._scheduler.showing_errors("warning"):
            self._pause()
        self._note_change()

    def change_speed(self, notches: int) -> None:
        self._playback.change_speed(notches)
        self._keep_playing()
        self._note_change()

    def report_level_problem(self, words: str) -> None:
        """The words stay in the notice until another level is opened."""
        self._level_problem = words
        self._note_change()

    def save(self, path: Path) -> None:
        save_run(self._run, path)
        self._saved_events, self.path = self._run.events, path
        self._note_change()

    def hold_at(self, phase: Phase) -> None:
        """Show the latest update only as far as this phase."""
        self._playback.hold_at(self._run, phase)
        self._note_change()

    def cancel_arrival(self) -> None:
        """Forget the `on_arrival` of `show_step`, if it has not been called yet."""
        self._arrival = None
        self._note_change()

    @command
    def step(self) -> None:
        self._pause()
        self._playback.step(self._run)

    @command
    def back(self) -> None:
        self._go_to(max(self._run.step - 1, 0))

    @command
    def pause(self) -> None:
        self._pause()

    @command
    def toggle_play(self) -> None:
        if self.is_playing:
            self._pause()
        else:
            self._play()

    @command
    def toggle_slow(self) -> None:
        self._playback.toggle_slow(self._run)
        self._keep_playing()

    @command
    def toggle_driving(self) -> None:
        self._pause()
        self.is_driving = not self.is_driving

    @command
    def go_to(self, destination: Destination | int) -> None:
        self._go_to(destination)

    @command
    def jump_to(
        self, destination: Destination | int, learner: int = 0, on_return: Command | None = None
    ) -> None:
        """Go to a step, or to an episode of that learner, and remember the way back."""
        self._jumps.leave(self._run.step, on_return)
        self._go_to(destination, learner)

    @command
    def come_back(self) -> None:
        if (origin := self._jumps.come_back(self._run.step)) is None:
            self._host.tell("There is no jump to come back from.")
            return
        self._go_to(origin.step)
        if origin.on_return is not None:
            self._scheduler.commands.appendleft(origin.on_return)

    @command
    def search(self, goal: Goal, backwards: bool = False) -> None:
        self._pause()
        self.last_goal = goal
        self._jumps.leave(self._run.step)
        self._start("searching", searching(self._run, goal, backwards))

    @command
    def intervene(self, event: Event) -> None:
        """Add an event at the present step, whichever step it names. Driving also takes the step."""
        self._pause()
        self._run.intervene(event := replace(event, step=self._run.step))
        if isinstance(event, Drive):
            self._playback.begin_step(self._run)
        else:
            self._host.tell(f"At step {event.step:,}, {describe(event)}.")

    @command
    def remove_event(self, index: int) -> None:
        step = self._run.step
        self._run.remove_event(index)
        self._go_to(step, is_asked_for=False)

    @command
    def open(self, run: Run, step: int = 0) -> None:
        """Show a new run, and go on playing if the last one was."""
        self._open(run)
        if step:
            self._go_to(step)

    @command
    def recover(self, run: Run, step: int, path: Path | None) -> None:
        """Open a run whose events have not been saved."""
        self._open(run)
        self._saved_events, self.path = (), path
        self._go_to(step)

    @command
    def reload_rules(self) -> None:
        """The same seed and events are replayed to the same step, so that only the rule differs."""
        old = self._run
        if not any(learner.file for learner in old.learners):
            return
        try:
            run, self._rule_problem = Run(old.world, old.settings, self.exact.solution, old.events), ""
        except InputError as error:
            self._rule_problem = f"{OLD_RULE} {error}"
            return
        if [each.rule for each in run.learners] == [each.rule for each in old.learners]:
            return

        def show() -> None:
            self._show(run)
            self._has_reloaded = True
            self._host.tell("Reloaded the rule.")

        if self.is_playing:
            show()
        else:
            job = self._start("replaying", ending_with(travel(run, old.step), show), is_long=False)
            job.run = run

    @command
    def show_step(self, step: int, on_arrival: Command) -> None:
        """Leave slow mode and driving, and go to a step.

        `on_arrival` is called once the run is there and `is_solved`. Later commands wait for that.
        """
        self._playback.is_slow = self.is_driving = False
        self._go_to(step)
        self._arrival = Arrival(step, on_arrival)

    @property
    def _activity(self) -> str:
        return self._scheduler.job.activity if self._scheduler.job else ""

    @property
    def _is_travelling(self) -> bool:
        """Whether a jump, a search or the replay of a new rule is under way."""
        return self._activity not in ("", PLAYING)

    @property
    def _is_arriving(self) -> bool:
        """Whether the run rests at the step of `show_step`, whose `on_arrival` is still to be called."""
        return self._arrival is not None and not self.is_moving and self._run.step == self._arrival.step

    def _state_in_words(self) -> str:
        state = f"{self._activity or 'paused'}, {self._playback.pace_in_words()}"
        if self._is_travelling:
            state = self._activity
            if self._host.now() >= self.stoppable_at:
                state += " (esc stops)"
        elif self.is_driving:
            state = "driving: arrows, enter (esc stops)"
        elif self._measuring is not None:
            state += ", measuring against Q*"
        return f"{state}, compiling" if self._compiler.is_compiling else state

    def _note_change(self) -> None:
        self.has_changed = True
        self._host.wake()

    def _work_once(self) -> bool:
        """Do one slice of the most urgent work, and say whether there was any."""
        job, arrival = self._scheduler.job, self._arrival
        if self._scheduler.can_run_command:
            self._scheduler.run_commands()
        elif not self._is_travelling and self._run.solution is None and self.exact.solution:
            self._measure(self.exact.solution)
        elif job is not None and job.due_at <= self._host.now():
            self._compiler.compile_if_slow(job.run, job.began)
            self._scheduler.advance(job)
        elif arrival is not None and self._is_arriving and self.is_solved:
            self._arrival = None
            with self._scheduler.showing_errors("error"):
                arrival.then()
        else:
            return False
        return True

    def _start(self, activity: str, work: Work, is_long: bool = True) -> Job:
        """Escape stops a long job at once, and another only when it has turned out to be long."""
        now = self._host.now()
        self.stoppable_at = 0.0 if is_long else now + LONG_WAIT_SECONDS
        self._scheduler.job = Job(activity, work, self._run, now)
        return self._scheduler.job

    def _play(self) -> None:
        self.is_driving = False
        self._start(PLAYING, self._playback.play(self._run))
        self._compiler.compile(self._run)

    def _keep_playing(self) -> None:
        """Let a new pace or run take hold now, not after the current rest."""
        if self.is_playing:
            self._play()

    def _pause(self) -> None:
        self._scheduler.job = None
        self._run.refill_records()

    def _go_to(self, destination: Destination | int, learner: int = 0, is_asked_for: bool = True) -> None:
        run, place = self._run, Destination(destination) if isinstance(destination, int) else destination
        is_long = is_asked_for and (place.is_episode or run.distance_to(place.number) > WORTH_COMPILING)
        job = self._start(f"going to {destination_in_words(place)}", go_to(run, place, learner), is_long)
        if not place.is_episode:
            job.step, job.may_restart = place.number, is_long or run.step == 0

    def _open(self, run: Run) -> None:
        self._on_open()
        if (run.world, run.gamma) != (self.exact.world, self.exact.gamma):
            self.exact = ExactValues(run.world, run.gamma, self._host, self._take_exact_values)
            self.exact.solve()
        elif self.exact.solution and run.solution is None:
            run.measure_against(self.exact.solution)
        self._saved_events, self.path, self._has_reloaded = run.events, None, False
        self._show(run)

    def _show(self, run: Run) -> None:
        if run.world.level is not self._run.world.level:
            self._level_problem = ""
        self._run, self._rule_problem, self._jumps = run, "", Jumps()
        self.last_goal = self._measuring = self._arrival = None
        self._inputs |= _source_files(run)
        self._playback.hold_at(run, Phase.WRITE)
        self._keep_playing()

    def _take_exact_values(self) -> None:
        """A jump that has far to go starts again against Q*, so that it is not made twice."""
        job, solution = self._scheduler.job, self.exact.solution
        if solution and self._run.solution is None and job and job.may_restart and job.step is not None:
            self._run.measure_against(solution)
            job.work, self._measuring = travel(self._run, job.step), None
        self._note_change()

    def _measure(self, solution: Solution) -> None:
        """Bring a copy that knows Q* nearer to the run, and put it in the run's place once it is there."""
        copy = self._measuring
        if copy is None or copy.run.events != self._run.events:
            copy = self._measuring = MeasuredCopy(self._run, solution, self._host)
        self._compiler.compile_if_slow(copy.run, copy.began)
        if copy.approach(self._run):
            self._run, self._measuring = copy.run, None
            self._keep_playing()


def _source_files(run: Run) -> set[Path]:
    return set(filter(None, (run.world.level.path, *(learner.file for learner in run.learners))))
