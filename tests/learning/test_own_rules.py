"""A user's rule, from a file or a script."""

import json
import re
from types import ModuleType

import pytest
from rule_files import FAILS_LATER, TEMPLATE, UNCOMPILABLE, VALUE_LINE, looking_up, write

import tui_dq
from tui_dq import InputError, Lookup, Settings, rule

config = ModuleType("config")


def trace(cli, learners, steps=5):
    return cli("trace", "noisy-3x3", "--learners", learners, "--steps", steps)


def test_the_template_is_short_and_is_double_compiled_or_not(cli, here, new_run, bits_of):
    text = cli.output("rule-template")
    assert len(text.splitlines()) <= 16
    mine, double = new_run("noisy-3x3", learners=write(here, text)), new_run("noisy-3x3", learners="double")
    for step in (300, 30_000, 299):
        mine.go_to(step)
        double.go_to(step)
        assert bits_of(mine) == bits_of(double)
    assert all(kernel.function for kernel in mine.kernels)


def test_another_process_never_runs_a_stale_kernel(cli, here):
    text = looking_up("scaled(other[best])", "SHARE = 1.0\ndef scaled(x): return SHARE * x\n")
    command = ("compare", "noisy-3x3", "--learners", "double,mine.py", "--runs", 2, "--steps", 500, "--json")

    def start_values(output):
        return [each["start_value"] for each in json.loads(output)["learners"].values()]

    write(here, text)
    double, same = start_values(cli.output(*command))
    write(here, text.replace("SHARE = 1.0", "SHARE = 0.5"))
    with cli.process(*command) as process:
        output, errors = process.communicate()
    assert b"slowly" not in errors
    assert double == same != start_values(output)[1]


@pytest.mark.parametrize("name", ["mine.py", "math.py"])
@pytest.mark.parametrize(
    "helper", ["K = {}\ndef f(): return K\n", "def f(k={}): return k\n", "def f(): return {}\n"]
)
def test_a_changed_constant_or_helper_is_another_rule(here, new_run, name, helper):
    for value in (1.0, 2.0):
        run = new_run("noisy-3x3", learners=write(here, looking_up("f()", helper.format(value)), name))
        assert run.step_once()[0].looked_up == value


def test_a_script_rule_follows_a_module_between_runs_and_keeps_enclosing_variables_within_one(new_run):
    def helper():
        return enclosed

    @rule(tables=1)
    def fixed(tables, coin, extra=0.0):
        return Lookup(tables[0], tables[0], 0, tables[0], config.VALUE + helper() + extra)

    for config.VALUE in (1.0, 2.0):
        enclosed = 100.0
        run = new_run("five-by-five", learners="fixed:extra=10", rules=(fixed,), alpha=1, gamma=0.5)
        enclosed = 200.0
        assert run.step_once()[0].looked_up == config.VALUE + 110
        run.go_to(30_000)
        assert all(kernel.function for kernel in run.kernels)
        assert run.tables(0).max() == 10 + 0.5 * (config.VALUE + 110)


def test_a_script_rule_may_name_a_variable_that_was_never_set(new_run):
    @rule(tables=1)
    def fixed(tables, coin, is_scaled=0):
        return Lookup(tables[0], tables[0], 0, tables[0], scale if is_scaled else 3.0)

    assert new_run("five-by-five", learners=(fixed,)).step_once()[0].looked_up == 3
    scale = 2.0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (looking_up("other[best] +* 2"), f"mine.py:{VALUE_LINE}: SyntaxError"),
        (TEMPLATE + "1 / 0\n", "mine.py:16: ZeroDivisionError"),
        (TEMPLATE + "raise SystemExit\n", "mine.py:16: SystemExit"),
        ("", "defines no rule"),
        (TEMPLATE.replace("tables=2", "tables=17"), "from 1 to 16"),
        (looking_up("other[4]"), f"mine.py:{VALUE_LINE}: IndexError"),
        (looking_up("other[-1]"), f"mine.py:{VALUE_LINE}: IndexError"),
        (looking_up("tables[2][0]"), f"mine.py:{VALUE_LINE}: IndexError"),
        (TEMPLATE.replace("selected=best", "selected=4"), "`selected` is no action"),
        (TEMPLATE.replace("selected=best", "selected=0.5"), "`selected` must be"),
        (TEMPLATE.replace("updated=mine", "updated=tables.mean()"), "`updated` must be"),
        (TEMPLATE.replace("return ", ""), "must return a Lookup"),
        (looking_up("float('nan')"), "not a number"),
        (looking_up("1e200"), "overflowed"),
        (looking_up("random.random()", "import random\n"), "cannot draw random"),
        (looking_up("draw()", "from random import random as draw\n"), "cannot draw random"),
        (looking_up("choice([0, 1])", "from random import choice\n"), "cannot draw random"),
        (
            looking_up("rng.normal()", "import numpy\nrng = numpy.random.default_rng()\n"),
            "cannot draw random",
        ),
    ],
    ids=lambda text: text[-24:],
)
def test_a_fault_is_refused_in_words(cli, here, text, words):
    result = trace(cli, write(here, text))
    assert result.exit_code == 2
    assert words in result.stderr


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """A rule whose option says how it goes wrong. It has one path, so it is compiled once."""
    value = f"other[best] * 1e9 if fault == 3 else math.nan if fault == 2 else {FAILS_LATER}"
    text = looking_up(value, "import math\n").replace("coin: int", "coin, fault=0")
    folder = tmp_path_factory.mktemp("rule")
    return folder / write(folder, text.replace("selected=best", "selected=best - 9 * (fault == 1)"))


