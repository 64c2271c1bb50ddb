"""NUMBA_DISABLE_JIT=1 runs everything as plain Python."""

import os
import subprocess
import sys

import pytest
from rule_files import TEMPLATE, write

DISABLED = {"NUMBA_DISABLE_JIT": "1"}


@pytest.mark.parametrize(
    "command",
    [
        "compare noisy-3x3 --learners q,mine.py --runs 2 --steps 300 --json",
        "why noisy-3x3 --learners q --at 21000 --cell 2,0 --action right --json",
    ],
)
def test_commands_give_the_same_numbers(cli, here, command):
    write(here, TEMPLATE)
    with cli.process(*command.split(), env=DISABLED) as process:
        output, errors = process.communicate()
    assert process.returncode == 0, errors
    assert output.decode().splitlines() == cli.output(*command.split()).splitlines()
    assert (b"uncompiled: NUMBA_DISABLE_JIT" in errors) == ("mine.py" in command)


def test_a_long_jump_gives_the_same_numbers(new_run):
    code = "import tui_dq; run = tui_dq.Run('casino'); run.go_to(21_000); print(run.start_value(1))"
    run = new_run("casino")
    run.go_to(21_000)
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | DISABLED)
    assert float(output) == run.start_value(1)
