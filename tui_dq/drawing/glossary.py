"""The words of the field and of this program. The app, a lesson's web page and the manual all show these."""

from typing import NamedTuple


class Term(NamedTuple):
    name: str
    book: str  # Sutton and Barto's symbol or name for it, if they have one
    meaning: str


SECTIONS = {
    "The world": (
        Term(
            "level",
            "environment",
            "A small world to learn in: a map, and what each move on it does and pays.",
        ),
        Term(
            "cell",
            "state, S",
            "One place on the map, written (row,column) from 0. On screen s is the cell just left, and s′ "
            "the next cell.",
        ),
        Term(
            "action",
            "A",
            "One of the things that can be done in a cell, such as moving up. On screen a is the action "
            "just taken.",
        ),
        Term(
            "reward",
            "R",
            "The number that an action pays, written r. A noisy reward is drawn at random each time.",
        ),
        Term(
            "±",
            "",
            "A noisy reward reads 0±1: its mean, and how far it typically falls from that (its standard "
            "deviation). It can fall much further.",
        ),
        Term(
            "start", "start state", "The cell in which an episode begins, marked S. A level may have several."
        ),
        Term("tile", "", "A kind of cell, such as a wall or a goal, drawn as one character of the map."),
        Term("slip", "", "A move that, by chance, does not go the way that was meant."),
        Term("step", "time step, t", "One action, with the reward and the next cell that follow it."),
        Term(
            "episode",
            "",
            "The steps from the start to an ending, or to the step limit. The next episode begins at the "
            "start.",
        ),
        Term(
            "ending",
            "terminal state",
            "Where an episode is over, such as a goal or a hole. No reward can follow, so the lookup there "
            "is 0.",
        ),
        Term(
            "step limit",
            "",
            "The most steps that an episode may take. Being cut off by it is not an ending: the next cell "
            "is still looked up.",
        ),
        Term(
            "return",
            "G",
            "The sum of the rewards from now to the ending, each multiplied by γ once for every step before "
            "it. The curve “return per episode” is the plain sum, with no γ.",
        ),
        Term(
            "γ (gamma)",
            "discount rate",
            "A number from 0 to 1 that says how much later rewards count. At 0.9, a reward of 1 that comes "
            "one step later is worth 0.9.",
        ),
    ),
    "Tables and acting": (
        Term(
            "learner",
            "agent",
            "What acts in a level and learns from it: a rule, with its own tables and settings such as α "
            "and ε.",
        ),
        Term(
            "value",
            "action value",
            "The return to expect from taking an action in a cell. A cell's value is that of its best "
            "action.",
        ),
        Term(
            "table",
            "Q",
            "A learner's guesses at the values, one for each action of each cell. Two tables are called A "
            "and B, the book's Q1 and Q2.",
        ),
        Term("entry", "Q(S, A)", "One number in a table: the guess for one action in one cell."),
        Term("initial value", "", "What every entry holds before any learning."),
        Term(
            "max, argmax",
            "",
            "Of a cell's entries, the max is the highest number, and the argmax is the action that has it. "
            "Ties are broken at random.",
        ),
        Term("policy", "π", "A way of choosing actions: for each cell, the chance of taking each action."),
        Term(
            "greedy",
            "",
            "Taking the action whose entry is highest. A learner with several tables goes by their mean; "
            "the rule maxmin goes by their minimum.",
        ),
        Term(
            "exploring",
            "exploration",
            "Taking any of the cell's actions at random, the greedy one included, to find out what it pays.",
        ),
        Term(
            "ε (epsilon)",
            "ε-greedy",
            "The chance of exploring at a step. The rest of the time the learner is greedy.",
        ),
    ),
    "The update": (
        Term(
            "update",
            "",
            "The change to one entry after a step: new = old + α × (target − old). The entry is that of the "
            "action just taken.",
        ),
        Term("target", "", "What an update moves the entry towards: reward + γ × lookup."),
        Term(
            "lookup",
            "bootstrapping",
            "The guess at the next cell's value that goes into the target. It is read from the learner's "
            "own tables.",
        ),
        Term(
            "TD error",
            "δ",
            "The target minus the entry's old value: how surprising the step was. TD is short for temporal "
            "difference.",
        ),
        Term(
            "α (alpha)",
            "step size",
            "The share of the TD error that an update adds to the entry, from 0 to 1. With 1/n, it is 1 "
            "divided by the number of that entry's updates so far, this one included.",
        ),
        Term("card", "", "The panel that shows one learner's latest update, in numbers."),
        Term("rule", "", "The part of a learner that decides which table is updated, and what is looked up."),
        Term(
            "select",
            "",
            "To choose which of the next cell's actions is looked up. Selecting does not take that action.",
        ),
        Term(
            "evaluate",
            "",
            "To say what the selected action is worth, which gives the lookup.",
        ),
        Term(
            "coin", "", "The draw that decides which table is updated at a step, where a learner has several."
        ),
    ),
    "Rules": (
        Term(
            "Q-learning",
            "section 6.5",
            "The rule with one table that both selects and evaluates, so it looks up the next cell's max.",
        ),
        Term(
            "Double Q-learning",
            "section 6.7",
            "The rule with two tables. The one that the coin names selects its argmax and is updated; the "
            "other evaluates.",
        ),
        Term(
            "Sarsa",
            "section 6.4",
            "The rule with one table that looks up a′, the action that the learner will take next, even if "
            "that is exploring.",
        ),
        Term(
            "Expected Sarsa",
            "section 6.6",
            "The rule with one table that looks up the mean of the next cell's entries, each weighted by "
            "the chance of taking its action.",
        ),
        Term(
            "on-policy",
            "",
            "Learning the values of the policy that is being followed, exploring included. Sarsa does.",
        ),
        Term(
            "off-policy",
            "",
            "Learning the values of another policy than the one being followed. Q-learning and Double "
            "Q-learning explore, but learn the values of being greedy.",
        ),
    ),
    "Judging a learner": (
        Term(
            "Q*",
            "q*",
            "The true values: the return to expect from an action if the best actions are taken ever after. "
            "They are worked out from the level, and learners never see them.",
        ),
        Term("V*", "v*", "A cell's true value: the highest Q* among its actions."),
        Term(
            "optimal",
            "π*",
            "As good as can be. An optimal policy takes only actions with the highest Q* of their cell.",
        ),
        Term(
            "start value",
            "",
            "The highest entry at the start, in the table or mean that the learner is greedy on. It is what "
            "the learner expects, and may be wrong.",
        ),
        Term(
            "policy's value",
            "vπ",
            "The return that always being greedy would truly give from the start, on average. On screen it "
            "is what the policy “earns”.",
        ),
        Term(
            "error against Q*",
            "RMS error",
            "How far a table is from Q*, over the entries that can be reached: square each distance, take "
            "the mean, then the square root.",
        ),
        Term(
            "luck",
            "",
            "How much better or worse a step's reward and next cell were than that action's average. It "
            "averages 0, but the luck that stays in a table need not.",
        ),
        Term(
            "account",
            "",
            "The answer to why an entry is wrong: its distance from Q*, in parts that add up.",
        ),
        Term(
            "the split",
            "",
            "A target's distance from Q* in three parts that add up: luck, the cost of selecting an action "
            "that is not the best, and the error of the lookup.",
        ),
        Term(
            "bias",
            "",
            "How far a guess is from the true value, on average. Above 0 is overestimation, and below 0 is "
            "underestimation.",
        ),
        Term(
            "maximization bias",
            "section 6.7",
            "The max of several noisy guesses is too high on average, since it favours whichever had good "
            "luck. Double Q-learning counters it by evaluating with another table.",
        ),
    ),
    "Runs": (
        Term(
            "run", "", "Learners taking steps in one level with one seed, starting from the initial values."
        ),
        Term(
            "seed",
            "",
            "The number that fixes every random draw of a run. The same level, settings and seed give the "
            "same run.",
        ),
        Term(
            "shared experience",
            "",
            "Only the first learner acts, and all learn from its steps. With own experience, the default, "
            "each acts for itself.",
        ),
        Term(
            "intervention",
            "",
            "A change that you make in the middle of a run, such as typing a value or forcing the coin.",
        ),
        Term("comparison", "", "The same learners run with many seeds, since one run may be lucky."),
        Term("verdict", "", "A comparison's sentence on which learner did better."),
        Term("scoreboard", "", "The table under a verdict: each measure's figures, and who is ahead."),
        Term(
            "wrong first action",
            "Figure 6.5",
            "The share of episodes that begin with an action that is not optimal.",
        ),
        Term("horizon", "", "How long each run of a comparison is, in steps or episodes."),
        Term(
            "untrained",
            "",
            "A table as it is before the first update. Acting on it is acting at random.",
        ),
        Term(
            "95% interval",
            "",
            "A range around a mean over seeds, made so that 95 times in 100 it holds the mean that endless "
            "seeds would give.",
        ),
        Term("sweep", "", "A comparison repeated while one thing, such as α, is varied."),
    ),
}
TERMS = tuple(term for terms in SECTIONS.values() for term in terms)


def find_terms(typed: str) -> list[Term]:
    """The terms that contain every word typed: matches in the name first, then in the book's name."""
    words = typed.casefold().replace("'", "′").split()

    def holds(*texts: str) -> bool:
        text = " ".join(texts).casefold().replace("'", "′")
        return all(word in text for word in words)

    def rank(term: Term) -> tuple[bool, ...]:
        return term.name.casefold().split() == words, holds(term.name), holds(term.book)

    return sorted((term for term in TERMS if holds(*term)), key=rank, reverse=True)


def definition(name: str) -> str:
    """The first sentence of the glossary's entry, without its full stop."""
    meaning = {term.name: term.meaning for term in TERMS}[name]
    return meaning.partition(". ")[0].removesuffix(".")
