"""Reads a level from its text."""

import tomllib
from pathlib import Path

import msgspec

from tui_dq.level.error import LevelError as LevelError
from tui_dq.level.schema import BUILT_IN_TILES, LearningSection, Level, Tile, WorldSection


def read_level(path: Path) -> Level:
    return parse_level(path.read_text("utf-8"), str(path))


def parse_level(text: str, filename: str) -> Level:
    data = tomllib.loads(text) if filename.lower().endswith(".toml") else {"map": text}
    tiles = dict(BUILT_IN_TILES)
    for character, keys in data.get("tiles", {}).items():
        tiles[character] = msgspec.convert(msgspec.structs.asdict(tiles.get(character, Tile())) | keys, Tile)
    return Level(
        data.get("name", Path(filename).stem),
        data.get("about", ""),
        tuple(data["map"].split()),
        msgspec.convert(data.get("world", {}), WorldSection),
        msgspec.convert(data.get("learning", {}), LearningSection),
        tiles,
        text,
    )
