import shlex

import numpy as np
import pytest

import tui_dq


@pytest.mark.parametrize(
    "flags", ["--steps 300", "--episodes 20 --experience shared", "--steps 50 --sweep slip=0,1"]
)
def test_results_do_not_depend_on_the_jobs(compare, fairground, flags):
    one, *others = (compare(fairground, f"--runs 600 --points 7 {flags} --jobs {jobs}") for jobs in (1, 2, 7))
    assert others == [one, one]


@pytest.mark.parametrize("experience", ["own", "shared"])
@pytest.mark.parametrize("axis", ["step", "episode"])
def test_run_i_is_the_playgrounds_run_with_seed_plus_i(compare, new_run, fairground, axis, experience):
    runs, marks = 18, {"step": [15, 30], "episode": [2, 4]}[axis]  # more runs than the first batch holds
    report = compare(
        fairground, f"--runs {runs} --seed 40 --{axis}s {marks[-1]} --points 2 --experience {experience}"
    )
    world = tui_dq.load(fairground)
    mean_rewards = tui_dq.solve(world, gamma=0).q

    def mean_reward(record):
        state = world.state_of(record.state)
        return mean_rewards[world.row(state)][world.action_names(state).index(record.action)]

    for learner, label in enumerate(["q", "double"]):
        start_values, earned, expected = [], [], []
        for seed in range(40, 40 + runs):
            run, records = new_run(fairground, seed=seed, experience=experience), []
            for mark in marks:
                while (run.step if axis == "step" else run.episodes(learner)) < mark:
                    records.append(run.step_once()[learner])
                start_values.append(run.start_value(learner))
            earned.append(sum(each.reward for each in records) / marks[-1])
            expected.append(sum(mean_reward(each) for each in records) / marks[-1])
        start_values = np.reshape(start_values, (runs, 2))
        curve, final = report["learners"][label]["start_value"], report["final"][label]["earned"]
        assert curve["mean"] == pytest.approx(start_values.mean(axis=0), rel=1e-12)
        assert curve["se"] == pytest.approx(start_values.std(axis=0, ddof=1) / runs**0.5, rel=1e-9)
        assert final["mean"] == pytest.approx(np.mean(expected), rel=1e-12)
        ranked = {word: earned[seed - 40] for word, seed in final["seeds"].items()}
        assert ranked == pytest.approx(
            {"best": max(earned), "median": sorted(earned)[8], "worst": min(earned)}
        )


def test_a_learners_results_do_not_depend_on_who_else_runs(compare, fairground):
    alone, among = (
        compare(fairground, f"--runs 40 --steps 200 --learners {learners}")
        for learners in ("double", "inverse,q,double")
    )
    assert alone["learners"]["double"] == among["learners"]["double"]
    assert alone["final"]["double"] == among["final"]["double"]


def test_the_printed_command_opens_the_worst_run_at_its_last_step(cli, compare, new_run):
    flags = "--runs 20 --episodes 30 --seed 7 --alpha 0.3"
    worst = compare("casino", flags)["final"]["double"]["earned"]["seeds"]["worst"]
    printed = cli.output("compare", "casino", "--intervals", *flags.split())
    _, command, *options, level = shlex.split(printed.split("To open the last of them: ")[1].split("\n")[0])
    given = dict(option.split("=") for option in options)
    assert (command, level, given["--seed"], given["--alpha"]) == ("play", "casino", str(worst), "0.3")
    run = new_run("casino", seed=worst, alpha=0.3)
    while run.episodes(1) < 30:
        run.step_once()
    assert given["--at"] == str(run.step)
