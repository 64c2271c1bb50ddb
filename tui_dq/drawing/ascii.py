"""Whether --ascii is in force, and the one symbol that is drawn differently for it."""

import sys

# Click takes a stream whose encoding is named "ascii" for a mistake, and writes UTF-8 to it.
ASCII_ENCODING = "plain"
ASSIGN = "←\N{NO-BREAK SPACE}"  # The space tells it from a move's arrow, so --ascii can write :=.


def is_ascii_output() -> bool:
    """Whether --ascii is in force. Textual replaces `sys.stdout`, so the original stream is asked."""
    return sys.__stdout__ is not None and sys.__stdout__.encoding == ASCII_ENCODING
