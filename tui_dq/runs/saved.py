"""A run as a small TOML file: the level itself, the settings, the events and the step."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from tui_dq.learning.learner import RULE_FILE, parse_labels, rule_files_in
from tui_dq.learning.rule import Rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.user_rules.files import load_rule
from tui_dq.runs.events import Change, Event, SetValue
from tui_dq.runs.loading import MAX_RUN_BYTES
from tui_dq.runs.run import Run, check_step
from tui_dq.runs.settings import Settings
from tui_dq.support.errors import InputError
from tui_dq.support.saving import check_not_input, save_text
from tui_dq.support.words import listed, printable, quoted
from tui_dq.world.level.reading import parse_level
from tui_dq.world.level.source import LevelError, parse_toml, read_text
from tui_dq.world.world import World

# A version covers the layout below, and also the random stream and the arithmetic of a step.
# Version 2 adds `rule_digests` and more built-in rules. A run that needs neither is saved as version 1.
VERSION = 2
VERSION_1_RULES = ("q", "double", "inverse", "clipped", "weighted", "maxmin", "ensemble", "averaged")
ALWAYS_SAVED = ("learners", "experience", "seed")  # A default in place of one would be another run.


class _SavedLevel(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    text: str


class _SavedRun(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: Literal["tui-dq run"]
    version: int
    step: int
    settings: Settings
    rule_digests: list[str] = []  # by learner; empty for a built-in rule
    events: list[Event] = []
    level: _SavedLevel


def save_run(run: Run, path: str | Path) -> None:
    check_not_input(
        Path(path), [run.world.level.path, *(file for each in run.learners for file in each.files)]
    )
    save_text(Path(path), run_as_text(run))


def run_as_text(run: Run) -> str:
    import tomlkit

    def pairs(fields: dict[str, Any]) -> list[str]:
        # Line by line, since the time to build a whole tomlkit array grows with the square of its length.
        return [
            f"{key} = {tomlkit.item(value).as_string()}" for key, value in fields.items() if value is not None
        ]

    level, digests = run.world.level, [learner.rule_digest for learner in run.learners]
    is_version_1 = all(each.is_built_in and each.rule.name in VERSION_1_RULES for each in run.learners)
    events = [f"    {{ {', '.join(pairs(msgspec.to_builtins(event)))} }}," for event in run.events]
    text = re.sub(r"\r\n?", "\n", level.text.removeprefix("\ufeff"))
    # TOML drops a newline after the opening quotes, and versions of tomlkit differ on making up for it.
    quoted_text = tomlkit.string(f"x{text}", multiline=True).as_string().replace("x", "\n", 1)
    lines = [
        "# Open this with: tui-dq play FILE",
        *pairs({"format": "tui-dq run", "version": 1 if is_version_1 else VERSION, "step": run.step}),
        *pairs({"rule_digests": digests} if any(digests) else {}),
        *(["events = [", *events, "]"] if events else []),
        "\n[settings]",
        *pairs(msgspec.structs.asdict(run.settings) | {"rules": None}),
        "\n[level]",  # It comes last, so a file that is cut short anywhere is refused.
        *pairs({"file": level.file_name}),
        f"text = {quoted_text}",
    ]
    return "\n".join(lines) + "\n"


def read_run(path: str | Path, rules: Sequence[str | Rule] = ()) -> tuple[Run, int]:
    """The run at step 0, and the step that it was saved at.

    A saved run never runs a file by itself. `rules` gives those that it needs: paths in the order of its
    learners, and any rules made in this program. A rule that has changed since the run was saved gives a
    warning.
    """
    run, step = open_saved_run(path, rules)
    if run.changed_rules:
        warnings.warn(run.changed_rules, stacklevel=2)
    return run, step


def open_saved_run(path: str | Path, rules: Sequence[str | Rule] = ()) -> tuple[Run, int]:
    """As `read_run`, but it is for the caller to show `run.changed_rules`."""
    path = Path(path)
    name = printable(str(path))
    try:
        document = parse_toml(read_text(path, MAX_RUN_BYTES), str(path))
    except LevelError as error:
        if error.line is None:
            raise
        raise InputError(f"{name}:{error.line}: This saved run is damaged or cut short.") from None
    _check_version(document, name)
    with _as_damage(name):
        saved = msgspec.convert(document, _SavedRun)
        if missing := [key for key in ALWAYS_SAVED if key not in document["settings"]]:
            raise InputError(f"Its settings lack {listed(missing, 'and')}.")
        if "rules" in document["settings"]:
            raise InputError("Its settings cannot hold rules.")
        check_step(saved.step)
        world = World(parse_level(saved.level.text, saved.level.file))
        needed = rule_files_in(saved.settings.learners)
    given = [str(each) for each in rules if not isinstance(each, Rule)]
    if len(given) != len(needed) or not all(map(RULE_FILE.fullmatch, given)):
        wanted = f"the rule in {printable(listed(needed, 'and'))}" if needed else "no rule file"
        fix = (
            "A saved run never runs a file by itself: name each with --rule FILE."
            if needed
            else "Leave out --rule."
        )
        raise InputError(f"{name} needs {wanted}. {fix}")
    settings, events = _with_files(saved, dict(zip(needed, given, strict=True)))
    settings = replace(settings, rules=tuple(each for each in rules if isinstance(each, Rule)))
    # In version 1, a learner called sarsa was the user's own.
    known = {
        *(VERSION_1_RULES if saved.version == 1 else RULES),
        *(rule.name.lower() for rule in settings.rules),
    }
    names = (label.name for label in parse_labels(settings.learners))
    if unknown := [each for each in names if each.isidentifier() and each.lower() not in known]:
        raise InputError(
            f"{name} needs the rule {quoted(unknown[0])}, which is not built in. Give it to read_run."
        )
    for file in given:
        load_rule(file)  # A fault in it is no damage to the run.
    with _as_damage(name):
        run = Run(world, settings, None, events)
    digests = zip(run.learners, saved.rule_digests, strict=False)
    if changed := dict.fromkeys(each.name for each, digest in digests if each.rule_digest != digest):
        run.changed_rules = (
            f"{printable(listed(changed, 'and'))} {'has' if len(changed) == 1 else 'have'} changed since "
            f"{printable(path.name)} was saved, so this may be another run."
        )
    return run, saved.step


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    """Report any invalid input in the block as damage to the saved run."""
    try:
        yield
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"{name}: This saved run is damaged. {printable(str(error))}") from None


def _with_files(saved: _SavedRun, files: dict[str, str]) -> tuple[Settings, list[Event]]:
    """Put the files that the user named in the place of those that the run names."""
    labels = {}
    for label in parse_labels(saved.settings.learners):
        labels[label.text] = label.text.replace(label.name, files.get(label.name, label.name), 1)
    learners = ",".join(labels.values()) if files else saved.settings.learners
    if not set(rule_files_in(learners)) <= set(files.values()):
        raise InputError("The saved run's learners name a file that was not given.")
    events = [
        replace(event, learner=labels[event.learner])
        if isinstance(event, SetValue | Change) and event.learner in labels
        else event
        for event in saved.events
    ]
    return replace(saved.settings, learners=learners), events


def _check_version(document: dict[str, Any], name: str) -> None:
    version = document.get("version")
    if document.get("format") != "tui-dq run" or not isinstance(version, int) or version < 1:
        raise InputError(f"{name}: This is no saved run, or its first lines are damaged.")
    if version > VERSION:
        raise InputError(
            f"{name}: This run was saved in format {version}, newer than {VERSION}. Upgrade tui-dq."
        )
