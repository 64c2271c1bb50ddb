"""Standard streams that are closed, or whose reader has left."""

import os
from functools import partial
from pathlib import Path

import pytest


def without(descriptor, cli, command):
    process = cli.process(*command.split(), preexec_fn=partial(os.close, descriptor))
    output, errors = process.communicate()
    return process.returncode, output.decode(), errors.decode()


@pytest.mark.posix
@pytest.mark.parametrize("command", ["--version", "levels", "rule-template", "trace casino --json"])
def test_a_closed_standard_output_is_an_output_that_cannot_be_written(cli, command):
    assert without(1, cli, command) == (1, "", "Error: Standard output is closed.\n")


@pytest.mark.posix
def test_a_command_that_prints_nothing_needs_no_standard_output(cli, here):
    assert without(1, cli, "rule-template -o mine.py") == (0, "", "")
    assert Path("mine.py").read_text("utf-8") == cli.output("rule-template")


@pytest.mark.posix
def test_a_closed_standard_error_changes_no_result(cli):
    command = "compare casino --runs 2 --steps 20 --json"
    assert without(2, cli, command) == (0, cli.output(*command.split()), "")
    assert without(2, cli, "solve nowhere") == (2, "", "")


@pytest.mark.posix
def test_a_closed_standard_input_is_named(cli):
    code, _, errors = without(0, cli, "import frozenlake")
    assert code == 2 and "Standard input is closed" in errors


def test_trace_streams_and_ends_quietly_when_its_reader_leaves(cli):
    with cli.process("trace", "noisy-3x3", "--steps", 10**12, "--json") as process:
        first = process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0 and first.startswith(b'{"step": 1,')


@pytest.mark.parametrize("command", ["trace casino", "solve casino --json", "levels", "--help"])
def test_a_short_output_ends_quietly_with_no_reader(cli, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = cli.process(*command.split(), stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 0)
