"""A recovery copy of a run: a saved run, whose first line is a comment that says where it came from."""

import hashlib
import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from tui_dq.errors import InputError
from tui_dq.learning.labels import rule_files_in
from tui_dq.level.schema import Level
from tui_dq.recovery import Orphan, orphans
from tui_dq.runs.run import Run
from tui_dq.runs.saved import open_saved_run, run_as_text
from tui_dq.saving import is_same_file
from tui_dq.wording import printable

KIND = "runs"


class Header(msgspec.Struct, frozen=True):
    """Paths are absolute, as the app may next be started in another folder."""

    name: str
    step: int
    events: int
    level_hash: str
    level_file: str | None
    run_file: str | None
    rule_files: list[str]

    @classmethod
    def of(cls, run: Run, step: int, run_file: Path | None) -> "Header":
        level = run.world.level
        return cls(
            f"{level.name}, seed {run.settings.seed}",
            step,
            len(run.events),
            level_hash(level),
            os.path.realpath(level.path) if level.path else None,
            os.path.realpath(run_file) if run_file else None,
            [os.path.realpath(file) for file in rule_files_in(run.settings.learners)],
        )

    def belongs_to(self, level: Level, run_file: Path | None, takes_any: bool) -> bool:
        """A copy with no file to open, such as a draft's, goes by its level's text, unless `takes_any`."""
        own = [file for file in (self.level_file, self.run_file) if file and os.path.exists(file)]  # noqa: PTH110
        if not own:
            return takes_any or self.level_hash == level_hash(level)
        return any(is_same_file(path, file) for path in (level.path, run_file) if path for file in own)


def level_hash(level: Level) -> str:
    return hashlib.sha256(level.text.encode(errors="replace")).hexdigest()


def copy_text(run: Run, step: int, run_file: Path | None) -> str:
    header = json.dumps(msgspec.structs.asdict(Header.of(run, step, run_file)))
    return f"# {header}\n{run_as_text(run)}"


def copies_left() -> dict[Orphan, Header]:
    """Newest first."""
    copies = {}
    for orphan in orphans(KIND):
        with suppress(ValueError, msgspec.ValidationError):
            copies[orphan] = msgspec.convert(json.loads(orphan.text.partition("\n")[0][1:]), Header)
    return copies


def read_copy(orphan: Orphan, header: Header, named: Collection[str]) -> Run:
    """The run at step 0. It runs only rule files that are among those `named` by the user."""
    files = []
    for needed in header.rule_files:
        if (file := next((each for each in named if is_same_file(Path(each), needed)), None)) is None:
            raise InputError(
                f"This work needs the rule in {printable(needed)}, and recovering never runs a file by "
                "itself. Open the level again with that file in --learners. The work is kept."
            )
        files.append(file)
    return open_saved_run(orphan.file, files)[0]
