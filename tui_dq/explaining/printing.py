"""The `why` command's work, with a progress bar, and its output."""

import sys
import time
from collections.abc import Callable, Sequence

from tui_dq import solver
from tui_dq.drawing.console import console, print_blocks, progress_bar
from tui_dq.drawing.styles import PLAIN, Styles
from tui_dq.drawing.text import wrapped
from tui_dq.explaining.account import Account, Accounting, kernels_for
from tui_dq.explaining.drawing import columns_that_fit, draw_answer, draw_chain, draw_parts, draw_steps
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.words import has_parts
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.search import Destination, Found, Slices, destination_in_words, go_to

LONG_SECONDS = 0.3
WIDEST, PIPED_WIDTH = 130, 100
LISTED_STEPS, LISTED_LINKS = 8, 4


def work_out(run: Run, destination: Destination, entries: Sequence[Entry]) -> list[Account]:
    """Go to the destination, and work out the entries' accounts there.

    Work that turns out to be long shows its progress on a terminal, and is compiled if it may go far.
    """
    solution = solver.solve(run.world, run.gamma)
    progress = progress_bar()
    task, long_at = progress.add_task("", total=1), time.perf_counter() + LONG_SECONDS

    def finish(activity: str, work: Slices[Found], share_done: Callable[[], float]) -> Found:
        while True:
            try:
                next(work)
            except StopIteration as done:
                found: Found = done.value
                return found
            if time.perf_counter() > long_at:
                progress.update(task, description=activity, completed=min(share_done(), 0.99))
                if sys.stderr.isatty():
                    progress.start()
                if destination.is_episode or destination.number > WORTH_COMPILING:
                    compile_here(kernels_for(run))

    def share_travelled() -> float:
        return 0 if destination.is_episode else run.step / max(destination.number, 1)

    try:
        finish(f"Going to {destination_in_words(destination)}", go_to(run, destination), share_travelled)
        accounting = Accounting(run, entries, solution)
        return finish("Reading the past", accounting.work(), lambda: accounting.share_done)
    finally:
        if progress.live.is_started:
            progress.stop()


def print_accounts(run: Run, accounts: Sequence[Account]) -> None:
    """Print the first account in full, with the others' parts beside its own."""
    out, account = console(), accounts[0]
    styles = Styles(PLAIN).for_learners(run.learners)
    width = max(50, min(out.width, WIDEST)) if out.is_terminal else PIPED_WIDTH
    where = f"{run.world.name}, seed {run.settings.seed}, step {run.step:,}, {account.learner.label}"
    blocks = [draw_answer(account, width, styles)]
    across = columns_that_fit(accounts, width)
    if has_parts(accounts):
        for first in range(0, len(accounts), across):
            blocks.append(draw_parts(accounts, slice(first, first + across), width, styles))
    if account.steps:
        lucky = account.steps[0]
        steps = draw_steps(run, account, range(len(account.steps))[:LISTED_STEPS], styles)
        chain = draw_chain(run, lucky, range(len(lucky.chain))[:LISTED_LINKS], styles)
        blocks.append([*wrapped("Luckiest steps, good or bad", width, styles.bold), *steps])
        if len(lucky.chain) > 1:
            title = f"Chain from step {lucky.step:,}: each update looked up the one above"
            blocks.append([*wrapped(title, width, styles.bold), *chain])
    print_blocks(out, [*blocks, wrapped(where, width, styles.dim)])
