"""An account of a value's error as lines of text, for the why screen, the why command and lessons."""

from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import CellDetail
from tui_dq.drawing.maps.render import Overlay, Sheet, Values, draw_map, fit_window
from tui_dq.drawing.maps.scale import scale_of
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, draw_signed_bar, fit, heading, padded, right, space, wrapped
from tui_dq.explaining.account import Account, LuckyStep
from tui_dq.explaining.words import PART_NAMES, Figures, decimals_for, fixed, parts_shown, question, sentence
from tui_dq.learning.learner import full_names
from tui_dq.runs.run import Run
from tui_dq.support.words import counted
from tui_dq.world.world import Cell, World

GAP = 2
NAMES_WIDTH = max(map(len, PART_NAMES.values()))
NARROWEST_COLUMN, WIDEST_COLUMN = 22, 90
IN_TABLE = len(" in table Q")
MAP_TITLE, SHORT_TITLE = "Where the luck fell", "Luck by cell"


def draw_answer(account: Account, width: int, styles: Styles, gap: int = 0) -> Block:
    """The question in bold, `gap` blank lines, and the sentence that answers it."""
    text = question(account)
    lines = [text] if cell_len(text) <= width else text.replace("? It is", "?\nIt is").splitlines()
    asked = [row for line in lines for row in wrapped(line, width, styles.bold)]
    return padded(asked, len(asked) + gap) + wrapped(sentence(account), width, styles.text)


