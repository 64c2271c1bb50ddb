"""The program that marks one file. It is given the file, the rule meant, the time limit and an output."""

import math
import os
import signal
import struct
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from tui_dq.errors import InputError
from tui_dq.learning.user_rules.origin import located
from tui_dq.teaching.marking.mark import failed, mark_file

MOST_BYTES = 2**30
SPARE_SECONDS = 2
# From winnt.h: JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with its flags and its limit of memory for a process.
JOB_LIMITS, JOB_LIMITS_CLASS = struct.Struct("2qI2NIN2I6Q4N"), 9
LIMIT_PROCESS_MEMORY, KILL_ON_JOB_CLOSE = 0x100, 0x2000


def limit_this_process(seconds: float) -> None:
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


def main() -> None:
    file, meant, seconds, output = sys.argv[1:]
    sys.argv = [file]
    limit_this_process(float(seconds))
    try:
        mark = mark_file(file, meant)
    except InputError as error:
        mark = failed(str(error))
    except BaseException as error:
        mark = failed(located(error, str(Path(file).absolute())))
    Path(output).write_bytes(msgspec.json.encode(mark))
    os._exit(0)  # without waiting for the file's threads or exit handlers


if __name__ == "__main__":
    main()
