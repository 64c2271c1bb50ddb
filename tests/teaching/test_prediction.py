"""A lesson's questions about an update."""

import pytest

from tui_dq import Run, Settings
from tui_dq.drawing.card.card import CARD_WIDTH, Card
from tui_dq.drawing.styles import styles_for
from tui_dq.runs.narration import Phase
from tui_dq.teaching.lessons.prediction import REVEALED_BY, prediction_of


@pytest.fixture
def record(interpreted):
    """With r = -1 and every value 4, the target is 1 and the new value is 3.25."""
    return Run("cliff", Settings(learners="double", initial=4, alpha=0.25, gamma=0.5)).step_once()[0]


@pytest.mark.parametrize(
    ("asked", "choices", "right"),
    [("target", ["1.00", "3.00"], 0), ("new", ["1.000", "3.250", "3.750", "4.250"], 1)],
)
def test_the_wrong_choices_are_the_classic_mistakes(record, asked, choices, right):
    prediction = prediction_of(record, asked)
    assert (prediction.choices, prediction.right) == (choices, right)


@pytest.mark.parametrize("asked", ["target", "new"])
def test_a_card_that_asks_shows_what_the_answer_needs_but_not_the_answer(record, asked):
    card = Card(record, 0, None, CARD_WIDTH, styles_for(True, True, False))
    block = card.draw(Phase(REVEALED_BY[asked] - 1), [], is_asking=True)
    text = "".join(segment.text for line in block for segment in line)
    assert all(each in text for each in (" -1.00", "= 4.00", "α = 0.25", "γ = 0.5"))
    assert "3.25" not in text
    assert ("target" in text) == (asked == "new")
