"""Marking a class's rule files."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.programs import ENVIRONMENT, TUI_DQ
from benchmarks.table import Row
from benchmarks.terminal import now

LOOKUP = "value = other[best]"


def hand_ins(right: str) -> list[str]:
    """130 right files, 60 wrong ones, and 10 that loop: while loading, in the rule, or inside C code."""
    wrong = [right.replace(LOOKUP, f"value = {value}") for value in ("other.max()", "mine.max()", "other[9]")]
    endless = ["while True: pass", right.replace(LOOKUP, "while True: pass"), "sum(range(10**15))"]
    return [each for turn in range(10) for each in (*[right] * 13, *wrong * 2, endless[turn % 3])]


def class_of_200(folder: Path) -> Iterator[Row]:
    right = subprocess.check_output([TUI_DQ, "rule-template"], encoding="utf-8")
    texts = hand_ins(right)
    files = [folder / f"student{number}.py" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, "utf-8")
    began = now()
    lines = subprocess.check_output([TUI_DQ, "check-rule", "--json", *files], env=ENVIRONMENT).splitlines()
    seconds = (now() - began) / 1000
    if [json.loads(line)["matches"] for line in lines] != [text == right for text in texts]:
        raise RuntimeError("Some files were marked wrongly.")
    yield Row("`check-rule`, 200 files, 10 of them endless", seconds, "s", at_most=60)


MEASURES = [class_of_200]
