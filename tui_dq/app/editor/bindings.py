"""The editor's keys, and what its help says of the marks on the screen."""

from textual.binding import Binding, BindingType

from tui_dq.app.editor.panels import DIGITS
from tui_dq.app.keys import key
from tui_dq.editing.brush import Tool
from tui_dq.editing.review import ERROR, OVERESTIMATE, WARNING

PAINT, SET, TRY, FILE = "Paint", "Change the rules", "Try it", "Files"
WAYS = ("up", "down", "left", "right")
LEAP = 10
TOOLS = {
    Tool.PEN: "Draw cell by cell",
    Tool.LINE: "Draw a line from one cell to another",
    Tool.RECTANGLE: "Draw the outline of a rectangle",
    Tool.BOX: "Draw a filled rectangle",
    Tool.FILL: "Fill an area of like cells",
}
LEGEND = {
    "~ -0.2±3": "A tile, with the mean and standard deviation of its reward",
    "the Q* map": "Each cell's exact value with no step limit, and ▴ ▸ ▾ ◂ a best move",
    ERROR: "An error: the level cannot be played or solved until it is fixed",
    WARNING: "A warning: allowed, but probably not meant",
    OVERESTIMATE: "After h: a cell whose value Q-learning overestimates",
}
# The footer shows as many as fit, in this order.
BINDINGS: list[BindingType] = [
    key("space,enter", "press", "paint", "Paint, or click and drag", PAINT, show=False),
    key("p", "play", "play", "Play the draft; e comes back", TRY),
    key("ctrl+s", "save", "save", "Save", FILE),
    key("u,ctrl+z", "undo", "undo", "Undo", PAINT),
    key("e", "tile", "tile", "Change the tile in hand", SET),
    key("w", "world", "world", "Change the moves, slip and step reward", SET),
    key("z", "size", "size", "Resize the map", SET),
    key("s", "source", "text", "Show or hide the text of the file", FILE),
    key("n", "new", "new", "Start from a blank, bundled or random level", FILE),
    key("o", "learning", "options", "Change α, ε, γ and a comparison's length", SET),
    key("v", "view", "view", "Show the drawing, the exact values or both", TRY),
    key("escape", "escape", "leave", "Drop a shape, close the text, or leave", FILE),
    key("k", "new_tile", "new tile", "Make a new kind of tile", SET),
    key("a", "actions", "actions", "Give the tile in hand its own actions", SET),
    key("i", "about", "name", "Name and describe the level", SET),
    key("c", "compare", "compare", "Compare the learners over 1,000 seeds", TRY),
    key("y,ctrl+y", "redo", "redo", "Redo", PAINT),
    key("x,delete", "erase", "erase", "Erase, or drag with the right button", PAINT, show=False),
    key("up", "move('up')", "cursor", "Move; with shift paint, with ctrl leap", PAINT, show=False),
    *(key(way, f"move({way!r})", "cursor") for way in WAYS[1:]),
    key("H", "trail('left')", "paint along", "Paint left, down, up, right", PAINT, show=False),
    key("J", "trail('down')", "paint along", show=False),
    key("K", "trail('up')", "paint along", show=False),
    key("L", "trail('right')", "paint along", show=False),
    key("[", f"move('left', {LEAP})", "leap", "Leap left, right, up, down", PAINT, show=False),
    key("]", f"move('right', {LEAP})", "leap", show=False),
    key("{", f"move('up', {LEAP})", "leap", show=False),
    key("}", f"move('down', {LEAP})", "leap", show=False),
    # macOS's Terminal cannot send all of these, so the keys above do the same.
    *(Binding(f"shift+{way}", f"trail({way!r})") for way in WAYS),
    *(Binding(f"ctrl+{way}", f"move({way!r}, {LEAP})") for way in WAYS),
    key("tab", "turn(1)", "next tile", "Take the next tile, or press its digit", PAINT, show=False),
    Binding("shift+tab", "turn(-1)"),
    *(Binding(digit, f"pick({index})") for index, digit in enumerate(DIGITS)),
    key("m", "match", "match", "Take the tile under the cursor", PAINT, show=False),
    *(
        key(tool.value[0], f"tool({tool.value!r})", tool.value, words, PAINT, show=False)
        for tool, words in TOOLS.items()
    ),
    key("g", "go", "go to problem", "Go to the next error or warning", TRY, show=False),
    key("h", "overestimates", "too high", "Mark the cells that Q-learning overestimates", TRY, show=False),
    key("S", "save_as", "save as", "Save under another name", FILE, show=False),
    key("E", "text_editor", "text editor", "Open it in your text editor", FILE, show=False),
]
