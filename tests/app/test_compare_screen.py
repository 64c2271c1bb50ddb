import re
import threading

import pytest
from screens import SIZES, playing

from tui_dq.comparing import tuning


@pytest.fixture
def untuned(monkeypatch):
    """No tuning follows the verdict. It takes several times as long as the comparison."""
    monkeypatch.setattr("tui_dq.comparing.screen.why_not_tunable", lambda plan: "It is not needed.")


async def compared(user):
    await user.until(lambda: "runs of" in user.lines[0] and not user.app.screen.is_comparing)
    return " ".join(user.text.split())


@pytest.mark.parametrize("size", SIZES)
async def test_c_gives_the_commands_verdict_and_every_page_fits(size, cli):
    [result] = cli.json_lines("compare", "casino")
    async with playing("casino", size) as user:
        await user.press("c")
        text = await compared(user)
        assert "1,000 runs of 300 episodes" in text
        assert result["verdict"][0] in text
        assert re.search(r"Reward per episode +-0\.050 +\S+ +\S+ +\+0\.026±0\.001 +Double Q", user.text)
        assert "Wrong first action" in user.text and "best 5%" in user.text and "Start value" not in user.text
        seen = user.text
        for _ in range(8):
            await user.press("right")
            seen += user.text
        await user.press("4")
        await user.until("Each at the α that did best")
        assert re.search(r"Error against Q\* .* Q-learning", user.text)
        for page in ("All charts", "Table", "Bias map"):
            await user.pick(page)
            seen += user.text
        titles = ["Start value", "Return per episode", "Steps per episode", "Signed bias", "Error against Q*"]
        titles += ["Final policy", "each run", "Mean signed bias", "Policies that may never end"]
        assert all(title in seen for title in titles) and "…" not in seen


async def test_the_first_page_does_not_change_when_tuning_ends(monkeypatch):
    gate, tune = threading.Event(), tuning.tune
    monkeypatch.setattr(tuning, "tune", lambda *arguments: gate.wait() and tune(*arguments))
    async with playing("casino", (80, 24)) as user:
        await user.press("c")
        await compared(user)
        before = user.lines
        await user.press("4")
        assert "Trying each learner" in user.text
        gate.set()
        await user.until("Each at the α that did best")
        await user.press("1")
        assert user.lines == before


@pytest.mark.usefixtures("untuned")
async def test_a_long_verdict_scrolls():
    learners = ",".join(f"q:epsilon=0.{digit}" for digit in range(1, 9))
    async with playing("casino", (80, 24), learners=learners) as user:
        await user.press("c")
        await compared(user)
        assert "q:epsilon=0.1 earned more" in user.prose
        await user.press("pagedown")
        assert "Untrained" in user.text and "After 300 episodes" not in user.text


@pytest.mark.usefixtures("untuned")
async def test_the_worst_seed_opens_as_exactly_that_run():
    async with playing(alpha="0.5") as user:
        await user.press("c")
        await compared(user)
        await user.press("s", "end")
        seed, error = re.findall(r"Error at the start +Double Q +worst +seed (\d+) +([\d.]+)", user.text)[0]
        await user.press("enter")
        await user.until("step 10,000  paused")
        assert f"seed {seed} " in user.lines[0] and "α 0.5" in user.lines[0]
        await user.press("m")
        start = float(re.search(r"Start value (-?[\d.]+)", user.cards()[1])[1])
        assert abs(start - 0.36266) == pytest.approx(float(error), abs=0.06)


async def test_a_changed_setting_starts_again_and_leaving_cancels():
    async with playing(at=7) as user:
        await user.press("c", "o", "down", *"50000000", "enter")
        await user.until("1,000 runs of 50,000,000 steps")
        study = user.app.screen.study
        await user.until(lambda: study.share_done > 0)
        assert "%" in user.lines[0]
        await user.press("escape")
        assert user.step == 7
        await user.pilot.pause(0.3)
        stopped_at = study.share_done
        await user.pilot.pause(0.2)
        assert study.share_done == stopped_at < 1


@pytest.mark.usefixtures("untuned")
async def test_a_sweep_shows_where_the_second_table_starts_to_pay():
    async with playing("lure") as user:
        await user.press("c", "o", *"100", "enter", "w", *["right"] * 4, "down", *"0,2", "enter")
        await user.until("each value of reward noise")
        text = await compared(user)
        assert "2 Double Q Double Q" in text
        await user.press("left", "left")
        assert "Lead in reward" in user.text


@pytest.mark.usefixtures("untuned")
async def test_one_learner_gets_its_figures_and_no_gaps():
    async with playing("casino", learners="q") as user:
        await user.press("c")
        await compared(user)
        assert "With one learner" in user.text and "Untrained" in user.text and "Gap" not in user.text


async def test_episodes_that_never_end_are_refused_on_the_screen():
    async with playing("five-by-five") as user:
        await user.press("c", "o", "down", "down", "right", "enter")
        await user.until("episodes never end")


@pytest.mark.usefixtures("untuned")
async def test_the_bands_can_show_the_spread_across_seeds():
    async with playing("casino") as user:
        await user.press("c")
        narrow = await compared(user)
        await user.press("d")
        assert "95% intervals" in narrow and "middle 80% of runs" in user.text


@pytest.mark.usefixtures("untuned")
async def test_a_sweep_of_schedules_names_them_on_its_axis():
    async with playing("casino") as user:
        await user.press("c", "o", *"20", "enter", "w", "down", *"0.1,1/n", "enter")
        await user.until("each value of α")
        await compared(user)
        assert re.search(r"0\.1 +1/n", user.text)
