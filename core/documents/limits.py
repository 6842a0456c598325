"""Limits on what is read, each far above a real contract. docs/documents.md states them."""

MAX_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CHARACTERS = 10_000_000
MAX_PAGES = 3000
MAX_OCR_PAGES = 300
MAX_NESTING = 2000


class Unreadable(Exception):
    """Why a file cannot be read and what to do, worded to follow the file's name."""


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(
            f"holds more than {MAX_CHARACTERS:,} characters. Split it into its agreements."
        )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise Unreadable(
            f"is nested more than {MAX_NESTING:,} levels deep. Save it as PDF or plain text."
        )
