"""Runs the sections, and prints each as a Markdown table."""

import importlib
import os
import pkgutil
import platform
import re
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks import sections
from benchmarks.table import HEADER

SECTIONS = [module.name for module in pkgutil.iter_modules(sections.__path__)]


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    versions = ", ".join(f"{name} {version(name)}" for name in ("Textual", "NumPy", "Numba", "SciPy"))
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"load {os.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, {versions}."
    )


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SECTIONS))
@click.option("-k", "word", default="", metavar="WORD", help="Only the measures with WORD in their names.")
def main(names: tuple[str, ...], word: str) -> None:
    """Measure the named sections, or all of them."""
    click.echo(machine())
    with TemporaryDirectory() as folder:
        for name in names or SECTIONS:
            section = importlib.import_module(f"{sections.__name__}.{name}")
            if measures := [measure for measure in section.MEASURES if word in measure.__name__]:
                click.echo(f"\n### {name}\n\n{HEADER}")
            for measure in measures:
                for row in measure(Path(folder)):
                    click.echo(row)


main(prog_name="python -m benchmarks")
