"""Rule files as a user would write them: the template, with changes."""

from pathlib import Path

import tui_dq.learning

TEMPLATE = (Path(tui_dq.learning.__file__).parent / "user_rules" / "template.py").read_text("utf-8")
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
