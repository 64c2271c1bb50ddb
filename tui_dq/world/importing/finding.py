"""Finds the one map in a file, a Python program or a program's output. Python is parsed, and never run."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from tui_dq.support.words import quoted
from tui_dq.world.importing.formats import Format
from tui_dq.world.level.foreign import ANNOTATION, NUMBER, TEST_FILE_GRID
from tui_dq.world.level.map_text import BLANKS
from tui_dq.world.level.schema import MAX_SIDE
from tui_dq.world.level.source import NEWLINE, LevelError

SEPARATORS = BLANKS + ","
STRING = re.compile(r"""'''|(["']).*?\1""")
PROMPT = re.compile(r"\s*(?:>>>|In \[\d*\]:) ?")
CONTINUATION = re.compile(r"\s*\.\.\.(?::| (?=.*\S))")
RESULT = re.compile(r"^Out ?\[\d+\]:")
IPYTHON_COMMAND = re.compile(r"^[%!]+[a-z].*", re.MULTILINE)
# NumPy prints arrays without commas, so Python would join the strings of a row.
PRINTED_ITEM = rf"""b?'[^'\n]*+'|b?"[^"\n]*+"|\.\.\.|{NUMBER}"""
PRINTED_ARRAY = re.compile(rf"\[(?:{PRINTED_ITEM}|[\[\]\s])*+")
BEFORE_NEXT_ITEM = re.compile(rf"(?:{PRINTED_ITEM}|\])(?=(\s++[^\]])?)")
MAX_TOKENS = 5 * MAX_SIDE**2  # The syntax tree takes far more memory than the text.

WRAPPERS = {"list", "tuple", "str_", "bytes_", "array", "asarray"}  # These keep the cells as they are.
REARRANGING = {"T", "transpose", "reshape", "replace"}
COMPUTED = "This map is computed, and nothing is run here. Print it in Python, and paste what is printed."
LEFT_OUT = 'NumPy left out part of this map as "...". Print its .tolist(), and paste that.'
TOO_LARGE = "This is too long or too deeply nested. Paste only the map."

# The line of a row, and its text or its cells.
NumberedRow = tuple[int, str | list[str]]
Lines = list[tuple[int, str]]


@dataclass
class _Candidate:
    """Rows that may be a map. If they are the map, `error` says why it cannot be read."""

    line: int
    rows: list[NumberedRow]
    error: LevelError | None = None


def find_map(source: Format, text: str) -> tuple[list[NumberedRow], list[ast.stmt]]:
    """The map's rows, and any program around it."""
    lines, program = list(enumerate(NEWLINE.split(text), 1)), list[ast.stmt]()
    text = NEWLINE.sub("\n", text)
    if sum(1 for _ in re.finditer(r"""\w+|[^\s"']""", text)) > MAX_TOKENS:
        raise LevelError(TOO_LARGE, "", 1)
    if any(PROMPT.match(content) for _, content in lines):
        program, output = _split_session(lines)
        candidates = [*_candidates_in(program), *_output_blocks(output)]
    elif TEST_FILE_GRID.search(text):
        # A CS188 test file is Python but for its key `class`. Its `policy` looks much like its `grid`.
        program = _parse(re.sub(r"(?m)^class:", "class_:", text))
        candidates = _candidates_in([each for each in program if ast.unparse(each).startswith("grid:")])
    elif STRING.search(text):
        program = _parse(text)
        candidates = _candidates_in(program)
    elif ANNOTATION.search(text) or _are_whole_maps(_output_blocks(lines)):
        candidates = _output_blocks(lines)
    else:
        return _drawn_rows(lines), []
    return _only_map(source, candidates), program


def _are_whole_maps(blocks: list[_Candidate]) -> bool:
    return len(blocks) > 1 and all(len(block.rows) > 1 and _has_start(block) for block in blocks)


def _has_start(candidate: _Candidate) -> bool:
    return any("S" in row for _, row in candidate.rows)


def _only_map(source: Format, candidates: list[_Candidate]) -> list[NumberedRow]:
    """The same map may appear many times. If none looks like a map, the largest is read for its errors."""
    maps = sorted((each for each in candidates if _looks_like_map(source, each)), key=lambda each: each.line)
    if any(len(each.rows) > 1 and _has_start(each) for each in maps):
        # Beside a whole map, "GH" or ["G", "H"] only lists some kinds of cell.
        maps = [each for each in maps if _has_start(each) or not _is_one_line(_cells(source, each))]
    if not maps:
        maps = [each for each in candidates if len(each.rows) > 1 or each.error or len(candidates) == 1]
        maps = sorted(maps, key=lambda each: -len(each.rows))[:1]
    if not maps:
        raise LevelError("There is no map here. Paste its rows, or a list of them.", "", 1)
    first = _cells(source, maps[0])
    for each in maps:
        if each.error:
            raise each.error
        if _cells(source, each) != first:
            reason = f"This is a second map, after one on line {maps[0].line}. Keep only the one to import."
            raise LevelError(reason, "", each.line)
    return maps[0].rows


def _is_one_line(cells: list[list[str]]) -> bool:
    return len(cells) == 1 or all(len(row) == 1 for row in cells)


def _cells(source: Format, candidate: _Candidate) -> list[list[str]]:
    return [source.cells_of(row) if isinstance(row, str) else row for _, row in candidate.rows]


def _looks_like_map(source: Format, candidate: _Candidate) -> bool:
    """Most of its cells are the format's, so that a map with a typing error still counts."""
    cells = [cell for row in _cells(source, candidate) for cell in row]
    known = sum(cell in source.cells for cell in cells)
    exits = sum(re.fullmatch(NUMBER, cell) is not None for cell in cells) if source.has_exits else 0
    # One character, a ruled line or a list of numbers is no map.
    is_varied = len(set(cells)) > 1 or len(candidate.rows) > 1
    return known > 0 and is_varied and 2 * (known + exits) > len(cells)


def _drawn_rows(lines: Iterable[tuple[int, str]]) -> list[NumberedRow]:
    """The lines from the first that is drawn on to the last, without colours and Gymnasium's notes."""
    rows = [(line, ANNOTATION.sub("", content)) for line, content in lines]
    drawn = [index for index, (_, content) in enumerate(rows) if content.strip(SEPARATORS)]
    return list(rows[drawn[0] : drawn[-1] + 1]) if drawn else []


def _output_blocks(lines: Lines) -> list[_Candidate]:
    """Each block of output between blank lines, prompts and lines such as "(Down)"."""
    groups = groupby(_drawn_rows(lines), key=lambda row: bool(str(row[1]).strip()))
    blocks = [list(rows) for is_drawn, rows in groups if is_drawn]
    return [_Candidate(rows[0][0], rows) for rows in blocks]


def _split_session(lines: Lines) -> tuple[list[ast.stmt], Lines]:
    """An interactive session's Python, typed or printed, and the rest of its output."""
    python, output = [], []
    is_input = False
    for line, content in lines:
        prompt = PROMPT.match(content) or (CONTINUATION.match(content) if is_input else None)
        is_input = prompt is not None
        content = content[prompt.end() :] if prompt else RESULT.sub("", content)
        is_python = is_input or bool(re.search(r"""["'\[\]]""", ANNOTATION.sub("", content)))
        python.append((is_input, line, content if is_python else ""))
        output.append((line, "" if is_python else content))
    program = []
    for is_input, group in groupby(python, key=lambda each: each[0]):
        _, numbers, contents = zip(*group, strict=True)
        try:
            program += _parse("\n".join(contents), numbers[0])
        except LevelError:
            if is_input:  # Output may be anything, such as a warning.
                raise
    return program, output


def _parse(text: str, first_line: int = 1) -> list[ast.stmt]:
    """Parse a program, or a part of one: an indented block, a dictionary's items or a call's arguments."""
    text = PRINTED_ARRAY.sub(_with_commas, IPYTHON_COMMAND.sub("", text))
    unindented = re.sub(r"(?m)^[ \t]+", "", text)
    errors = []
    # Each form has one line before the text.
    for form in (f"\n{text}", f"with f:\n{text}", f"\n{unindented}", f"{{\n{text}\n}}", f"f(\n{text}\n)"):
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.increment_lineno(ast.parse(form), first_line - 2).body
        except SyntaxError as error:
            errors.append(error)
        except (MemoryError, RecursionError):
            raise LevelError(TOO_LARGE, "", first_line) from None
        else:
            match body:
                case [ast.With() as added, *rest] if added.lineno < first_line:
                    return added.body + rest
            return body
    cause = next((each for each in errors[:2] if not isinstance(each, IndentationError)), errors[0])
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", cause.msg).rstrip(".?")
    line = first_line + max((cause.lineno or 0) - 2, 0)
    raise LevelError(f"This is not valid Python: {reason}. Correct it, or paste only the map.", "", line)


def _with_commas(array: re.Match[str]) -> str:
    return BEFORE_NEXT_ITEM.sub(lambda item: f"{item[0]}," if item[1] else item[0], array[0])


def _candidates_in(program: list[ast.stmt]) -> list[_Candidate]:
    """Rows may also follow each other line by line, with no brackets around them."""
    found: list[_Candidate] = []
    for are_rows, group in groupby(program, key=lambda statement: bool(_bare_rows(statement))):
        statements = list(group)
        if are_rows and len(statements) > 1:
            found.append(
                _listed_rows(statements[0], [row for each in statements for row in _bare_rows(each)])
            )
        else:
            found += [candidate for each in statements for candidate in _candidates(each)]
    return found


def _bare_rows(statement: ast.stmt) -> list[ast.expr]:
    """The rows of a statement that holds nothing else."""
    if not isinstance(statement, ast.Expr):
        return []
    value = _unwrapped(statement.value)
    rows = _items(value) if isinstance(value, ast.Tuple) and not _is_row_of_cells(value) else [value]
    are_rows = all(_is_row_of_cells(row) or "\n" not in (string_of(row) or "\n") for row in rows)
    return rows if are_rows else []


def _candidates(node: ast.AST, is_computed: bool = False) -> Iterator[_Candidate]:
    """Each string and list of rows in a node."""
    if isinstance(node, ast.expr):
        node = _unwrapped(node)
        if (candidate := _as_candidate(node)) is not None:
            if is_computed:
                candidate.error = LevelError(COMPUTED, "", node.lineno)
            yield candidate
            return
    if isinstance(node, ast.Attribute):
        is_computed = node.attr in REARRANGING
    elif isinstance(node, ast.BinOp | ast.Subscript | ast.JoinedStr):
        is_computed = True
    for child in [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node):
        yield from _candidates(child, is_computed)


def _as_candidate(node: ast.expr) -> _Candidate | None:
    match node:
        case ast.Constant(value=str() | bytes()):
            return _Candidate(node.lineno, _string_rows(node))
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()) if all(map(_may_be_row, _items(node))):
            return _listed_rows(node, _items(node))
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="split")):
            words = re.split(r"[\s,;/|]+", text.strip())
            if "\n" not in text and all(len(word) > 1 for word in words):  # Single cells are one row.
                return _Candidate(node.lineno, [(node.lineno, word) for word in words])
    return None


def _may_be_row(node: ast.expr) -> bool:
    """False for an item that may hold a whole map."""
    holds_lists = (isinstance(each, ast.List | ast.Tuple | ast.Dict) for each in ast.walk(node))
    return _is_row_of_cells(node) or not any(holds_lists)


def _is_row_of_cells(node: ast.expr) -> bool:
    cells = map(literal_text, _items(node))
    return any(cell is not None and (len(cell) <= 1 or re.fullmatch(NUMBER, cell)) for cell in cells)


def _string_rows(node: ast.expr) -> list[NumberedRow]:
    rows = NEWLINE.split(string_of(node) or "")
    first = (node.end_lineno or node.lineno) - len(rows) + 1  # A backslash may follow the opening quotes.
    return _drawn_rows((max(line, node.lineno), row) for line, row in enumerate(rows, first))


def _listed_rows(start: ast.expr | ast.stmt, items: list[ast.expr]) -> _Candidate:
    candidate, unexpected = _Candidate(start.lineno, []), []
    for item in items:
        if (text := string_of(item)) is not None:
            candidate.rows += _string_rows(item) or [(item.lineno, text)]
        elif cells := _items(item):
            candidate.rows.append((item.lineno, [literal_text(cell) or "" for cell in cells]))
            unexpected += [cell for cell in cells if literal_text(cell) is None]
        else:
            unexpected.append(item)
    if unexpected:
        fix = "Paste a list of strings, or a list of lists of strings and numbers."
        code = ast.unparse(unexpected[0])
        reason = LEFT_OUT if code == "..." else f"{quoted(code)} does not belong here. {fix}"
        candidate.error = LevelError(reason, "", unexpected[0].lineno)
    return candidate


def _items(node: ast.expr) -> list[ast.expr]:
    return list(map(_unwrapped, node.elts)) if isinstance(node, ast.List | ast.Tuple) else []


def _unwrapped(node: ast.expr) -> ast.expr:
    """The argument of a call such as `list("SF")` or `np.array([...], dtype="c")`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *_]) if (
            name in WRAPPERS
        ):
            return _unwrapped(first)
    return node


def string_of(node: ast.AST) -> str | None:
    """The value of a string or bytes literal."""
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return value if isinstance(value, str) else None


def literal_text(node: ast.expr) -> str | None:
    """The value of a string literal, or a number as text."""
    match node:
        case ast.Constant(value=int() | float()) | ast.UnaryOp(operand=ast.Constant(value=int() | float())):
            return ast.unparse(node)
    return string_of(node)
