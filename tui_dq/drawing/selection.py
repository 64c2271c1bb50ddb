"""The selections of the latest records, shared by the panels that draw them."""

from functools import lru_cache

from tui_dq.runs.selection import Selection

# Making one searches a whole row, which is slow where a cell has hundreds of actions.
selection_of = lru_cache(maxsize=16)(Selection)