@pytest.mark.parametrize("experience", ["own", "shared"])
def test_an_error_mid_run_has_its_line_and_leaves_all_at_the_step_before(
    cli, faulty, new_run, bits_of, experience
):
    settings = {"learners": f"q,{faulty},double", "experience": experience}
    stepped, jumped, clean = (new_run("noisy-3x3", **settings) for _ in range(3))
    with pytest.raises(InputError, match=f"mine.py:{VALUE_LINE}: IndexError") as slow:
        for _ in range(5000):
            stepped.step_once()
    with pytest.raises(InputError) as fast:
        jumped.go_to(50_000)
    clean.go_to(stepped.step)
    assert all(kernel.function for kernel in jumped.kernels)
    assert str(slow.value) == str(fast.value)
    assert f"at step {stepped.step + 1:,})" in str(fast.value)
    assert bits_of(stepped) == bits_of(jumped) == bits_of(clean)

    result = cli(
        "compare", "noisy-3x3", "--learners", settings["learners"], "--experience", experience, "--runs", 40
    )
    assert result.exit_code == 2
    assert f"mine.py:{VALUE_LINE}: IndexError" in result.stderr


@pytest.mark.parametrize(
    ("fault", "words"), [(1, "`selected` is no action"), (2, "not a number"), (3, "overflowed")]
)
def test_compiled_code_checks_the_answer(faulty, new_run, fault, words):
    run = new_run("noisy-3x3", learners=f"{faulty}:fault={fault}")
    with pytest.raises(InputError, match=words):
        run.go_to(50_000)
    assert all(kernel.function for kernel in run.kernels)
    assert abs(run.tables(0)).max() < 1e151


def test_what_numba_cannot_compile_runs_slowly_and_says_why(cli, here):
    learners = f"double,{write(here, looking_up(UNCOMPILABLE))}"
    compared = cli("compare", "noisy-3x3", "--learners", learners, "--runs", 2, "--steps", 200, "--json")
    double, mine = (each["start_value"] for each in json.loads(compared.stdout)["learners"].values())
    assert mine == double
    for result in (compared, trace(cli, learners)):
        assert result.exit_code == 0
        assert re.search(f"mine.py runs slowly.*line {VALUE_LINE}", result.stderr)


@pytest.fixture
def saved(here, new_run):
    """A run that needs mine.py, which leaves a mark if it is ever run again."""
    run = new_run("noisy-3x3", learners=f"q,{write(here, TEMPLATE)}:alpha=0.5")
    run.go_to(20)
    tui_dq.save_run(run, "run.dqrun")
    write(here, TEMPLATE + "open('ran', 'w').close()\n")
    return run


def test_a_saved_run_runs_only_the_file_that_is_named(cli, here, saved):
    refused = cli("trace", "run.dqrun")
    assert refused.exit_code == 2
    assert "mine.py" in refused.stderr and "--rule" in refused.stderr
    lines = cli.json_lines("trace", "run.dqrun", "--rule", write(here, TEMPLATE, "other.py"))
    assert (lines[-1]["learner"], lines[-1]["new"]) == ("other.py:alpha=0.5", saved.records[1].new)
    assert not (here / "ran").exists()


@pytest.mark.parametrize(
    "label",
    [
        "mine.py",
        " mine.py ",
        "./mine.py:alpha=1",
        "q:alpha=1,mine.py",
        "mine.py,alpha=1",
        "q:mine.py",
        "a.py:mine.py",
        "a.py,mine.py",
        "a.py:x=1,mine.py",
        "q,\\nmine.py",
        "a.py/../mine.py",
        "a.py :alpha=mine.py",
    ],
)
def test_no_label_makes_a_saved_run_run_a_file(here, saved, label):
    path = here / "run.dqrun"
    path.write_text(path.read_text("utf-8").replace("q,mine.py:alpha=0.5", label), "utf-8")
    with pytest.raises(InputError):
        tui_dq.read_run(path)
    try:
        run, _ = tui_dq.read_run(path, [write(here, TEMPLATE, "other.py")])
        assert {learner.name for learner in run.learners} <= {"q", "other.py"}
    except InputError as error:
        assert "run.dqrun" in str(error)
    assert not (here / "ran").exists()


def test_a_script_rule_is_saved_by_name_and_given_again(here):
    @rule(tables=2)
    def own(tables, coin):
        mine = tables[coin]
        return Lookup(mine, mine, mine.argmax(), mine, mine.max())

    run = tui_dq.Run(tui_dq.load("casino"), Settings(learners="q,own", rules=(own,)))
    run.go_to(50)
    tui_dq.save_run(run, "run.dqrun")
    again, step = tui_dq.read_run("run.dqrun", [own])
    again.go_to(step)
    assert (again.tables(1) == run.tables(1)).all()
    with pytest.raises(InputError, match='needs the rule "own"'):
        tui_dq.read_run("run.dqrun")


@pytest.mark.parametrize(
    "text",
    [looking_up("tables[coin / 2][0]"), TEMPLATE.replace("selected=best", "selected=best / 2")],
    ids="ab",
)
def test_compiling_never_rounds_a_fraction_into_an_index(cli, here, text):
    result = cli("compare", "noisy-3x3", "--learners", write(here, text), "--runs", 2, "--steps", 100)
    assert result.exit_code == 2
    assert "mine.py:" in result.stderr
