"""Updates as `trace` prints them in words, from the same fields as its JSON."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from tui_dq.formatting import factor, number, place, signed
from tui_dq.runs.selection import Kind, Reasons
from tui_dq.runs.trace_fields import epsilon_greedy_choice
from tui_dq.runs.tracing import Updates, lines_of
from tui_dq.text.lookups import weight
from tui_dq.text.narration import move_in_words
from tui_dq.wording import listed
from tui_dq.world.world import World


class TraceInWords:
    def __init__(self, world: World, label_width: int) -> None:
        self._world, self._label_width = world, label_width
        self._move = lru_cache(maxsize=2**16)(partial(move_in_words, world))  # A run repeats its moves.

    def lines(self, updates: Updates) -> Iterator[str]:
        columns, label = updates.columns, updates.learner.label.ljust(self._label_width)
        moves = map(self._move, columns.state, columns.action, columns.outcome, columns.next)
        for line, move, reasons in zip(lines_of(self._world, updates), moves, updates.reasons, strict=True):
            cut = "cut off by the step limit, which is no ending; " if line.truncated else ""
            yield (
                f"step {line.step}  episode {line.episode}  {label}  "
                f"{place(line.state)} {reasons.choice}: {move}, r = {signed(line.reward)}; "
                f"{cut}{_lookup(line, reasons)}; target {number(line.target, 3)}, α {factor(line.alpha)}; "
                f"{line.updated} {number(line.old, 3)} → {number(line.new, 3)}\n"
            )


def _lookup(line: Any, reasons: Reasons) -> str:
    if line.terminated:
        return "the episode ends, so the lookup is 0"
    _, kind, tied, is_evaluated = reasons
    what, value = "it", number(line.lookup, 3)
    if kind is Kind.HIGHEST:
        selected = f"{line.selector} selects {line.selected}" + (f" from a tie of {tied}" if tied > 1 else "")
    elif kind is Kind.MIX:
        what, selected = "the mix", f"π weights {_weights_in_short(line.weights)}"
    elif kind is Kind.NEXT_ACTION:
        selected = f"a′ is {line.selected} ({epsilon_greedy_choice(line.selected_explored, tied)})"
    else:
        selected = f"the rule selects {line.selected}, not the highest in {line.selector}"
    if not is_evaluated:
        return f"{selected}, but the rule looks up {value}"
    return f"{selected}, {line.evaluator} evaluates {what} at {value}"


def _weights_in_short(weights: dict[str, float]) -> str:
    """Such as `up 0.925 and 3 actions 0.025 each`."""
    groups: dict[float, list[str]] = {}
    for name, chance in weights.items():
        if chance > 0:
            groups.setdefault(chance, []).append(name)
    parts = [
        f"{names[0]} {weight(chance)}" if len(names) == 1 else f"{len(names)} actions {weight(chance)} each"
        for chance, names in sorted(groups.items(), reverse=True)
    ]
    return listed(parts if len(parts) <= 4 else [*parts[:3], "the rest less"], "and")
