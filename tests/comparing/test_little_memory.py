"""The command under `ulimit -v`, where each thread's stack and heap count as well."""

import json
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
GB = 2**30


def within(cli, memory, *arguments, stack=None):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        if stack:
            resource.setrlimit(resource.RLIMIT_STACK, (stack, stack))

    process = cli.process(*arguments, preexec_fn=limit, text=True)
    return *process.communicate(), process.returncode


def test_tuning_fits_in_a_gigabyte(cli):
    flags = ["--tune", "--jobs", 1, "--runs", 300, "--steps", 50, "--json"]
    output, errors, status = within(cli, GB, "compare", "casino", *flags)
    assert (errors, status) == ("", 0)
    assert json.loads(output)["tuned"]


@pytest.mark.parametrize("command", [("compare", "casino"), ("check-rule", "mine.py")])
def test_no_room_for_a_thread_is_explained(cli, command, here):
    (here / "mine.py").write_text(cli("rule-template").stdout)
    _, errors, status = within(cli, GB, *command, stack=GB)
    assert status == 2 and "not enough memory" in errors and "Traceback" not in errors


def open_map(level_file):
    rows = "\n".join(["S" + "." * 511, *["." * 512] * 510, "." * 511 + "G"])
    return level_file(f"map = '''\n{rows}\n'''")


def test_the_largest_open_map_is_compared_in_a_gigabyte(cli, level_file):
    flags = ["--jobs", 1, "--runs", 1, "--steps", 10, "--learners", "double", "--json"]
    _, errors, status = within(cli, GB, "compare", open_map(level_file), *flags)
    assert (errors, status) == ("", 0)


def test_a_map_too_large_to_factor_is_refused_in_one_line(cli, level_file):
    output, errors, status = within(cli, 600 * 2**20, "compare", open_map(level_file), "--jobs", 1)
    assert (output, len(errors.splitlines()), status) == ("", 1, 2)
    assert "not enough memory" in errors
