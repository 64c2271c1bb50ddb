"""Opens apps as the commands do, and spares them work that no test waits for."""

import math
from unittest.mock import patch

import pytest
from textual.css import stylesheet

from tui_dq.playground.compiler import Compiler


@pytest.fixture(autouse=True, scope="session")
def css_parsed_once():
    """Textual would parse the same CSS again for each of several hundred apps."""
    parse, parsed = stylesheet.parse, {}

    def parse_once(*arguments, variable_tokens, **options):
        key = (*arguments, *options.items(), *map(tuple, variable_tokens.values()))
        if key not in parsed:
            parsed[key] = list(parse(*arguments, variable_tokens=variable_tokens, **options))
        return parsed[key]

    with patch.object(stylesheet, "parse", parse_once):
        yield


@pytest.fixture(autouse=True)
def little_compiling(request, monkeypatch):
    """Only q and double are made fast, and in this process, where later tests find them."""
    # The argmax cache changes no result, and needs kernels of its own.
    monkeypatch.setattr("tui_dq.learning.argmax_cache.LONG_ROW", math.inf)
    if request.node.get_closest_marker("compiles_aside"):
        return
    compile_run = Compiler.compile

    def compile_usual(compiler, run):
        if all(learner.is_built_in and learner.rule.name in ("q", "double") for learner in run.learners):
            compile_run(compiler, run)

    monkeypatch.setattr(Compiler, "compile", compile_usual)
    monkeypatch.setattr("tui_dq.runs.compiling.MOST_PROCESSES", 0)


@pytest.fixture
def app_of(cli):
    """The app that a command would open in a terminal, not yet started."""

    def app(*arguments):
        with (
            patch("os.isatty", return_value=True),
            patch("textual.app.App.run", autospec=True) as run,
            patch("sys.setswitchinterval"),  # The command sets these two for the whole process.
            patch("threading.excepthook"),
        ):
            cli.output(*arguments)
        return run.call_args.args[0]

    return app
