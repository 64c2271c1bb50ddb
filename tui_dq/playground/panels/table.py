"""The table view: every table as states by actions, with the latest update's entries marked.

It is drawn from states, labels and action names, never from a map, and reads only the rows shown.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.styles import Role, style
from tui_dq.drawing.text import Block, Line, clamp, cut, fit, padded, right, ruled, shortened, space, width_of
from tui_dq.explaining.entry import Entry
from tui_dq.playground.panels.layers import marks_on, values_of
from tui_dq.playground.scene import Scene
from tui_dq.support.words import place
from tui_dq.world.world import World

AROUND_NUMBER = 3  # columns: two marks, and a space that parts them from the next number's
GAP, WIDE_GAP = 1, 4  # between tables; and between learners, where there is room
TAG_WIDTH = 5  # after a state's label, for s and s′
NOTE_WIDTHS = (6, 5, 4, 3)  # more, in the compact form, for a learner's name and a row's kind of action
NARROWEST_NUMBER, ROOMY_NUMBER = 5, 7
FEWEST_COLUMNS, MOST_MOVES = 4, 9
SHORTEST_BAND = 5  # lines, with the title and the actions' names
FEW_LINES = 8  # To lengthen a shorter band, two marks side by side give up the space between them.
SMALLEST_FIXED, LARGEST_FIXED = 0.005, 1e5  # Beyond these sizes, numbers have exponents.
LEGEND = {Role.SELECT: "selected", Role.EVALUATE: "looked up", Role.WRITE: "written"}


class Part(NamedTuple):
    """Tables of one learner that stand side by side, and share a column of states."""

    learner: int
    tables: Sequence[int]


class Arrangement(NamedTuple):
    bands: list[list[Part]]  # from top to bottom
    columns: int  # in each table
    digits: int  # the width of a number
    gutter: int  # the width of the column of states
    band_height: int
    is_whole: bool  # whether every state is shown
    learner_gap: int = GAP
    is_compact: bool = (
        False  # whether one line has a band's titles and the start's actions, and no other names any
    )
    around: int = AROUND_NUMBER

    @property
    def pitch(self) -> int:
        return self.digits + self.around

    @property
    def table_width(self) -> int:
        return self.columns * self.pitch + GAP

    def width_of(self, band: Iterable[Part]) -> int:
        widths = [self.gutter + len(part.tables) * self.table_width - GAP for part in band]
        return sum(widths) + self.learner_gap * (len(widths) - 1)


class StateRow(NamedTuple):
    state: int
    actions: list[int]  # those shown
    values: list[list[float]]  # by table of the part, and by shown action
    is_named: bool  # whether a line of actions' names comes before it
    follows_gap: bool  # whether states are left out before it


def leaves_room_for_cards(scene: Scene, width: int, above_cards: int) -> bool:
    """Cards never push out a state."""
    return _arrange(scene, width, above_cards, _expected_digits(scene.run.world)).is_whole


def moved(scene: Scene, entry: Entry, down: int, across: int) -> Entry:
    """The entry that an arrow key leads to. Past the end of a row is the same row of the next table."""
    world = scene.run.world
    state = clamp(entry.state + down, 0, world.states - 1)
    count = _count_actions(world, state)
    tables = [(each, table) for each in scene.shown for table in range(scene.run.learners[each].tables)]
    column = tables.index((entry.learner, entry.table)) * count + min(entry.action, count - 1)
    table, action = divmod(clamp(column + across, 0, len(tables) * count - 1), count)
    return Entry(*tables[table], state, action)


class TableView:
    """The tables in one frame."""

    def __init__(self, scene: Scene, cursor: Entry | None, width: int, height: int) -> None:
        self._scene, self._cursor, self._width, self._height = scene, cursor, width, height
        self._marks = {learner: _marks(scene, learner) for learner in scene.shown}
        needed = _expected_digits(scene.run.world)
        while True:  # Wider numbers can change the arrangement, and so which numbers are shown.
            self._arrangement = _arrange(scene, width, height, needed, cursor)
            self._rows = [[self._rows_of(part) for part in band] for band in self._arrangement.bands]
            lines = (line for band in self._rows for rows in band for row in rows for line in row.values)
            self._largest = max((abs(each) for line in lines for each in line), default=0.0)
            if (needed := _digits_for(self._largest)) <= self._arrangement.digits:
                break
        self._spans: list[tuple[int, int, Part, StateRow]] = []  # each row's x and y
        self._drawn_roles: set[Role | None] = set()
        self.block = self._draw()

    def entry_at(self, x: int, y: int) -> Entry | None:
        """A click on a state's label takes its first action."""
        arrangement = self._arrangement
        for left, line, part, row in self._spans:
            if line == y and 0 <= x - left < arrangement.width_of([part]):
                table, within = divmod(max(x - left - arrangement.gutter, 0), arrangement.table_width)
                action = row.actions[min(within // arrangement.pitch, len(row.actions) - 1)]
                return Entry(part.learner, part.tables[table], row.state, action)
        return None

    def _rows_of(self, part: Part) -> list[StateRow]:
        scene, arrangement, world = self._scene, self._arrangement, self._scene.run.world
        if arrangement.is_whole:
            states = list(range(world.states))
        else:
            wanted = [*_tags(scene, part.learner)] or [scene.run.position(part.learner)]
            if self._cursor:
                wanted.insert(0 if self._cursor.learner == part.learner else len(wanted), self._cursor.state)
            room = arrangement.band_height - 1
            states = _in_sight(
                wanted, world.states, room, lambda each: _lines(world, each, arrangement.columns)
            )
        rows = []
        for state, is_named, follows_gap in _with_breaks(world, states, arrangement.columns):
            span = world.row(state)
            values = values_of(scene, part.learner, np.arange(span.start, span.stop))
            actions = list(range(len(values)))
            if len(actions) > arrangement.columns:
                wanted = self._wanted_actions(part.learner, state) or [int(values.sum(axis=1).argmax())]
                actions = _in_sight(wanted, len(actions), arrangement.columns, len)
                values = values[actions]
            by_table = values.T.tolist()
            is_named = is_named and not arrangement.is_compact
            rows.append(StateRow(state, actions, [by_table[t] for t in part.tables], is_named, follows_gap))
        return rows

    def _wanted_actions(self, learner: int, state: int) -> list[int]:
        """The cursor's action, the one taken, and one for each mark: of a mix, the heaviest."""
        cursor, records = self._cursor, self._scene.run.records
        wanted = [cursor.action] if cursor and cursor.state == state else []
        if records and records[learner].update.state == state:
            wanted.append(records[learner].update.action)
        marks = self._marks[learner].items()
        return [*wanted, *{role: action for (_, at, action), role in marks if at == state}.values()]

    def _draw(self) -> Block:
        styles, arrangement = self._scene.styles, self._arrangement
        heights = [
            1 + max(sum(1 + row.is_named + row.follows_gap for row in rows) for rows in band)
            for band in self._rows
        ]
        if not arrangement.is_whole:  # The bands stay put as their rows change.
            heights = [arrangement.band_height] * len(heights)
        spare = self._height - sum(heights)
        has_gaps = spare >= len(heights) - 1
        block: Block = []
        for band, band_rows, height in zip(arrangement.bands, self._rows, heights, strict=True):
            block += [[]] if block and has_gaps else []
            lines: Block = [[] for _ in range(height)]
            left = 0
            for part, rows in zip(band, band_rows, strict=True):
                for y, line in enumerate(self._draw_part(part, rows, left, len(block))[:height]):
                    lines[y] = fit(lines[y], left, styles) + line
                left += arrangement.width_of([part]) + arrangement.learner_gap
            block += lines
        return self._with_legend(block[: self._height])

    def _with_legend(self, block: Block) -> Block:
        """The marks' meanings go below the tables, or else beside the first band."""
        styles = self._scene.styles
        keys = [
            [Segment(" ".join(role.value), styles.chip[role]), Segment(f" {words}   ", styles.dim)]
            for role, words in LEGEND.items()
            if role in self._drawn_roles
        ]
        if len(block) < self._height:
            return [
                *padded(block, min(len(block) + 1, self._height - 1)),
                [each for key in keys for each in key],
            ]
        left = self._arrangement.width_of(self._arrangement.bands[0]) + WIDE_GAP
        if left + max(map(width_of, keys), default=0) <= self._width and len(block) >= SHORTEST_BAND:
            for y, key in enumerate(keys, 2):
                block[y] = fit(block[y], left, styles) + key
        return block

    def _draw_part(self, part: Part, rows: list[StateRow], left: int, top: int) -> Block:
        styles, tags = self._scene.styles, _tags(self._scene, part.learner)
        block = [
            self._draw_heading(part) if self._arrangement.is_compact else self._draw_titles(part, len(rows))
        ]
        for before, row in zip([None, *rows], rows, strict=False):
            if before and row.follows_gap:
                block.append([Segment(f"… {row.state - before.state - 1:,} more", styles.dim)])
            if row.is_named:
                block.append(self._draw_names(part, row))
            self._spans.append((left, top + len(block), part, row))
            block.append(self._draw_row(part, row, tags.get(row.state, "")))
        return block

    def _draw_titles(self, part: Part, rows: int) -> Line:
        """The first title begins above the states and names the learner. The last says what is left out."""
        scene, styles, arrangement = self._scene, self._scene.styles, self._arrangement
        learner, line = scene.run.learners[part.learner], Line()
        states, parts = scene.run.world.states, (each for band in arrangement.bands for each in band)
        tables = sum(len(each.tables) for each in parts if each.learner == part.learner)
        share = f"{rows} of {states:,} states" if rows < states else ""
        if tables < learner.tables:
            share = f"{tables} of {learner.tables} tables"
        for table in part.tables:
            width = arrangement.table_width - GAP
            words = f"table {learner.table_names[table]}" if learner.tables > 1 else ""
            if not line:
                width, words = width + arrangement.gutter, f", {words}" if words else ""
                words = cut(scene.name(part.learner), width - len(words)) + words
            title = [Segment(words, styles.learner(part.learner, bold=True))]
            line += [
                *ruled(title, width, styles, share if table == part.tables[-1] else ""),
                space(GAP, styles),
            ]
        return line[:-1]

    def _draw_heading(self, part: Part) -> Line:
        """The compact form's one line: the learner, and each table's letter before its actions."""
        scene, arrangement, world = self._scene, self._arrangement, self._scene.run.world
        learner, look = scene.run.learners[part.learner], scene.styles.learner(part.learner, bold=True)
        name, names = scene.name(part.learner, is_short=learner.tables > 1), _usual_names(world)
        line = fit([Segment(name, look)], arrangement.gutter - GAP, scene.styles)
        for table in part.tables:
            letter = learner.table_names[table] if learner.tables > 1 else ""
            line += [space(GAP, scene.styles), Segment(letter, look), *self._names(names, len(letter))]
        return line

    def _draw_names(self, part: Part, row: StateRow) -> Line:
        styles, names = self._scene.styles, self._scene.run.world.action_names(row.state)
        share = f"{len(row.actions)} of {len(names)}" if len(row.actions) < len(names) else ""
        each_table = [*self._names([names[action] for action in row.actions]), Segment("│", styles.faint)]
        gutter = fit([Segment(share, styles.dim)], self._arrangement.gutter, styles)
        return (gutter + each_table * len(part.tables))[:-1]

    def _names(self, names: list[str], indent: int = 0) -> Line:
        """Each name ends where its number does. The first gives up the `indent`, and a space after it."""
        styles, room = self._scene.styles, self._arrangement.pitch - 1
        first = right(shortened(names[0], room - indent - bool(indent)), room - indent)
        text = " ".join([first, *(right(shortened(name, room), room) for name in names[1:])])
        return fit([Segment(text, styles.dim)], self._arrangement.table_width - GAP - indent, styles)

    def _draw_row(self, part: Part, row: StateRow, tag: str) -> Line:
        styles, arrangement, cursor = self._scene.styles, self._arrangement, self._cursor
        scheme, marks, pitch = styles.scheme, self._marks[part.learner], arrangement.pitch
        paper = scheme.floor if tag else scheme.paper
        plain, dim = style(scheme.text, paper), style(scheme.dim, paper)
        has_cursor = cursor is not None and (cursor.learner, cursor.state) == (part.learner, row.state)
        world = self._scene.run.world
        label, note = place(world.label(row.state)), ""
        room = arrangement.gutter - len(label)
        if arrangement.is_compact and (kind := _kind_of_actions(world, row.state)):
            note = " " + cut(kind, room - len(tag) - 2)
        line = [
            Segment(label, styles.cursor if has_cursor else plain if tag else dim),
            Segment(note, dim),
            Segment(
                f" {tag}".ljust(room - cell_len(note)),
                style(styles.learner_colour(part.learner), paper, True),
            ),
        ]
        decimals = _decimals_for(self._largest, arrangement.digits)
        for table, values in zip(part.tables, row.values, strict=True):
            role = None
            for action, value in zip(row.actions, values, strict=True):
                # A small value may use the space that parts two marks, unless a mark comes before it.
                longest = arrangement.digits if role else pitch - 2
                text = _as_text(value, decimals, longest)
                role = marks.get((table, row.state, action))
                self._drawn_roles.add(role)
                look = plain if value else dim
                is_cursor = has_cursor and cursor == Entry(part.learner, table, row.state, action)
                if role is None and not is_cursor:
                    line.append(Segment(f"{text} ".rjust(pitch), look))
                    continue
                text = text.join(role.value if role else "  ")
                look = styles.chip[role] if role else styles.on(scheme.faint, bold=True)
                line.append(Segment(" " * (pitch - len(text)), plain))
                line.append(Segment(text, look + styles.underlined if is_cursor else look))
            line.append(Segment(" " * ((arrangement.columns - len(values)) * pitch), plain))
            line.append(Segment("│", style(scheme.faint, paper)))
        return line[:-1]


def _tags(scene: Scene, learner: int) -> dict[int, str]:
    """The states of the latest update."""
    if not scene.run.records:
        return {}
    record = scene.run.records[learner]
    state, following = record.update.state, record.update.next
    if record.terminated:
        return {state: "s"}
    return {state: "s=s′"} if state == following else {state: "s", following: "s′"}


def _marks(scene: Scene, learner: int) -> dict[tuple[int, int, int], Role]:
    """An entry's mark, by table, state and action."""
    return {
        (table, state, action): role
        for table, name in enumerate(scene.run.learners[learner].table_names)
        for state, roles in marks_on(scene, learner, name).items()
        for action, role in roles.items()
    }


# Fitting the tables in


def _arrange(scene: Scene, width: int, height: int, digits: int, cursor: Entry | None = None) -> Arrangement:
    """With as many actions as let every state be shown. Failing that, with the start's, and scrolling."""
    world = scene.run.world
    gutter = _longest_label(world) + TAG_WIDTH
    fitting = max((width - gutter) // (digits + AROUND_NUMBER), 1)
    most = min(world.most_actions, fitting)
    usual = len(_usual_names(world))
    fewest = min(max(usual if usual <= MOST_MOVES else 0, FEWEST_COLUMNS), most)
    parts = [Part(each, range(scene.run.learners[each].tables)) for each in scene.shown]
    for columns in range(most if world.states < height else fewest, fewest - 1, -1):
        arrangement = _banded(parts, Arrangement([], columns, digits, gutter, 0, False), width, height)
        if world.states < height:
            lines = 1 + _lines(world, range(world.states), columns)
            if len(arrangement.bands) * lines <= height:
                return _widened(arrangement._replace(is_whole=True), width)
    if compact := _compacted(world, arrangement, width, height):
        return _widened(compact, width)
    tight = _banded(parts, arrangement._replace(around=AROUND_NUMBER - 1), width, height)
    if arrangement.band_height < FEW_LINES and len(tight.bands) < len(arrangement.bands):
        arrangement = tight
    for kept in range(max(len(part.tables) for part in parts) - 1, 0, -1):
        if arrangement.band_height < SHORTEST_BAND:
            fewer = [_with_fewer_tables(scene, part, kept, cursor) for part in parts]
            arrangement = _banded(fewer, arrangement, width, height)
    return _widened(arrangement, width)


def _compacted(world: World, arrangement: Arrangement, width: int, height: int) -> Arrangement | None:
    """Every state under one line of heading, if that fits and one word can name each row of other actions."""
    if len(arrangement.bands) * (world.states + 1) > height or world.most_actions > arrangement.columns:
        return None
    if any(_kind_of_actions(world, state) is None for state in range(world.states)):
        return None
    for more in NOTE_WIDTHS:
        compact = arrangement._replace(gutter=arrangement.gutter + more, is_whole=True, is_compact=True)
        if max(map(compact.width_of, compact.bands)) <= width:
            return compact
    return None


def _banded(parts: list[Part], arrangement: Arrangement, width: int, height: int) -> Arrangement:
    """Set the tables side by side, and begin a new band where they do not fit."""
    across = max((width - arrangement.gutter + GAP) // arrangement.table_width, 1)
    bands: list[list[Part]] = []
    for learner, tables in parts:
        for first in range(0, len(tables), across):
            part = Part(learner, tables[first : first + across])
            if bands and arrangement.width_of([*bands[-1], part]) <= width:
                bands[-1].append(part)
            else:
                bands.append([part])
    # A blank line parts the bands, unless they are short of lines.
    band_height = max((height + 1) // len(bands) - 1, min(height // len(bands), SHORTEST_BAND), 1)
    return arrangement._replace(bands=bands, band_height=band_height)


def _widened(arrangement: Arrangement, width: int) -> Arrangement:
    """Spend spare width on parting the learners, and then on decimals."""
    digits = range(arrangement.digits, max(arrangement.digits, ROOMY_NUMBER) + 1)
    wider = [arrangement._replace(learner_gap=WIDE_GAP, digits=each) for each in reversed(digits)]
    return next((each for each in wider if max(map(each.width_of, each.bands)) <= width), arrangement)


def _with_fewer_tables(scene: Scene, part: Part, kept: int, cursor: Entry | None) -> Part:
    """Keep the cursor's table, then the written one, then others that are marked."""
    marks = _marks(scene, part.learner)
    wanted = [cursor.table] if cursor and cursor.learner == part.learner else []
    wanted += [table for (table, _, _), role in marks.items() if role is Role.WRITE]
    wanted += [table for table, _, _ in marks]
    return Part(part.learner, sorted([*dict.fromkeys([*wanted, *part.tables])][:kept]))


def _in_sight(wanted: list[int], count: int, room: int, size: Callable[[list[int]], int]) -> list[int]:
    """Of `count` items, the longest pages that hold the wanted ones and fit. The first is wanted most.

    Pages begin at multiples of their length, so that the rows stay still while the agent is among them.
    """
    for length in range(min(room, count), 0, -1):
        firsts = {min(each - each % length, count - length) for each in wanted}
        items = sorted({each for first in firsts for each in range(first, first + length)})
        if len(items) <= room and size(items) <= room:
            return items
    return _in_sight(wanted[:-1], count, room, size) if len(wanted) > 1 else wanted


def _with_breaks(world: World, states: Iterable[int], columns: int) -> Iterator[tuple[int, bool, bool]]:
    """Each state, whether its actions need naming, and whether it follows a gap."""
    before = None
    for names, alike in groupby(states, lambda state: world.names.lists[world.names.list_of_state[state]]):
        for index, state in enumerate(alike):
            yield state, index == 0 or len(names) > columns, before not in (None, state - 1)
            before = state


def _lines(world: World, states: Iterable[int], columns: int) -> int:
    return sum(
        1 + is_named + follows_gap for _, is_named, follows_gap in _with_breaks(world, states, columns)
    )


def _usual_names(world: World) -> list[str]:
    return world.action_names(int(world.starts[0]))


def _kind_of_actions(world: World, state: int) -> str | None:
    """Empty for the usual actions, "exit" for `exit` or `exit 1`, `exit 2` and so on, and otherwise None."""
    names = world.action_names(state)
    if names == _usual_names(world):
        return ""
    kind = names[0].removesuffix(" 1")
    return kind if names in ([kind], [f"{kind} {each + 1}" for each in range(len(names))]) else None


def _count_actions(world: World, state: int) -> int:
    span = world.row(state)
    return int(span.stop - span.start)


def _longest_label(world: World) -> int:
    return len(place((world.height - 1, world.width - 1) if world.has_map else world.states - 1))


# Numbers


def _expected_digits(world: World) -> int:
    """Allow for the largest reward from the first step on, so that the tables seldom have to move."""
    return _digits_for(_largest_reward(world))


@lru_cache(maxsize=1)
def _largest_reward(world: World) -> float:
    return float(np.abs(world.reward_means).max())


def _digits_for(largest: float) -> int:
    """The width that numbers up to this size need, with a sign and a decimal."""
    text = f"{-largest:.1f}" if _is_fixed(largest) else _with_exponent(-largest, 1)
    return max(len(text), NARROWEST_NUMBER)


def _decimals_for(largest: float, digits: int) -> int:
    if not _is_fixed(largest):
        return 1
    return min(digits - len(f"{-largest:.1f}") + 1, 3 if 0 < largest < 1 else 2)


def _is_fixed(size: float) -> bool:
    return size == 0 or SMALLEST_FIXED <= size < LARGEST_FIXED


def _with_exponent(value: float, decimals: int) -> str:
    mantissa, _, exponent = f"{value:.{decimals}e}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


@lru_cache(maxsize=2**12)
def _as_text(value: float, decimals: int, digits: int) -> str:
    """Only 0 reads as 0: a value too small for the decimals gets more, else an exponent, else ≈0."""
    fixed = f"{value + 0.0:.{decimals}f}"
    if value == 0 or (float(fixed) and abs(value) < LARGEST_FIXED and len(fixed) <= digits):
        return fixed
    finer = [f"{value:.{each}f}" for each in range(4, decimals, -1) if abs(value) < 1 and round(value, each)]
    forms = (*finer, _with_exponent(value, 1), _with_exponent(value, 0))
    return next((form for form in forms if len(form) <= digits), "≈0")
