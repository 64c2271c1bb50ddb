"""Each run's results, picked charts, and what a chart leaves out."""

import csv
import io
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from rule_files import TEMPLATE, write

import tui_dq
from tui_dq import Settings

QUICK = ("--runs", 6, "--episodes", 20)


def test_each_runs_row_has_its_seed_and_the_rows_average_to_the_json(cli, tmp_path):
    path = tmp_path / "runs.csv"
    (report,) = cli.json_lines("compare", "casino", *QUICK, "--seed=5", "--runs-csv", path)
    rows = list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))))
    assert [(row["learner"], int(row["seed"])) for row in rows] == [
        (label, seed) for label in ("q", "double") for seed in range(5, 11)
    ]
    for measure in ("start_error", "table_error", "policy_worth"):
        mean = np.mean([float(row[measure]) for row in rows[6:]])
        assert mean == pytest.approx(report["final"]["double"][measure]["mean"])
    paid = np.mean([float(row["earned"]) for row in rows[6:]])
    assert paid == pytest.approx(np.mean(report["learners"]["double"]["return_per_episode"]["mean"]))
    alone = tui_dq.compare("casino", Settings(learners="double", seed=10), runs=1, episodes=20).records()[0]
    assert {name: str(value) for name, value in alone.items()}.items() <= rows[-1].items()


def test_a_sweeps_runs_record_their_value_and_names_stay_text(cli, level_file):
    level = level_file("name = '=cmd'\nmap = 'S.G'")
    text = cli.output("compare", level, *QUICK, "--sweep=alpha=0.5,1/n", "--runs-csv=-")
    rows = [(row["value"], row["alpha"], row["level"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("0.5", "0.5", "'=cmd")] * 12 + [("1/n", "1/n", "'=cmd")] * 12


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--runs-csv a.csv --csv a.csv", "the same file"),
        ("--runs-csv mine.toml", "mine.toml"),
        ("--runs-csv - --csv -", "both go to standard output"),
        ("--chart wrong_first --csv a.csv", "Did you mean wrong_first_action?"),
    ],
)
def test_a_refusal_writes_nothing(refusal, here, flags, words):
    (here / "mine.toml").write_text("map = 'SG'")
    assert words in refusal("mine.toml", flags)
    assert (here / "mine.toml").read_text() == "map = 'SG'" and not (here / "a.csv").exists()


def test_figure_6_5_is_one_command(cli, tmp_path):
    title, path = r"$5 <b>& $\oops$", tmp_path / "figure.svg"
    printed = cli.output(
        "compare", "casino", *QUICK, "--chart=wrong_first_action", "--title", title, "--figure", path
    )
    for text in (printed, " ".join(ElementTree.parse(path).getroot().itertext())):
        assert title in text and "best at this ε: 5%" in text and "Steps per episode" not in text


@pytest.mark.parametrize(
    ("level", "settings", "line"),
    [
        ("casino", Settings(epsilon=0.3), [15]),
        ("cliff", Settings(), [7.5]),
        ("casino", Settings(epsilon="1/n"), []),
        ("casino", Settings(learners="q,double:epsilon=0.2"), []),
    ],
)
def test_the_least_share_of_wrong_first_actions_is_drawn_where_there_is_one(level, settings, line):
    comparison = tui_dq.compare(level, settings, runs=2, steps=5)
    (axes,) = comparison.figure(chart=["wrong_first_action"]).axes
    assert [each.get_ydata()[0] for each in axes.lines if each.get_linestyle() == ":"] == pytest.approx(line)


def test_a_level_names_its_first_chart(cli, level_file):
    text = "map = 'S.G'\n[compare]\nchart = '{}'"
    assert re.search(r"\n\nSigned bias:", cli.output("compare", level_file(text.format("bias")), *QUICK))
    with pytest.raises(tui_dq.InputError, match="bias"):
        tui_dq.loads(text.format("bais"))


def test_every_run_is_drawn_or_counted_off_the_scale(cli):
    comparison = tui_dq.compare("four-by-three", Settings(learners="q"))
    values = [record["policy_worth"] for record in comparison.records()]
    worst = min(filter(math.isfinite, values))
    (axes,) = comparison.figure(chart="policy_worth").axes
    caption = axes.texts[0].get_text()
    assert f"down to {worst:.2f}" in caption and f"{values.count(-math.inf)} runs at -∞" in caption
    assert len(axes.lines[-1].get_xdata()) + sum(map(int, re.findall(r"(\d+) run", caption))) == 1000
    assert caption in cli.output("compare", "four-by-three", "--learners=q", "--chart=policy_worth")


def test_ten_learners_differ_without_colour(cli):
    learners = ",".join(f"q:initial={number}" for number in range(10))
    figure = tui_dq.compare("casino", Settings(learners=learners), runs=2, episodes=30).figure(chart="bias")
    assert len({line.get_marker() for line in figure.legends[0].get_lines()[:10]}) == 10
    printed = cli.output("compare", "casino", *QUICK, "--learners", learners, "--chart=start_value")
    endings = re.findall(r"[│┤].*[ ┌└]q:initial=(\d)", printed)
    assert sorted(map(int, endings)) == list(range(10))


def test_results_have_a_short_repr_and_html_is_escaped():
    world = tui_dq.loads("name = '<b>'\nmap = 'S.G'")
    run, comparison = tui_dq.Run(world), tui_dq.compare(world, runs=2, steps=9)
    shown = {
        "'<b>': 2 states": world,
        "start value 0.95": tui_dq.solve(world),
        "q at step 1": run.step_once()[0],
        "seed 0, step 1": run,
        "Settings(seed=3)": Settings(seed=3),
        "After 9 steps": comparison,
        "double: 2 runs": comparison["double"],
    }
    for words, each in shown.items():
        assert words in repr(each) and len(repr(each)) < 200
    assert "&lt;b&gt;" in comparison._repr_html_() and "<b>" not in comparison._repr_html_()


def test_a_legend_tells_apart_only_the_learners_with_the_same_title(here, interpreted):
    write(here, TEMPLATE.replace("@rule(", '@rule(title="Q-learning", ', 1))
    comparison = tui_dq.compare("casino", Settings(learners="q,mine.py,double"), runs=2, episodes=2, jobs=1)
    names = [text.get_text() for text in comparison.figure(chart="start_value").legends[0].texts]
    assert names[:3] == ["q", comparison.plan.learners[1].label, "Double Q-learning"]


def test_a_rule_keeps_its_colour_in_figures():
    def colours(learners):
        legend = tui_dq.compare("casino", Settings(learners=learners), runs=2, episodes=2).figure().legends[0]
        return {
            text.get_text(): line.get_color()
            for text, line in zip(legend.texts, legend.get_lines(), strict=True)
        }

    assert colours("q,double") == colours("double,q")
    assert colours("double,double:alpha=0.5")["double:alpha=0.5"] not in colours("q,double").values()
