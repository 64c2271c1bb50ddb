import csv
import io
import re

import pytest

import tui_dq

LEVEL = """
map = "S.BG"
[world]
slip = {slip}
step_reward = {{ low = {low}, high = {high} }}
bump_reward = {{ values = [{low}, {high}] }}
[tiles.B]
actions = [{{ name = "bet", count = {count}, reward = {{ mean = 1, sd = {sd} }}, to = "end" }},
           {{ name = "leave", to = "end" }}]
"""
USUAL = {"slip": 0.1, "low": -2, "high": 0, "count": 3, "sd": 1}


@pytest.mark.parametrize(
    ("sweep", "edits", "flags"),
    [
        ("alpha=0.5", {}, "--alpha 0.5"),
        ("epsilon=0.5", {}, "--epsilon 0.5"),
        ("alpha=1/n^0.8", {}, "--alpha 1/n^0.8"),
        ("epsilon=1/n", {}, "--epsilon 1/n"),
        ("initial=-2", {}, "--initial -2"),
        ("gamma=0.5", {}, "--gamma 0.5"),
        ("slip=0.5", {"slip": 0.5}, ""),
        ("noise=2", {"low": -3, "high": 1, "sd": 2}, ""),
        ("actions=7", {"count": 7}, ""),
        ("actions:B=7", {"count": 7}, ""),
    ],
)
def test_a_swept_value_gives_the_comparison_with_that_value_set(compare, level_file, sweep, edits, flags):
    swept = compare(level_file(LEVEL.format(**USUAL)), f"--runs 10 --steps 100 --sweep {sweep}")
    direct = compare(level_file(LEVEL.format(**USUAL | edits)), f"--runs 10 --steps 100 {flags}")
    assert len(swept["rows"]) == 8
    winners = {measure: each["winner"] for measure, each in direct["differences"]["double"].items()}
    assert swept["outcomes"][0]["winners"] == {"double": winners}
    for row in swept["rows"]:
        assert row["mean"] == pytest.approx(direct["final"][row["learner"]][row["measure"]]["mean"])
        if row["learner"] == "double":
            assert row["difference"] == pytest.approx(direct["differences"]["double"][row["measure"]]["mean"])


@pytest.mark.parametrize("parameter", ["alpha", "epsilon", "gamma", "slip", "noise", "actions"])
def test_every_sweep_has_usual_values(compare, fairground, parameter):
    report = compare(fairground, f"--runs 2 --steps 10 --sweep {parameter}")
    assert sorted({row["value"] for row in report["rows"]}) == report["values"]
    assert len(report["values"]) == 7


def test_a_sweep_shows_where_the_second_table_starts_to_pay(compare):
    _, _, titles, *rows = compare("casino", "--sweep actions=8,1,4")["verdict"]
    assert titles.split()[:2] == ["actions", "episode"]
    assert [row.split()[:2] for row in rows] == [["1", "Q-learning"], ["4", "Double"], ["8", "Double"]]


def test_each_later_learner_has_a_grid_against_the_first():
    settings = tui_dq.Settings(learners="q,double,q:epsilon=1")
    _, first, second = re.split(
        r"α\.\n|\n\n", tui_dq.sweep("casino", "alpha", [0.1], settings, runs=50).verdict
    )
    assert re.match(r"Double Q .*\n.*\n0\.1 +Double Q", first)
    assert re.match(r"q:epsilon=1 .*\n.*\n0\.1 +Q-learning", second) and "against Q-learning" in second


def test_csv_rows_record_the_swept_setting_as_it_was_run(cli):
    text = cli.output("compare", "casino", "--runs=2", "--sweep=alpha=0.2,0.5", "--csv=-")
    assert {(row["value"], row["alpha"]) for row in csv.DictReader(io.StringIO(text))} == {
        ("0.2", "0.2"),
        ("0.5", "0.5"),
    }


