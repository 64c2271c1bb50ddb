"""Keeps the apps from compiling in the background what no test waits for, at seconds a kernel."""

import pytest

from tui_dq.controller.compiler import Compiler


@pytest.fixture(autouse=True)
def little_compiling(request, monkeypatch):
    """Only q and double are made fast, and in this process, where later tests find them."""
    if request.node.get_closest_marker("compiles_aside"):
        return
    compile_run = Compiler.compile

    def compile_usual(compiler, run):
        if all(learner.is_built_in and learner.rule.name in ("q", "double") for learner in run.learners):
            compile_run(compiler, run)

    monkeypatch.setattr(Compiler, "compile", compile_usual)
    monkeypatch.setattr("tui_dq.runs.compiling.fill_cache", lambda kernels: None)
