import csv
import io
import os
import sys
from xml.etree import ElementTree

import pytest

import tui_dq
from tui_dq import __version__

QUICK = ("--runs", 5, "--steps", 20, "--points", 4)


def named(name):
    return f"name = '{name}'\nmap = 'S.G'"


def test_json_records_what_made_it(compare):
    report = compare("noisy-3x3", "--runs 3 --steps 10 --seed 5 --epsilon 0.2")
    assert (report["version"], report["level"], report["seed"]) == (__version__, "noisy-3x3", 5)
    assert (report["runs"], report["axis"]) == (3, "step")
    assert report["settings"] == {
        "learners": "q,double",
        "experience": "own",
        "gamma": 0.95,
        "alpha": "1/n^0.8",
        "epsilon": "0.2",
        "initial": 0,
    }
    assert "map = " in report["level_text"]


@pytest.mark.parametrize(
    ("flags", "x"),
    [
        ("--steps 10000 --points 2", [5000, 10000]),
        ("--steps 10 --points 3", [3, 6, 10]),
        ("--episodes 4", [1, 2, 3, 4]),
        ("--steps 600", list(range(2, 601, 2))),
    ],
)
def test_points_are_evenly_spaced_up_to_the_horizon(compare, flags, x):
    report = compare("casino", f"--runs 2 {flags}")
    assert report["x"] == x
    assert {len(part) for curve in report["learners"]["q"].values() for part in curve.values()} == {len(x)}


def test_a_level_names_its_own_horizon_and_flags_override_it(compare, level_file):
    plain, own = level_file("map = 'SG'"), level_file("map = 'SG'\n[compare]\nepisodes = 7")
    reports = [
        compare(level, f"--runs 1 --points 1 {flags}")
        for level, flags in ((plain, ""), (own, ""), (own, "--steps 3"))
    ]
    assert [(each["axis"], each["x"]) for each in reports] == [
        ("step", [10_000]),
        ("episode", [7]),
        ("step", [3]),
    ]


def test_wrong_first_action_is_null_where_no_episode_began(compare):
    curve = compare("five-by-five", "--runs 4 --steps 30 --points 3")["learners"]["q"]["wrong_first_action"]
    assert [mean is None for mean in curve["mean"]] == [False, True, True]


def test_errors_of_a_learner_that_never_learns_are_those_of_its_first_values(compare, level_file):
    level = level_file(
        "map = 'S.G#.'\n[world]\nmoves = ['right']"
    )  # Q* is 0.5 and 1 where it can be reached.
    report = compare(level, "--runs 2 --steps 4 --points 1 --gamma 0.5 --alpha 0 --initial 2")
    assert report["learners"]["q"]["bias"]["mean"] == [1.25]
    assert report["learners"]["q"]["error"]["mean"] == pytest.approx([((1.5**2 + 1) / 2) ** 0.5])
    assert report["final"]["q"]["bias_by_cell"] == [[1.5, 1, None, None, None]]
    assert report["final"]["q"]["policy_worth"]["mean"] == 0.5


@pytest.mark.parametrize(("name", "cell"), [("=cmd", "'=cmd"), ('迷路, "é"', '迷路, "é"')])
def test_csv_has_a_row_for_each_number_and_names_stay_text(cli, level_file, tmp_path, name, cell):
    level, path = level_file(named(name)), tmp_path / "é.csv"
    (report,) = cli.json_lines("compare", level, *QUICK, "--csv", path)
    text = path.read_text(encoding="utf-8")
    assert text == cli.output("compare", level, *QUICK, "--csv", "-")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 2 * 7 * 4
    for row in rows:
        mean = report["learners"][row["learner"]][row["curve"]]["mean"][report["x"].index(int(row["x"]))]
        assert (float(row["mean"]) if row["mean"] else None) == mean
        assert (row["level"], row["seed"], row["version"]) == (cell, "0", __version__)


def test_a_name_stays_text_in_a_figure(cli, level_file, tmp_path):
    name, path = r"$\oops$ <b>&", tmp_path / "figure.svg"
    cli.output("compare", level_file(named(name)), *QUICK, "--figure", path, "--spread")
    text = " ".join(ElementTree.parse(path).getroot().itertext())
    assert f"{name}: After 20 steps" in text
    assert "middle 80% of runs" in text


@pytest.mark.parametrize(
    ("name", "magic", "flags"), [("a.PNG", b"\x89PNG", []), ("a.pdf", b"%PDF", ["--sweep=alpha=0.1,0.5"])]
)
def test_a_figure_has_the_format_of_its_name(cli, tmp_path, name, magic, flags):
    cli.output("compare", "casino", *QUICK, "--learners=q", "--figure", tmp_path / name, *flags)
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_figure_without_matplotlib_says_how_to_get_it(refusal, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "-m pip install matplotlib" in refusal("casino", "--figure", tmp_path / "a.svg")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--figure -", "must end in .svg, .png or .pdf"),
        ("--figure a.gif", "must end in .svg, .png or .pdf"),
        ("--figure nowhere/a.svg", "no folder 'nowhere'"),
        ("--csv nowhere/a.csv", "no folder 'nowhere'"),
        ("--csv .", "is a directory"),
        ("--csv - --json", "both go to standard output"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused(refusal, monkeypatch, tmp_path, flags, words):
    monkeypatch.chdir(tmp_path)
    assert words in refusal("casino", flags)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_in_is_refused(refusal, monkeypatch, tmp_path):
    # A folder's mode does not stop root.
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path)
    assert "cannot be written in" in refusal("casino", "--csv", tmp_path / "a.csv")


def test_a_figures_long_title_wraps_into_even_lines():
    for letters in range(1, 60, 8):
        world = tui_dq.loads(f"name = '{'a' * letters}'\nmap = 'S.G'")
        figure = tui_dq.compare(world, runs=6, steps=20).figure()
        lengths = [len(line) for line in figure.get_suptitle().splitlines()]
        assert max(lengths) <= 105 and min(lengths) > max(lengths) / 2
