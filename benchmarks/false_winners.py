"""Counts the winners named between learners that are equal: `python -m benchmarks.false_winners`."""

import tui_dq

# Each action is worth 1 on average, so learners that try the lottery more or less often earn the same.
LOTTERY = """
map = "SP"
[learning]
gamma = 1
[compare]
episodes = 100
[tiles]
S = {{ actions = [{{ name = "safe", reward = 1, to = "end" }}, {{ name = "lottery", {ticket} }}] }}
P = {{ actions = [{{ name = "collect", reward = 1000, to = "end" }}] }}
"""
PAID_AT_ONCE = LOTTERY.format(ticket='to = "end", reward = { values = [1000, 0], weights = [1, 999] }')
PAID_LATER = LOTTERY.format(ticket="to = { P = 1, end = 999 }")


@tui_dq.rule(tables=2)
def twin(tables, coin):
    """Double Q-learning with another fair coin."""
    side = coin ^ (tables[0].argmin() & 1)
    mine, other = tables[side], tables[1 - side]
    best = mine.argmax()
    return tui_dq.Lookup(mine, mine, best, other, other[best])


def twins_have_a_winner(level, seed, runs, **options):
    settings = tui_dq.Settings(learners=["double", twin], seed=seed)
    verdict = tui_dq.compare(level, settings, runs=runs, points=1, **options).verdict
    return any(line.endswith(("Double Q", "twin")) and "±" in line for line in verdict.splitlines())


def reward_has_a_winner(level, seed, runs):
    settings = tui_dq.Settings(learners="q:epsilon=0.1,q:epsilon=0.5", seed=seed)
    return "earned more" in tui_dq.compare(level, settings, runs=runs, points=1).verdict


def count(name, has_winner, level, tries_by_runs, **options):
    for runs, tries in tries_by_runs.items():
        # Tuning uses further seeds, so the tries are set well apart.
        named = sum(has_winner(level, 10_000 * each, runs, **options) for each in range(tries))
        print(f"{name}: {named} of {tries:,} at {runs:,} seeds", flush=True)


if __name__ == "__main__":
    noisy, maze = tui_dq.load("noisy-3x3"), tui_dq.load("maze")
    count("noisy-3x3", twins_have_a_winner, noisy, {12: 500, 30: 500, 100: 200, 1000: 40})
    count("maze", twins_have_a_winner, maze, {30: 200, 100: 100})
    count("noisy-3x3, tuned", twins_have_a_winner, noisy, {200: 40}, steps=3000, tune=True)
    for name, text in (("Prize paid at once", PAID_AT_ONCE), ("Prize paid a step later", PAID_LATER)):
        count(name, reward_has_a_winner, tui_dq.loads(text), {30: 200, 1000: 100})
