"""Worksheets, with each key checked against the printed exercise."""

import hashlib
import re
from fractions import Fraction

import pytest
from student import Student

from tui_dq.learning.rules import RULES


def exercises_in(text):
    """Each exercise's student, its answer in the key, and what the key says that each mistake gives."""
    questions, key = text.split("# Key to worksheet")
    names = {rule.title: name for name, rule in RULES.items()}
    for question, answer in zip(questions.split("\n## ")[1:], key.split("\n## ")[1:], strict=True):
        heading, *lines = question.splitlines()
        mistakes = [
            (name, Fraction(new)) for name, new in re.findall(r"\| (.+?) +\| +(-?\d[\d.]*) \|", answer)
        ]
        right = Fraction(re.match(r"Answer \d+: (.+)", answer)[1])
        yield Student(names[heading.partition(". ")[2]], lines), right, mistakes


@pytest.mark.parametrize("seed", range(3))
def test_the_key_is_exactly_what_the_exercises_work_out_to(cli, seed):
    text = cli.output("worksheet", "--seed", seed, "--key", "--rules", ",".join(RULES), "--count", 52)
    exercises = list(exercises_in(text))
    assert {student.rule for student, _, _ in exercises if not student.ends} == set(RULES)
    assert sum(student.ends for student, _, _ in exercises) == 13
    for student, right, mistakes in exercises:
        assert student.new() == right
        assert len({right, *(new for _, new in mistakes)}) == len(mistakes) + 1
        for name, new in student.mistakes().items():
            assert any(each == name and abs(listed - new) <= 0.0005001 for each, listed in mistakes)


def test_a_seed_gives_one_sheet_with_or_without_its_key(cli):
    sheets = [cli.output("worksheet", "--seed", seed) for seed in range(5)]
    assert len({sheet.partition("\n")[2] for sheet in sheets}) == 5
    for seed, sheet in enumerate(sheets):
        assert cli.output("worksheet", "--seed", seed, "--key").startswith(sheet)
        assert re.findall(r"## \d\. (.+)", sheet) == ["Q-learning", "Double Q-learning"] * 3
        assert "The episode ends." in sheet
        assert "Answer" not in sheet


def test_a_seed_gives_the_same_numbers_on_every_machine(cli):
    text = cli.output("worksheet", "--seed", 7, "--key", "--learners", ",".join(RULES))
    numbers = [(str(student.old), str(right)) for student, right, _ in exercises_in(text)]
    assert hashlib.sha256(repr(numbers).encode()).hexdigest()[:12] == "10851e93026d"


def test_a_file_that_holds_something_else_is_kept(cli, here):
    assert cli.output("worksheet", "--seed", 1, "-o", "sheet.md") == ""
    assert "--force" in cli("worksheet", "--seed", 2, "-o", "sheet.md").stderr
    assert (here / "sheet.md").read_text("utf-8") == cli.output("worksheet", "--seed", 1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--rules", "dubble"], "Did you mean double?"),
        (["--rules", "mine.py"], "no built-in rule"),
        (["--rules", ""], "no built-in rule"),
        (["--count", 1], "too few for 2 rules"),
        (["--count", 101], "--count"),
        (["--seed", -1], "The seed is -1"),
    ],
)
def test_bad_flags_are_refused(cli, flags, cause):
    result = cli("worksheet", *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