def columns_that_fit(accounts: Sequence[Account], width: int) -> int:
    narrowest = max(NARROWEST_COLUMN, _figure_width(_figures(accounts)) + IN_TABLE)
    return max((width - NAMES_WIDTH) // (narrowest + GAP), 1)


def _figures(accounts: Sequence[Account]) -> list[Figures]:
    return [Figures.of(account, Figures.of(accounts[0]).decimals) for account in accounts]


def _figure_width(everyone: Sequence[Figures]) -> int:
    return max(
        len(each.signed(size)) for each in everyone for size in (each.value, each.error, *each.parts.values())
    )


def draw_parts(accounts: Sequence[Account], shown: slice, width: int, styles: Styles) -> Block:
    """A column of signed bars for each account shown, all on one scale and with the first's decimals."""
    everyone, names = _figures(accounts), parts_shown(accounts)
    sizes = [0.0, *(size for each in everyone for size in (each.error, *each.parts.values()))]
    figure_width = _figure_width(everyone)
    room = (width - NAMES_WIDTH) // min(len(accounts), columns_that_fit(accounts, width)) - GAP
    room = max(min(room, WIDEST_COLUMN), figure_width + IN_TABLE)
    learner_names = full_names([each.learner for each in accounts])
    titles = [
        wrapped(name, room, styles.learner(each.entry.learner, bold=True))
        for name, each in zip(learner_names[shown], accounts[shown], strict=True)
    ]
    tallest = max(map(len, titles))
    labels = [""] * tallest + ["the value", *(PART_NAMES[name] for name in names), "in all: value − truth"]
    block = [[Segment(label.ljust(NAMES_WIDTH), styles.text)] for label in labels]
    for account, figures, title in zip(accounts[shown], everyone[shown], titles, strict=True):
        table = account.learner.table_names[account.entry.table]
        value = f"{right(figures.plain(figures.value), figure_width)} in table {table}"
        column: Block = [*([] for _ in range(tallest - len(title))), *title, [Segment(value, styles.text)]]
        rows = [(figures.parts[name], styles.text, styles.dim) for name in names]
        # An error is bad on either side of the truth.
        for size, its_style, colour in (*rows, (figures.error, styles.bold, styles.bad)):
            bar = draw_signed_bar(size, min(sizes), max(sizes), room - figure_width - 1, colour, styles)
            column.append([Segment(f"{right(figures.signed(size), figure_width)} ", its_style), *bar])
        for line, cell in zip(block, column, strict=True):
            line += [space(GAP, styles), *fit(cell, room, styles)]
    return block


def draw_steps(run: Run, account: Account, shown: range, styles: Styles) -> Block:
    """Column names, some of the luckiest steps, and all the others summed."""
    figures = Figures.of(account)
    decimals = max(figures.decimals, decimals_for(abs(account.steps[0].luck)))
    lucks = [round(each.luck, decimals) for each in account.steps]
    in_all = figures.parts["luck"] if decimals == figures.decimals else account.luck
    others = account.steps_with_luck - len(shown)
    rows = [[f"{each.step:,}", each.chain[0].entry.name(run)] for each in account.steps]
    rows.append(["", counted(others, "other")])
    for row, luck in zip(rows, [*lucks, in_all - sum(lucks[index] for index in shown)], strict=True):
        row.append(fixed(luck, decimals, with_sign=True))
    names, *lines, summed = _aligned([["step", "wrote", "added"], *rows], styles)
    return [names, *(lines[index] for index in shown), *([summed] if others else [])]


def draw_chain(run: Run, lucky: LuckyStep, shown: range, styles: Styles) -> Block:
    """Column names, some links of a step's chain, and what follows them."""
    rows = [[f"{link.step:,}", link.entry.name(run), _weight(link.share)] for link in lucky.chain]
    names, *lines = _aligned([["step", "wrote", "weight"], *rows], styles)
    block = [names, *(lines[index] for index in shown)]
    if not lucky.is_chain_whole:
        block.append([Segment("and more links", styles.dim)])
    elif shown.stop < len(lines):
        block.append([Segment(f"and {counted(len(lines) - shown.stop, 'more link')}", styles.dim)])
    return block


def draw_moves(moves: Sequence[tuple[int, float, float]], styles: Styles) -> Block:
    """Column names, and each update's step, old value, new value and change."""
    sizes = [abs(new - old) for _, old, new in moves]
    decimals = min(decimals_for(min(sizes)), decimals_for(max(sizes)) + 1)
    rows = [
        [f"{step:,}", fixed(old, decimals), fixed(new, decimals), fixed(new - old, decimals, with_sign=True)]
        for step, old, new in moves
    ]
    return _aligned([["step", "old", "new", "change"], *rows], styles, name_column=None)


def _weight(share: float) -> str:
    return f"{share:.2%}" if abs(share) >= 1e-4 else "<0.01%"


def _aligned(rows: list[list[str]], styles: Styles, name_column: int | None = 1) -> Block:
    """Numbers are aligned on the right, and names on the left. The first row names the columns."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    block = []
    for index, row in enumerate(rows):
        cells = [
            set_cell_size(text, width) if column == name_column else right(text, width)
            for column, (text, width) in enumerate(zip(row, widths, strict=True))
        ]
        block.append([Segment((" " * GAP).join(cells), styles.text if index else styles.dim)])
    return block


def draw_luck_map(
    world: World, account: Account, chosen: Cell, width: int, height: int, styles: Styles
) -> Block:
    """A map of the luck by cell. If the level does not fit, it shows the part around the chosen cell."""
    window, size = fit_window(world, width, height - 1, chosen)
    if not window.is_whole:
        window, size = fit_window(world, width, height - 2, chosen)
    luck, most = account.luck_by_state[window.patch.states], float(abs(account.luck_by_state).max())
    as_text = partial(fixed, decimals=max(Figures.of(account).decimals, decimals_for(most)), with_sign=True)
    if len(as_text(-most)) >= size.width:
        size = size._replace(detail=CellDetail.ARROW)
    sheet, scale = Sheet(luck, luck[:, None], None), scale_of(account.luck_by_state)
    block = [heading(MAP_TITLE if len(MAP_TITLE) <= width else SHORT_TITLE, width, styles)]
    block += draw_map(window, size, styles, Values(sheet, scale, as_text), Overlay(chosen))
    if not window.is_whole:
        block += wrapped(window.extent(width), width, styles.dim)
    return block
