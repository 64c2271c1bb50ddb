"""Changes the items of a TOML array's text. tomlkit's own changes drop or misplace commas and comments."""

from dataclasses import dataclass, field, replace

from tui_dq.level.positions import tokens


@dataclass
class Item:
    text: str
    above: list[str] = field(default_factory=list)  # comments on lines of their own
    beside: str = ""


class ArrayText:
    def __init__(self, source: str) -> None:
        self._opening, self._closing = Item("["), Item("]")
        self._items: list[Item] = []
        self._indents: list[str] = []  # of each line after the first
        last_on_line: Item | None = self._opening
        above: list[str] = []
        inside, depth, start = source[1:-1], 0, 0
        for token in tokens(inside):
            text = inside[token.start() : token.end()]
            if depth == 0 and token.lastgroup == "newline":
                last_on_line = None
                self._indents.append(text[len(text.rstrip(" \t")) :])
            elif depth == 0 and token.lastgroup == "comment":
                if last_on_line:
                    last_on_line.beside = text
                else:
                    above.append(text)
            elif text != ",":
                if depth == 0:
                    start = token.start()
                depth += (text in ("[", "{")) - (text in ("]", "}"))
                if depth == 0:
                    last_on_line, above = Item(inside[start : token.end()], above), []
                    self._items.append(last_on_line)
        self._closing.above = above

    def rewritten(self, items: list[tuple[int | None, str | None]]) -> str:
        """Each item is the index of the old one whose comments it takes, and its text if that is new.

        An array of several lines gets one for each item. The comments of items that go stay in place.
        """
        kept, loose = {index for index, _ in items}, []
        old = {}
        for number, item in enumerate([*self._items, self._closing]):
            loose += item.above
            if number in kept or item is self._closing:
                old[number], loose = replace(item, above=loose), []
            elif item.beside:
                loose.append(item.beside)
        new = [Item("") if index is None else old[index] for index, _ in items]
        new = [replace(item, text=text or item.text) for item, (_, text) in zip(new, items, strict=True)]
        if not self._indents:
            return f"[{', '.join(item.text for item in new)}]"
        indent = max(self._indents, key=len)
        lines = [f"[  {self._opening.beside}".rstrip()]
        for item in new:
            lines += [indent + line for line in (*item.above, f"{item.text},  {item.beside}".rstrip())]
        lines += [indent + comment for comment in old[len(self._items)].above]
        return "\n".join([*lines, self._indents[-1] + "]"])
