"""A rule file with the rule left out, for a student to fill in."""

from textwrap import fill

from tui_dq.learning.learner import parse_labels
from tui_dq.learning.rule_checks.mistakes import READINGS
from tui_dq.support.errors import InputError
from tui_dq.teaching.marking.mark import one_learner

# All that differs between tasks is what the rule is given, and any choice that its source leaves open.
BLANK = '''\
from tui_dq import Lookup, Tables, Transition, rule


@rule({declaration})
def my_rule(
    tables: Tables, coin: int, transition: Transition{options}
) -> Lookup:
    """Write {title} here.
{readings}
    To try it: tui-dq check-rule FILE --meant {meant}
    """
    # You are given these. A rule may need only some of them.
    #   tables[i]   table number i at the next cell: a row, with a value for each action
    #   coin        the number of a table, from 0, drawn at random
    #   transition  .action, .reward, .here, .next_action, .epsilon, .counts, .previous
    #
    # tables has len(), .mean(), .minimum() and .mean_without(i).
    # A row has [action], + - * /, .max(), .min(), .argmax(), .argmin(),
    # .epsilon_greedy(epsilon), .expectation(chances) and .blend(row, share).
    #
    # Random draws are not allowed, so that a run can be replayed. The coin and
    # .next_action are drawn for you, and .argmax() breaks ties at random.
    #
    # Return Lookup(updated=..., selector=..., selected=..., evaluator=..., value=...):
    #   updated     the row of the table that learns
    #   selector    the row that selects an action at the next cell
    #   selected    that action, or a row with a chance for each action
    #   evaluator   the row that says what the selection is worth
    #   value       the number that goes into the target, reward + gamma * value
    raise NotImplementedError("Replace this line with the rule.")
'''


def blank_rule_file(meant: str) -> str:
    """The blank file for `meant`, which is a built-in rule with any options."""
    if any(label.is_file for label in parse_labels(meant)):
        raise InputError("--blank takes a built-in rule, such as sarsa. To write a file, use -o FILE.")
    learner = one_learner(meant)
    rule = learner.rule
    acts_on = "" if rule.acts_on == "mean" else f', acts_on="{rule.acts_on}"'
    return BLANK.format(
        declaration=f"tables={learner.tables}{acts_on}",
        options="".join(f", {name}: float = {value}" for name, value in learner.rule_options.items()),
        title=rule.title,
        readings="".join(
            f"\n{fill(each.sentence, 84, initial_indent='    ', subsequent_indent='    ')}\n"
            for each in READINGS
            if each.built_in is rule
        ),
        meant=":".join([rule.name, *(f"{name}={value}" for name, value in learner.typed.options)]),
    )
