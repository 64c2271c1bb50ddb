"""A lesson with the keys that 0.2.0 added, and the words that 0.2.0 showed for it."""

import re
from pathlib import Path

from screens import in_lesson

LESSON = Path(__file__).parents[1] / "teaching" / "saved" / "format-1-with-0.2-keys" / "lesson.toml"
# One for each press of space: a page, or the answer to its question.
SHOWN = [
    "Q-learning meets double:alpha=0.25, with γ = 0.9. The start is worth 0.80. "
    r"Some write \tau and \rho, or café and {braces}.",
    "From (1,1), up paid -0.72. What is looked up at (0,1)? 1 0.021 2 0.83 3 1.11 4 1.54",
    'It is "0.83". B selects left, and A has 0.83, truly 0.36. The TD error is -0.97.',
    "Going up holds 5.04. What is it truly worth? 1 5.04 2 0.36 3 Nothing",
    r'It is "0.36". It is 0.36, or \max_a of nothing.',
    "Luck put 0.00 into B's 1.00. Which table is that? 1 A 2 B",
    'It is "B".',
    "After 21 and 55 episodes, the paths take none and 2 steps.",
    "The coin said A 27 times and B 33.",
    "Selection cost -0.10, and the lookup -0.44.",
    "At step 300, Double Sarsa wrote -2.404 over -1.728.",
    "The errors are 0.12 and 0.082.",
    "Over 20 seeds of 30 episodes, they earn -0.076 and -0.054, and 80% of Double Q's policies are optimal.",
    "Q's error at the start goes from 0.015 to 0.094.",
]


async def test_every_page_reads_as_it_did():
    async with in_lesson(LESSON) as user:
        for words in SHOWN:
            keyless = re.sub(r" \d (?=\d)", " ", words)  # A choice that is a number is typed, and has no key.
            await user.until(lambda keyless=keyless: keyless in user.prose)
            await user.press("space")
