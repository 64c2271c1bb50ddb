import pytest

BAD_FLAGS = [
    *[("--gamma", value, "gamma") for value in ("nan", "inf", "-0.1", "1.01", "high")],
    *[("--alpha", value, "alpha") for value in ("nan", "-1", "2", "", "1/m", "1/n^-1", "1/n^" + "9" * 400)],
    *[("--epsilon", value, "epsilon") for value in ("inf", "1.5", "2/n")],
    *[("--initial", value, "initial") for value in ("nan", "-inf", "1e101", "1e999")],
    *[("--seed", value, "seed") for value in ("-1", "1.5", str(2**63), "9" * 5000)],
    ("--experience", "both", "own"),
    ("--learners", "", "gap"),
    ("--learners", "q,,double", "gap"),
    ("--learners", "duoble", "Did you mean double?"),
    ("--learners", "[/b]\x1b[2J", "[/b]"),
    ("--learners", "q,q", "twice"),
    ("--learners", "q:", "name=value"),
    ("--learners", "q:alpha", "name=value"),
    ("--learners", "q:alpha=nan", "alpha"),
    ("--learners", "q:initial=inf", "initial"),
    ("--learners", "q:alpha=1:alpha=0", "twice"),
    ("--learners", "q:\x1b[2J=1:\x1b[2J=1", "control character"),
    ("--learners", "q:alhpa=1", "Did you mean alpha?"),
    ("--learners", "q:coin=fair", "no coin"),
    ("--learners", "q:gamma=0.5", "--gamma"),
    ("--learners", "double:coin=edge", "always-a"),
    ("--learners", ",".join(f"q:initial={each}" for each in range(65)), "limit is 64"),
]
ENDLESS = 'map = "S."\n[world]\nstep_reward = {}\n[learning]\ngamma = 1'


def assert_refused(result, cause):
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert result.stderr.replace("\n", "").isprintable()


@pytest.mark.parametrize(("flag", "value", "cause"), BAD_FLAGS, ids=lambda text: text[:24])
def test_a_bad_setting_is_named(cli, flag, value, cause):
    for command in ("trace", "play", *["solve"] * (flag == "--gamma")):
        assert_refused(cli(command, "casino", flag, value), cause)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dance", "dance"),
        ("solve", "LEVEL"),
        ("solve casino --seed 1", "--seed"),
        ("trace casino --steps -1", "--steps"),
        ("trace casino --steps many", "--steps"),
        ("play casino --at -1", "no step"),
        (f"play casino --at {10**30}", "no step"),
        ("trace casino --experience shared --learners q,double:epsilon=1", "only the first learner acts"),
        ("play", "needs a terminal"),
    ],
)
def test_a_bad_command_is_named(cli, arguments, cause):
    assert_refused(cli(*arguments.split()), cause)


@pytest.mark.parametrize("command", ["play", "solve", "trace"])
def test_a_level_that_cannot_be_read_is_named(cli, level_file, tmp_path, command):
    assert_refused(cli(command, "casnio"), 'Did you mean "casino"?')
    assert_refused(cli(command, tmp_path / "gone.toml"), "gone.toml")
    assert_refused(cli(command, tmp_path), tmp_path.name)
    assert_refused(cli(command, level_file("S.\n.?", "typo.txt")), "typo.txt")


@pytest.mark.parametrize(("reward", "cause"), [(1, "pays"), (-1, "costs")])
def test_a_level_with_no_finite_answer_is_not_solved_but_can_be_traced(cli, level_file, reward, cause):
    level = level_file(ENDLESS.format(reward))
    result = cli("solve", level, "--json")
    assert_refused(result, cause)
    assert "for ever" in result.stderr
    assert len(cli.trace(level, 5)) == 10


def test_tables_too_large_to_hold_are_refused(cli, level_file):
    level = level_file("\n".join(["S" * 400] * 400), "large.txt")
    learners = ",".join(f"double:initial={each}" for each in range(64))
    assert_refused(cli("trace", level, "--learners", learners), "fewer learners")


def test_the_app_refuses_to_open_without_a_terminal(cli):
    process = cli.process()
    output, errors = process.communicate()
    assert (process.returncode, output) == (2, b"")
    assert errors.startswith(b"Error: The app needs a terminal")


def test_a_flag_of_play_with_no_command_points_to_play(cli):
    assert_refused(cli("--seed", 3), "Put play before it")
    assert "play" not in cli("--speed").stderr


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        ("compare casino --runs 1 --sweep alpha --sweep epsilon", "--sweep"),
        ("compare casino --runs=1 --runs 2", "--runs"),
        ("trace casino --learners q --learners double", "--learners"),
        ("play --at 1 casino --at 2", "--at"),
        ("solve casino --gamma 0.5 --gamma 0.9", "--gamma"),
        ("check-rule q --meant q --meant double", "--meant"),
        ("rule-template -o a.py --output b.py", "--output"),
    ],
)
def test_a_repeated_flag_is_refused(cli, here, arguments, flag):
    assert_refused(cli(*arguments.split()), f"{flag} is given more than once")


def test_a_repeat_that_loses_nothing_is_allowed(cli):
    assert cli.output("solve", "casino", "--json", "--json") == cli.output("solve", "casino", "--json")


@pytest.mark.parametrize("flags", ["--alpha 1/n0.8", "--epsilon 1/N.5", "--learners q:alpha=1/n0.8"])
def test_a_power_that_lost_its_caret_is_named(cli, flags):
    result = cli("trace", "casino", *flags.split())
    assert_refused(result, "caret")
    assert "quotes" in result.stderr
