"""From flags to a Dataset."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from robustsvm.cli.options import READ_FLAGS
from robustsvm.data.catalog import CATALOG, load
from robustsvm.data.dataset import Dataset
from robustsvm.data.reading import read
from robustsvm.errors import AmbiguousInputError, InputError

Flags = dict[str, Any]
_ROLES = {"label": "y", "group": "groups", "batch": "batches"}


def given(flags: Flags) -> Flags:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def dataset_from(flags: Flags, reader: Callable[..., Dataset] = read) -> Dataset:
    sources = flags["data"]
    options = {name: value for name, value in given(flags).items() if name in READ_FLAGS}
    if len(sources) == 1 and sources[0] in CATALOG and not Path(sources[0]).is_file():
        return _with_roles(load(sources[0]), options)
    for source in sources:
        if not Path(source).exists():
            raise InputError(f"{source} is no file, folder or catalog name ({', '.join(CATALOG)}).")
    try:
        return reader(*sources, **options)
    except AmbiguousInputError as question:
        flag = f" The flag is --{question.option.replace('_', '-')}." if question.option else ""
        raise InputError(f"{question}{flag}") from None


def _with_roles(data: Dataset, options: Flags) -> Dataset:
    """A catalog dataset is read already, but any of its annotations can take a role."""
    columns = {name.casefold(): values for name, values in data.annotations.items()}
    for option, value in options.items():
        if option not in _ROLES:
            raise InputError(f"--{option.replace('_', '-')} applies to files, not to {data.name}.")
        if value and value.casefold() not in columns:
            known = ", ".join(data.annotations) or "none"
            raise InputError(f"{data.name} has no column {value!r}. Its columns: {known}.")
        change: Flags = {_ROLES[option]: columns.get(value.casefold())}
        data = replace(data, **change)
    return data