@pytest.mark.parametrize(
    ("level", "sweep", "words"),
    [
        ("casino", "beta=1", "is no sweep"),
        ("casino", "alpha=0.1,2", "from 0 to 1"),
        ("casino", "alpha=nan", "from 0 to 1"),
        ("casino", "alpha=", "from 0 to 1"),
        ("casino", "actions=1,2.5,3", "whole number"),
        ("casino", "actions=257", "256"),
        ("casino", "actions:S", "Name a tile that has actions"),
        ("casino", "noise=" + ",".join(map(str, range(51))), "the limit is 50"),
        ("casino", "alpha --learners q:alpha=0.2,double:alpha=0.3", "would change nothing"),
        ("casino", "c=-1 --learners q,weighted", "Learner 'weighted': c is"),
        ("casino", "c --learners q,weighted:c=2", "would change nothing"),
        ("casino", "tables=2,2.5,3 --learners maxmin", "whole number"),
        ("casino", "tables=1,2 --learners maxmin:coin=alternate", "no coin"),
        ("casino", "alpha=1/n0.8", "no caret"),
        ("casino", "alpha --chart bias", "no chart of this sweep"),
        ("casino", "alpha --runs 5000000 --runs-csv -", "would not fit in memory"),
        ("roulette", "slip", "would change nothing"),
        ("cliff", "noise", "no noise to scale"),
        ("cliff", "actions", "no count to sweep"),
    ],
)
def test_a_sweep_that_makes_no_sense_is_refused(refusal, level, sweep, words):
    assert words in refusal(level, f"--sweep {sweep}")


@pytest.mark.parametrize(
    ("rule", "option", "value"),
    [("maxmin", "tables", 1), ("double", "coin", "always-a")],
)
@pytest.mark.usefixtures("interpreted")
def test_an_option_changes_only_the_learners_that_have_it(rule, option, value):
    def results(records):
        return [record[name] for record in records for name in ("seed", "table_error", "earned")]

    size = {"runs": 4, "episodes": 40}
    swept = tui_dq.sweep("casino", option, [value], tui_dq.Settings(learners=f"q,{rule}"), **size)
    direct, usual = (
        tui_dq.compare("casino", tui_dq.Settings(learners=f"q,{label}"), **size)
        for label in (f"{rule}:{option}={value}", rule)
    )
    assert results(swept.records()) == pytest.approx(results(direct.records())) != results(usual.records())


@pytest.mark.usefixtures("interpreted")
def test_a_rule_files_own_option_is_swept_and_the_file_runs_once(cli, here):
    (here / "mine.py").write_text(
        "import tui_dq\n"
        "with open('loads.txt', 'a') as file:\n    file.write('x')\n"
        "@tui_dq.rule(tables=1)\n"
        "def mine(tables, coin, noise=0.0):\n"
        "    row = tables[coin]\n"
        "    return tui_dq.Lookup(row, row, row.argmax(), row, row.max() + noise)\n"
    )
    flags = "--learners=mine.py", "--runs=2", "--episodes=30", "--sweep=option:noise=0,9"
    (report,) = cli.json_lines("compare", "casino", *flags)
    low, high = (row["mean"] for row in report["rows"] if row["measure"] == "start_error")
    assert low < 1 < high
    assert (here / "loads.txt").read_text() == "x"


def test_schedules_follow_the_constants_on_a_labelled_axis():
    sweep = tui_dq.sweep("casino", "alpha", ["1/n", 0.5, "1/n^0.8", "1/N", 0.1], runs=3, episodes=5)
    assert sweep.values == [0.1, 0.5, "1/n^0.8", "1/n"]
    (axes,) = sweep.figure(chart="lead_earned").axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0.1", "0.5", "1/n^0.8", "1/n"]
    assert sweep.verdict in repr(sweep)


def test_a_sweep_says_where_nothing_was_learned():
    verdict = tui_dq.sweep("casino", "alpha", [0, 0.1], runs=200).verdict
    assert "At α = 0, Q-learning and Double Q hardly moved" in verdict and re.search(
        r"\n0\.1 +Double Q", verdict
    )


def test_a_sweep_does_not_judge_an_on_policy_rules_estimates():
    settings = tui_dq.Settings(learners="q,sarsa")
    assert re.search(r"n/a +n/a$", tui_dq.sweep("casino", "alpha", [0.1], settings, runs=20).verdict)
