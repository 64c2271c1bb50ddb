"""Finds the lists and strings that may be maps in pasted Python. Nothing is run."""

import re
from collections.abc import Iterator
from itertools import groupby

from tui_dq.importing.printed import Candidate, NumberedRow, drawn_rows
from tui_dq.importing.tokens import Token
from tui_dq.level.error import LevelError
from tui_dq.level.foreign import NUMBER
from tui_dq.wording import quoted

ESCAPES = {"\\t": "\t", "\\r": "", "\\x1b": "\x1b", "\\033": "\x1b"}
ESCAPE = re.compile("|".join(map(re.escape, ESCAPES)))
REARRANGING = re.compile(r"\.(?:T|transpose|reshape|replace)\b")
COMPUTED = "This map is computed, and nothing is run here. Print it in Python, and paste what is printed."
LEFT_OUT = 'NumPy left out part of this map as "...". Print its .tolist(), and paste that.'


def candidates_in(tokens: list[Token]) -> Iterator[Candidate]:
    """Outside any bracket, rows may follow each other without brackets around them."""
    return _candidates(_with_bare_rows_listed(tokens))


def _with_bare_rows_listed(tokens: list[Token]) -> list[Token]:
    groups: list[list[Token]] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_key = following is not None and following.text == ":"
        if groups and not is_key and _is_bare_row(token) and _is_bare_row(groups[-1][-1]):
            groups[-1].append(token)
        else:
            groups.append([token])
    return [each[0] if len(each) == 1 else _listed(each) for each in groups]


def _is_bare_row(token: Token) -> bool:
    return _is_row_of_cells(token) or (token.kind == "string" and "\n" not in token.text)


def _listed(tokens: list[Token]) -> Token:
    """Single cells, as in a quoted CSV file, make a row of each line."""
    if all(map(_is_cell, tokens)):
        lines = groupby(tokens, key=lambda token: token.line)
        tokens = [Token("list", "[", line, items=list(cells)) for line, cells in lines]
    return Token("list", "[", tokens[0].line, items=tokens)


def _is_cell(token: Token) -> bool:
    is_short = len(token.text) <= 1 or re.fullmatch(NUMBER, token.text) is not None
    return token.kind == "number" or (token.kind == "string" and is_short)


def _is_row_of_cells(token: Token) -> bool:
    return token.kind == "list" and any(map(_is_cell, token.items))


def _candidates(tokens: list[Token]) -> Iterator[Candidate]:
    for index, token in enumerate(tokens):
        if rows := _split_rows(tokens[index : index + 2]):
            found = [Candidate(token.line, rows)]
        elif token.kind == "string":
            found = [Candidate(token.line, _string_rows(token))]
        elif _is_list_of_rows(token):
            found = [_listed_rows(token)]
        else:
            found = list(_candidates(token.items))
        for candidate in found:
            if _is_operand(tokens, index):
                candidate.error = LevelError(COMPUTED, "", token.line)
            yield candidate


def _is_list_of_rows(token: Token) -> bool:
    """Lists of whole maps, of dictionaries and comprehensions are not: the map is further in."""
    return token.kind == "list" and not any(
        (item.kind == "list" and item.items and not _is_row_of_cells(item))
        or (item.kind, item.text) in (("word", "for"), ("group", "{"))
        or (item.kind, item.text) == ("symbol", "=")
        for item in token.items
    )


def _is_operand(tokens: list[Token], index: int) -> bool:
    neighbours = tokens[max(index - 1, 0) : index] + [
        token for token in tokens[index + 1 : index + 2] if not token.is_first
    ]
    return any(token.kind == "symbol" and token.text in "+*" for token in neighbours) or any(
        not token.is_first and ((token.kind, token.text) == ("group", "[") or REARRANGING.match(token.text))
        for token in tokens[index + 1 : index + 2]
    )


def _split_rows(tokens: list[Token]) -> list[NumberedRow]:
    """The rows of `"SF HG".split()`. Single cells are left as one row."""
    match tokens:
        case [Token(kind="string", text=text, line=line), Token(text=".split")] if "\n" not in text:
            words = re.split(r"[\s,;/|]+|\\n", text.strip())
            if all(len(word) > 1 for word in words):
                return [(line, word) for word in words]
    return []


def _string_rows(token: Token) -> list[NumberedRow]:
    lines = enumerate(ESCAPE.sub(lambda escape: ESCAPES[escape[0]], token.text).split("\n"), token.line)
    return drawn_rows((line, row) for line, text in lines for row in text.removesuffix("\\").split("\\n"))


def _listed_rows(token: Token) -> Candidate:
    candidate, unexpected = Candidate(token.line, []), []
    for item in token.items:
        if item.kind == "string":
            candidate.rows += _string_rows(item) or [(item.line, item.text)]
        elif item.kind == "list":
            candidate.rows.append((item.line, [cell.text for cell in item.items]))
            unexpected += [cell for cell in item.items if cell.kind not in ("string", "number")]
        else:
            unexpected.append(item)
    if unexpected:
        fix = "Paste a list of strings, or a list of lists of strings and numbers."
        reason = f"{quoted(unexpected[0].text)} does not belong here. {fix}"
        candidate.error = LevelError(
            LEFT_OUT if unexpected[0].text == "..." else reason, "", unexpected[0].line
        )
    return candidate
