"""Picks a level, with a preview of each."""

from rich.segment import Segment
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList

from tui_dq.app.dialogs.dialog import Dialog
from tui_dq.app.drawing.text import heading, wrapped
from tui_dq.app.maps.preview import draw_preview
from tui_dq.app.panel import Panel, ink_of
from tui_dq.level.catalog import bundled_levels
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.runs.numbers import factor
from tui_dq.world.world import World


class LevelPicker(Dialog[Level]):
    DEFAULT_CSS = """
    LevelPicker > Vertical { width: 110; height: 32; }
    LevelPicker OptionList { width: 20; height: 100%; max-height: 100%; padding: 0 1 0 0; }
    LevelPicker Panel { width: 1fr; height: 100%; }
    """
    heading = "Levels"
    keys = "↑↓ choose · enter opens · esc closes"

    def __init__(self, current: str) -> None:
        super().__init__()
        self._paths = bundled_levels()
        self._list = OptionList(*map(Content, self._paths))
        self._list.highlighted = list(self._paths).index(current) if current in self._paths else 0
        self._preview = Panel()

    def body(self) -> ComposeResult:
        yield Horizontal(self._list, self._preview)

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_option_list_option_highlighted(self) -> None:
        self._draw()

    def on_option_list_option_selected(self) -> None:
        self.dismiss(self._highlighted())

    def _highlighted(self) -> Level:
        return read_level(list(self._paths.values())[self._list.highlighted or 0])

    def _draw(self) -> None:
        (width, height), ink = self._preview.size, ink_of(self.app)
        if width > 0:
            world = World(self._highlighted())
            level, learning = world.level, world.level.learning
            settings = f"γ {factor(learning.gamma)}  α {learning.alpha}  ε {learning.epsilon}"
            block = [heading(level.name, width, ink, f"{world.width}×{world.height}")]
            block += [*wrapped(level.about, width, ink.text)[:5], [Segment(settings, ink.dim)], []]
            self._preview.show(block + draw_preview(world, width, max(height - len(block), 1), ink))
