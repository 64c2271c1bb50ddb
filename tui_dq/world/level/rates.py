"""The rates α and ε as users write them: a constant, or a power of 1/n."""

import re
from typing import NamedTuple

from tui_dq.support.errors import InputError

MAX_POWER = 5
DECAY = re.compile(r"1\s*/\s*n(?:\s*(?:\^|\*\*)\s*(\d+(?:\.\d*)?|\.\d+))?", re.IGNORECASE)
WITHOUT_CARET = re.compile(r"1/n(\d*\.?\d+)", re.IGNORECASE)


class Rate(NamedTuple):
    """The rate `first / n^power`, which is constant at power 0."""

    first: float
    power: float = 0.0

    def __str__(self) -> str:
        if self.power == 0:
            return f"{self.first:.15g}"
        return "1/n" if self.power == 1 else f"1/n^{self.power:.15g}"


def parse_rate(name: str, value: float | str) -> Rate:
    """Read the setting `name`, which a file may give as a number and a command gives as text."""
    if decay := DECAY.fullmatch(str(value).strip()):
        power = float(decay[1] or 1)
        if power > MAX_POWER:
            raise InputError(f"{name} is {value}, but the power of n can be at most {MAX_POWER}.")
        return Rate(1.0, power)
    if power_alone := WITHOUT_CARET.fullmatch(str(value).strip()):
        raise InputError(
            f"{name} is {value!r}, with no caret (^) before the power. cmd.exe drops a caret "
            f'that is outside double quotes, so write "1/n^{power_alone[1]}" with the quotes.'
        )
    try:
        if 0 <= float(value) <= 1:
            return Rate(float(value))
    except ValueError:
        pass
    raise InputError(f"{name} is {value!r}. Write a number from 0 to 1, 1/n, or a power such as 1/n^0.8.")
