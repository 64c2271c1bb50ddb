"""Level files: text to a checked `Level`, or an error with its line.

To add a key:

1. Add a field, with its type and default, to its section or to `Tile` in `schema`. It is then read and
   type-checked, and a misspelling of it gets a suggestion. A top-level key goes in both `Document` and
   `Level`, and `reading` copies it across.
2. If some values of that type are wrong, or it conflicts with another key, refuse that in `checks`.
3. If it changes transitions or rewards, apply it in `tui_dq.world.grid`. Tiles' labels, in
   `tui_dq.drawing.maps.tiles`, and the editor's notes read the level itself.
4. Describe it in docs/levels.md. To offer it in the editor, see `tui_dq.editor.form_fields`.

`reading` calls the stages in order: `source` parses TOML, `validation` converts it to the schema's types,
`map_text` reads the map, and `checks` tests the whole. `rates` parses α and ε, `catalog` finds level
files, and `foreign` recognises files that are not levels.
"""
