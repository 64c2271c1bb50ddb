"""Rule files as a user would write them: the template, with changes."""

from click.testing import CliRunner

from tui_dq.cli.main import main

TEMPLATE = CliRunner().invoke(main, ["rule-template"], catch_exceptions=False).stdout
VALUE_LINE = 12
# On noisy-3x3 with seed 0, this goes out of range after some steps.
FAILS_LATER = "other[best + 4 * (other[best] < -15)]"
UNCOMPILABLE = "float(str(other[best]).strip())"


def looking_up(value, below=""):
    """The template with another lookup, and more code after it."""
    return TEMPLATE.replace("value = other[best]", f"value = {value}") + below


def write(folder, text, name="mine.py"):
    (folder / name).write_text(text, encoding="utf-8")
    return name


def with_transition(*lines, tables=1):
    """A rule that takes the transition as `t`. The lines set `selected` and `value`."""
    body = "".join(f"    {line}\n" for line in lines)
    return f"""import numpy as np
from tui_dq import Lookup, Tables, Transition, rule

@rule(tables={tables})
def own(tables: Tables, coin: int, t: Transition):
    mine, other = tables[coin], tables[{tables - 1} - coin]
{body}    return Lookup(mine, mine, selected, other, value)
"""
