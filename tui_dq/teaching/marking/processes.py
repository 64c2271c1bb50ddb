"""Marks many files at once, each in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import msgspec

from tui_dq.teaching.marking.mark import Mark, failed

# -P keeps the current folder off the path, where a hand-in called random.py would replace the real module.
WORKER = (sys.executable, "-P", "-m", f"{__package__}.worker")
POLL_SECONDS = 0.01


def mark_files(files: Sequence[str], meant: str, seconds: float, jobs: int) -> Generator[Mark, None, None]:
    """The files' marks, in order. Closing the generator ends the processes that are still running."""
    stopping = Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            yield from pool.map(lambda file: _mark_in_process(file, meant, seconds, stopping), files)
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)


def _mark_in_process(file: str, meant: str, seconds: float, stopping: Event) -> Mark:
    # The mark comes back in a file. A pipe could be filled by printing, or held open by a child process.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        output = Path(folder, "mark.json")
        status = _run([*WORKER, file, meant, str(seconds), str(output)], seconds, stopping)
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(output.read_bytes(), type=Mark)
    if status is None:
        return failed(f"It was stopped at the time limit, {seconds:g} s. Look for a loop that never ends.")
    cause = signal.strsignal(-status) if status < 0 else f"exit code {status}"
    return failed(f"It ended its process before it could be checked ({cause}).")


def _run(command: list[str], seconds: float, stopping: Event) -> int | None:
    """The command's exit status, or None if it had to be stopped. What it started is ended too."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),  # the same tui_dq as here
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONIOENCODING": "utf-8",  # Printing ε is no error, on Windows either.
    }
    process = subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Either keeps it from the terminal and its ctrl+c.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    deadline = time.monotonic() + seconds
    try:
        while process.poll() is None and time.monotonic() < deadline and not stopping.is_set():
            time.sleep(POLL_SECONDS)
        return process.returncode
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):  # None of its group is left.
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
