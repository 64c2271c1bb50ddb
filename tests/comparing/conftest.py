import pytest


@pytest.fixture(scope="session")
def compare(cli):
    """What `compare --json` prints, given a level and a string of flags."""

    def report(level, flags=""):
        (printed,) = cli.json_lines("compare", level, *flags.split())
        return printed

    return report


@pytest.fixture(scope="session")
def refusal(cli):
    """The message with which `compare` refuses."""

    def message(level, flags="", *more):
        result = cli("compare", level, *flags.split(), *more)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    return message
