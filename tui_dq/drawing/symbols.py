"""An update in the symbols of Sutton and Barto, read from its record, each term in its role's colour."""

from collections.abc import Iterator

from rich.segment import Segment

from tui_dq.ascii_output import ASSIGN, is_ascii_output
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Line, first_fit
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, selection_of


def target_in_symbols(record: Record, width: int, styles: Styles) -> Line:
    start = [Segment("target = ", styles.dim), Segment("r", styles.text)]
    if record.lookup is None:
        return [*start, Segment(", as nothing follows", styles.dim)]
    lookups = _lookups(selection_of(record), styles)
    return first_fit(width, ([*start, Segment(" + γ ", styles.text), *each] for each in lookups))


def assigning(entry: str) -> str:
    """`entry ← `. With --ascii, := is written over the arrow and its space, so another space follows."""
    return f"{entry} {ASSIGN} " if is_ascii_output() else f"{entry} {ASSIGN}"


def write_in_symbols(record: Record, styles: Styles) -> Line:
    entry = f"{record.updated}(s,a)"
    return [
        Segment(assigning(entry), styles.role[Role.WRITE]),
        Segment(f"{entry} + α (target − {entry})", styles.text),
    ]


def _lookups(selection: Selection, styles: Styles) -> Iterator[Line]:
    """Ways to write the lookup, the fullest first. A row that is not simply a table goes by its name."""

    def selects(text: str) -> Segment:
        return Segment(text, styles.role[Role.SELECT])

    def evaluates(text: str) -> Segment:
        return Segment(text, styles.role[Role.EVALUATE])

    def value_of(action: str) -> Line:
        if len(evaluator) == 1:
            return [evaluates(f"{evaluator}(s′, "), selects(action), evaluates(")")]
        return [evaluates(f"{evaluator} at "), selects(action)]

    selector, evaluator = name_of(selection.selector), name_of(selection.evaluator)
    row = f"{selector}(s′,·)" if len(selector) == 1 else selector
    if selection.is_evaluated:
        if selection.kind is Kind.MIX:
            yield [evaluates("Σ "), selects("π(a′) "), *value_of("a′")]
        elif selection.kind is Kind.NEXT_ACTION:
            yield value_of("a′")
        elif selection.is_own_max:
            yield [selects("max "), evaluates(row)]
        else:
            if selection.kind is Kind.HIGHEST:
                yield value_of(f"argmax {row}")
                yield value_of(f"argmax {selector}")
            yield value_of("selected")
    yield [evaluates("lookup")]
