"""Sets up .venv and runs the tests: `python3 check.py [PYTEST ARGUMENTS]`. Needs only Python 3.11."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = VENV / "installed-from"


def run_module(*arguments: str) -> None:
    if status := subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT):
        sys.exit(status)


def install() -> None:
    """The install is editable, so only a move or a change to pyproject.toml calls for another."""
    source = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and INSTALLED.exists() and INSTALLED.read_bytes() == source:
        return
    print(f"Installing into {VENV}", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run_module("pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]")
    INSTALLED.write_bytes(source)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tui-dq needs Python 3.11 or later.")
    install()
    # Without cached bytecode, each process that a test starts would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each core already has a worker.
    # -rfEs lists the skipped tests with their reasons, such as there being no browser.
    run_module("pytest", "--numprocesses=auto", "--dist=worksteal", "-rfEs", *sys.argv[1:])
