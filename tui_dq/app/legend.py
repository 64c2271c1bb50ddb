"""For the legends in the help, so that they define no word that the glossary does."""

from tui_dq.text.glossary import TERMS


def definition(name: str) -> str:
    """The first sentence of the glossary's entry, without its full stop."""
    meaning = {term.name: term.meaning for term in TERMS}[name]
    return meaning.partition(". ")[0].removesuffix(".")
