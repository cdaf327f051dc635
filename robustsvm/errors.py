"""Errors whose message is written for the user."""

from collections.abc import Sequence


class InputError(ValueError):
    """The data or the settings cannot be used. The message names the cause and the remedy."""


class AmbiguousInputError(InputError):
    """A file has several readings. Setting `option` to one of `choices` answers the question."""

    def __init__(self, question: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(question)
        self.option = option
        self.choices = tuple(choices)


class SolverError(InputError):
    """No solver could certify an answer to this problem within its limits."""
