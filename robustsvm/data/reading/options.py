"""What the user asked of `read`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import get_args

from robustsvm.data.dataset import Kind
from robustsvm.data.reading.vocabulary import Names
from robustsvm.errors import InputError

ORIENTATIONS = ("rows", "columns", "long")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True)
class Options:
    """None leaves a decision to the reader. For a role, "" says that there is no such column."""

    label: str | None
    group: str | None
    batch: str | None
    kind: str | None
    orientation: str | None
    ignore: tuple[str, ...]
    keep: tuple[str, ...]
    sheet: str | None
    decimal: str | None
    seen: set[str] = field(default_factory=set)  # the names in ignore and keep that a file had

    def __post_init__(self) -> None:
        allowed = {"kind": get_args(Kind), "orientation": ORIENTATIONS, "decimal": DECIMAL_MARKS}
        for option, choices in allowed.items():
            value = getattr(self, option)
            if value and value not in choices:
                raise InputError(f"{option} must be one of {choices}, not {value!r}.")

    @property
    def roles(self) -> list[str]:
        return [name for name in (self.label, self.group, self.batch) if name]

    def mark_seen(self, names: Names) -> None:
        found = names.texts[names.among([*self.ignore, *self.keep])]
        self.seen.update(name.lower() for name in found)


def column_list(names: str | Sequence[str] | None) -> tuple[str, ...]:
    """Column names, from a sequence or from one text with commas between them."""
    listed = names.split(",") if isinstance(names, str) else names or ()
    return tuple(str(name).strip() for name in listed if str(name).strip())
