"""Marks many files at once, each in a process of its own, which runs this module with limited resources."""

import math
import os
import signal
import struct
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

from tui_dq.learning.user_rules.origin import located
from tui_dq.support.errors import InputError
from tui_dq.teaching.marking.mark import Mark, failed, mark_file

# -P keeps the current folder off the path, where a hand-in called random.py would replace the real module.
WORKER = (sys.executable, "-P", "-m", f"{__package__}.processes")
POLL_SECONDS = 0.01
MOST_BYTES = 2**30
SPARE_SECONDS = 2
# From winnt.h: JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with its flags and its limit of memory for a process.
JOB_LIMITS, JOB_LIMITS_CLASS = struct.Struct("2qI2NIN2I6Q4N"), 9
LIMIT_PROCESS_MEMORY, KILL_ON_JOB_CLOSE = 0x100, 0x2000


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
        # These detach it from the terminal and its ctrl+c, on POSIX and on Windows.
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


def _limit_this_process(seconds: float) -> None:
    if sys.platform == "win32":
        import ctypes

        # The job closes when this process ends, and so ends the processes that it started.
        kernel = ctypes.WinDLL("kernel32")
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = JOB_LIMITS.pack(
            0, 0, LIMIT_PROCESS_MEMORY | KILL_ON_JOB_CLOSE, *[0] * 12, MOST_BYTES, 0, 0, 0
        )
        kernel.SetInformationJobObject(job, JOB_LIMITS_CLASS, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
    else:
        import resource

        signal.alarm(math.ceil(seconds) + SPARE_SECONDS)  # It ends even if the marker is killed first.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already, or the system refuses one.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))


def _work() -> None:
    """The worker: mark one file, and write the mark to the output."""
    file, meant, seconds, output = sys.argv[1:]
    sys.argv = [file]
    _limit_this_process(float(seconds))
    try:
        mark = mark_file(file, meant)
    except InputError as error:
        mark = failed(str(error))
    except BaseException as error:
        mark = failed(located(error, str(Path(file).absolute())))
    Path(output).write_bytes(msgspec.json.encode(mark))
    os._exit(0)  # without waiting for the file's threads or exit handlers


if __name__ == "__main__":
    _work()
