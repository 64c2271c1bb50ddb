from rule_files import TEMPLATE, VALUE_LINE, looking_up, write
from screens import playing, using

from tui_dq import Run, Settings, save_run
from tui_dq.app.application import Application
from tui_dq.learning.user_rules import guarded
from tui_dq.runs.saved import open_saved_run


async def test_an_endless_rule_is_stopped_and_named_and_the_app_goes_on(here, monkeypatch):
    monkeypatch.setattr(guarded, "LONGEST_CALL_SECONDS", 0.2)
    file = write(here, TEMPLATE.replace("# The learning", "while True: pass\n    # The learning"))
    async with playing(learners=f"q,{file}") as user:
        await user.press("space")
        await user.until(lambda: f"mine.py:{VALUE_LINE + 2}: It was stopped" in user.prose)
        write(here, TEMPLATE)
        await user.until("Reloaded the rule")
        await user.press("space")
        assert user.step == 1


async def test_a_run_reopened_with_an_edited_rule_says_so(here):
    save_run(Run("casino", Settings(learners=write(here, TEMPLATE))), "my.dqrun")
    run, step = open_saved_run("my.dqrun", [write(here, looking_up("mine[best]"))])
    async with using(Application(run, step), (80, 24)) as user:
        await user.rest()
        assert "mine.py has changed since my.dqrun was saved" in user.prose
