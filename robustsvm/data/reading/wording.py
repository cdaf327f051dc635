"""Counts and lists as they read in a sentence."""

from collections.abc import Iterable

_LONGEST_QUOTE = 60


def counted(number: int | float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: object) -> str:
    shown = str(text)
    return f"'{shown}'" if len(shown) <= _LONGEST_QUOTE else f"'{shown[:_LONGEST_QUOTE]}…'"


def listed(texts: Iterable[object], most: int = 10) -> str:
    items = list(texts)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quoted, items[:most])) + rest
