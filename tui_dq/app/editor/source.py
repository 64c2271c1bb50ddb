"""The draft as text, kept in step with the drawing."""

from textual.widgets import TextArea

from tui_dq.editing.sketch import BOM, Sketch
from tui_dq.level.checks import HIDDEN


def _shown(sketch: Sketch) -> str:
    return HIDDEN.sub("\ufffd", sketch.text.removeprefix(BOM))


class LevelText(TextArea):
    DEFAULT_CSS = """
    LevelText, LevelText:focus {
        width: 1fr; height: 1fr; padding: 0; background: $background; scrollbar-size: 1 1;
        border: round $foreground 30%; border-title-style: bold; border-subtitle-color: $text-muted;
    }
    LevelText:focus { border: round $foreground; }
    """

    def __init__(self) -> None:
        super().__init__(soft_wrap=False, show_line_numbers=True, id="source")
        self.border_title, self.border_subtitle = "Text", "esc closes"
        self.display = self.can_focus = False
        self._sketch: Sketch | None = None
        self._text = ""

    def follow(self, sketch: Sketch) -> None:
        """Show a change that was made somewhere else."""
        if sketch is not self._sketch:
            location, self._sketch = self.cursor_location, sketch
            self.load_text(_shown(sketch))
            self._text = self.text
            self.move_cursor(location)

    def typed(self) -> Sketch | None:
        """The sketch that typing has made, if it has changed anything."""
        if self._sketch is None or self.text == self._text:
            return None
        self._text, old = self.text, self._sketch
        self._sketch = Sketch.of(old.bom + self._text, old.is_toml)
        return self._sketch
