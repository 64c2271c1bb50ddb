"""Charts in the terminal can be read."""

import re
from itertools import pairwise


def chart(cli, level, name, *flags):
    text = cli("compare", level, "--runs", 20, "--chart", name, *flags).stdout
    return text, [line for line in text.splitlines() if re.search("[│┤]", line)]


def test_ticks_are_round_and_evenly_spaced_and_names_follow_the_curves(cli):
    text, rows = chart(cli, "casino", "start_value", "--episodes", 40)
    ticks = [(row, float(line.partition("┤")[0])) for row, line in enumerate(rows) if "┤" in line]
    [(_, step)] = {(b[0] - a[0], round(a[1] - b[1], 9)) for a, b in pairwise(ticks)}
    assert step in (0.02, 0.05, 0.1)
    assert re.search(r"0 +5 +10 +15 .* 40 episode", text)
    names = re.findall(r"Q-learning|Double Q|true 0.00", "\n".join(rows))
    assert names[0] == "Q-learning" and len(names) == 3
    assert text.index("After 40 episodes") < text.index("┤") < text.index("Untrained")


def test_a_curve_that_leaves_the_scale_is_marked(cli):
    text, rows = chart(cli, "cliff", "return_per_episode")
    assert "zoomed in" in text and "▾" in rows[-1]


def test_a_chart_says_what_it_measures_and_which_curves_it_hides(cli):
    text, _ = chart(cli, "casino", "start_value", "--episodes", 40, "--alpha", 0)
    assert "Start value: the highest Q at the start" in text
    assert "Q-learning and Double Q overlap at this scale." in text


def test_curves_have_a_key_to_their_overlap_or_without_colour_markers(cli, monkeypatch):
    def printed():
        return chart(cli, "casino", "start_value", "--episodes", 40)[0]

    def has_markers(text):
        return "o Q-learning" in text and "x Double Q" in text and "⠒⠒ overlap" not in text

    assert has_markers(printed())
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "⠒⠒ overlap" in (text := printed()) and "o Q-learning" not in text
    monkeypatch.setenv("NO_COLOR", "1")
    assert has_markers(printed())


def test_a_figure_that_has_not_moved_is_printed_like_the_untrained_one(cli, level_file):
    text = cli.output("compare", level_file("map = 'S..G'"), "--runs", 20, "--steps", 1)
    untrained, *trained = re.search(r"Error at the start +(\S+) +(\S+) +(\S+)", text).groups()
    assert trained == [untrained] * 2
