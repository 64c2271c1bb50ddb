"""The syntax of a list of learners, as in `--learners q,double:alpha=0.2,mine.py`. It runs no file."""

import re
from dataclasses import dataclass

from tui_dq.errors import InputError
from tui_dq.wording import CONTROL

MAX_LEARNERS = 64
RULE_FILE = re.compile(r"[^,]+?\.py(?=\s*(?:[:,]|$))", re.IGNORECASE)


@dataclass(frozen=True)
class LearnerLabel:
    text: str  # as typed
    name: str  # of the rule, or of its file
    options: tuple[tuple[str, str], ...] = ()

    @property
    def is_file(self) -> bool:
        return bool(RULE_FILE.match(self.name))


def parse_labels(text: str) -> list[LearnerLabel]:
    """A comma before `name=` continues the options of the learner before it."""
    texts = [each.strip() for each in re.split(r",(?!\s*[\w-]+\s*=)", text)]
    if not all(texts):
        raise InputError(f"The list of learners, {text!r}, has a gap. Write it like q,double:alpha=0.2.")
    if CONTROL.search(text):
        raise InputError(f"The list of learners, {text!r}, holds a control character. Remove it.")
    if len(texts) > MAX_LEARNERS:
        raise InputError(f"There are {len(texts)} learners, and the limit is {MAX_LEARNERS}.")
    for each in texts:
        if texts.count(each) > 1:
            raise learner_error(each, "it is listed twice, and both would do the same. Give one an option.")
    return [_parse_label(each) for each in texts]


def rule_files_in(text: str) -> list[str]:
    """The files that a list of learners would run."""
    return list(dict.fromkeys(label.name for label in parse_labels(text) if label.is_file))


def learner_error(label: str, problem: object) -> InputError:
    return InputError(f"Learner {label!r}: {problem}")


def _parse_label(text: str) -> LearnerLabel:
    path = RULE_FILE.match(text)  # It may hold a colon, after a drive's letter.
    name, *pieces = (piece.strip() for piece in re.split(r"[:,]", text[path.end() if path else 0 :]))
    options: dict[str, str] = {}
    for piece in pieces:
        option, equals, value = (part.strip() for part in piece.partition("="))
        if not equals:
            raise learner_error(
                text, f"{piece!r} is not an option. Write name=value, as in double:alpha=0.2."
            )
        if option.lower() in options:
            raise learner_error(text, f"{option} is set twice.")
        options[option.lower()] = value
    return LearnerLabel(text, path[0] if path else name, tuple(options.items()))
