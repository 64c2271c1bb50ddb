"""The tiles to paint with: built-in ones, the level's own, and presets, which are added when first used."""

from functools import lru_cache
from typing import NamedTuple

from tui_dq.editing.presets import PRESETS
from tui_dq.editing.settings import changed, tiles_in, value_at
from tui_dq.editing.sketch import Sketch
from tui_dq.formatting import counted, percent
from tui_dq.level.schema import BUILT_IN_TILES, Tile, deviation, expected
from tui_dq.level.tiles import parse_tiles
from tui_dq.text.rewards import reward_in_brief

PRESET_TILES = {
    character: entry
    for preset in PRESETS.values()
    for character, entry in {preset.character: preset.tile, **preset.needs}.items()
}
NEEDS = {preset.character: preset.needs for preset in PRESETS.values()}


class Swatch(NamedTuple):
    character: str
    name: str
    tile: Tile


@lru_cache(maxsize=2)
def palette_of(settings: str) -> tuple[Swatch, ...]:
    """The tiles on offer, in order. A preset keeps its position after it is added to the level."""
    tiles, presets = tiles_in(settings), parse_tiles(PRESET_TILES)
    order = [*(character for character in tiles if character not in PRESET_TILES), *PRESET_TILES]
    tiles = presets | tiles
    targets = {tile.to for tile in tiles.values()}
    return tuple(Swatch(each, _name(each, tiles[each], each in targets), tiles[each]) for each in order)


def _name(character: str, tile: Tile, is_target: bool) -> str:
    reward = expected(tile.reward or 0.0)
    names = {
        "wall": tile.wall,
        "start": tile.start,
        "goal" if reward > 0 or character == "G" else "hole" if reward < 0 else "ending": tile.end,
        "cliff" if reward < 0 else "portal": tile.to,
        "casino" if any(deviation(each.reward or 0.0) for each in tile.actions) else "actions": tile.actions,
        "wind": tile.wind,
        "noisy floor": deviation(tile.reward or 0.0),
        "ice": tile.slip,
        "way out": is_target and character not in BUILT_IN_TILES,
    }
    return next((name for name, applies in names.items() if applies), "floor")


def tile_in_words(tile: Tile) -> str:
    parts = []
    if tile.wall:
        parts.append("cannot be entered")
    if tile.start:
        parts.append("episodes begin here")
    if tile.reward is not None:
        parts.append(f"pays {reward_in_brief(tile.reward)}")
    if tile.end:
        parts.append("ends the episode")
    if tile.to:
        parts.append(f"sends the agent to {tile.to}")
    if tile.slip is not None:
        parts.append(f"{percent(tile.slip)} of moves slip")
    if tile.wind:
        gusts = " or ".join(map(str, dict.fromkeys(tile.gusts)))
        parts.append(f"pushes {tile.wind} by {gusts}")
    if tile.actions:
        rewards = dict.fromkeys(reward_in_brief(each.reward) for each in tile.actions if each.reward)
        count = counted(sum(each.count for each in tile.actions), "action")
        some = "" if all(each.reward for each in tile.actions) or not rewards else ", some"
        parts.append(f"{count}{some} paying {', '.join(rewards) or 'nothing special'}")
    return ", ".join(parts) or "pays the step reward"


def with_tile(sketch: Sketch, character: str, like: str | None = None) -> Sketch:
    """Make sure that the level defines a ready-made tile and those it needs, or a new one `like` it."""
    if character in tiles_in(sketch.settings):
        return sketch
    wanted = {character: PRESET_TILES.get(like or character, {}), **NEEDS.get(like or character, {})}
    missing = {name: entry for name, entry in wanted.items() if value_at(sketch, ("tiles", name)) is None}
    return changed(sketch, ("tiles",), missing)
