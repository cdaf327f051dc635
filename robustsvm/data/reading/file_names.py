"""What the names of files and folders say about the samples."""

import re
from collections import Counter
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from robustsvm.data.reading.combine import Parts
from robustsvm.data.reading.part import Annotations
from robustsvm.data.reading.vocabulary import Strings, strings, without_extension
from robustsvm.data.reading.wording import counted, listed, quoted
from robustsvm.errors import InputError

_MOST_PIECES = 12


def sample_paths(parts: Parts) -> Strings:
    """Each sample's file, below the folder that holds them all."""
    levels = zip(*{file.path.parent.parts for file, _ in parts}, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    paths = strings("/".join(file.path.parts[shared:]) for file, _ in parts)
    return np.repeat(paths, [len(part) for _, part in parts])


def sample_ids(parts: Parts, paths: Strings) -> Strings:
    """The files' own IDs; or else each file's name, numbered if it holds several samples."""
    own = np.concatenate(
        [
            np.full(len(part), "", dtype=object) if part.ids is None else part.ids
            for _, part in parts
        ]
    )
    sizes = Counter(paths)
    if len(sizes) == 1 and len(own) > 1:
        return own if all(own) else strings(text or row + 1 for row, text in enumerate(own))
    stems = {path: _stem(path) for path in sizes}
    if len(set(stems.values())) < len(stems):
        stems = {
            path: path.rpartition("/")[0] + "/" * ("/" in path) + stem
            for path, stem in stems.items()
        }
    clashing = len(set(own)) < len(set(zip(paths, own, strict=True)))
    seen: Counter[str] = Counter()
    ids = []
    for path, text in zip(paths, own, strict=True):
        seen[path] += 1
        if text and not clashing:
            ids.append(text)
        else:
            ids.append(stems[path] if sizes[path] == 1 else f"{stems[path]} {text or seen[path]}")
    return strings(ids)


def _stem(path: str) -> str:
    return without_extension(path.rpartition("/")[2])


def name_columns(paths: Strings, ids: Strings, ids_are_headers: bool) -> Annotations:
    """`file`, `folder`, `subfolder`, and the names in pieces: `name part 1`, `name part 2` …"""
    if len(set(paths)) == 1:
        return _pieces(ids) if ids_are_headers else {}
    columns = {"file": strings(map(_stem, paths))}
    folders = [path.split("/")[:-1] for path in paths]
    for level in range(min(max(map(len, folders)), _MOST_PIECES)):
        name = "folder" if level == 0 else "subfolder" if level == 1 else f"subfolder {level}"
        columns[name] = strings(without_extension("".join(f[level : level + 1])) for f in folders)
    if "folder" in columns:
        columns["path"] = paths
    return columns | _pieces(columns["file"])


def _pieces(names: Strings) -> Annotations:
    separator = "_" if all("_" in name for name in names) else r"[-_ ]+"
    pieces = [re.split(separator, name) for name in names]
    columns = {
        f"name part {place + 1}": strings("".join(each[place : place + 1]) for each in pieces)
        for place in range(min(max(map(len, pieces)), _MOST_PIECES))
    }
    return {
        name: texts for name, texts in columns.items() if len(set(texts)) > 1 and len(columns) > 1
    }


def pattern_columns(pattern: str, paths: Strings, ids: Strings, notes: list[str]) -> Annotations:
    """The fields of `pattern` in the samples' paths or, if they fit it better, in their IDs."""
    expression = _expression(pattern)
    bare_paths = strings(path.removesuffix(path.rpartition("/")[2]) + _stem(path) for path in paths)
    subjects = [ids, bare_paths, paths] if len(set(paths)) == 1 else [bare_paths, paths, ids]
    try:
        # Arrow's matcher takes linear time, so that no pattern can hang a shared server.
        attempts = [
            pc.extract_regex(pa.array(texts, pa.string()), expression) for texts in subjects
        ]
    except pa.ArrowInvalid as error:
        raise InputError(f"The name pattern {quoted(pattern)} is not valid: {error}") from error
    found = min(attempts, key=lambda attempt: attempt.null_count)
    if found.null_count == len(found) or found.type.num_fields == 0:
        raise InputError(
            f"The name pattern {quoted(pattern)} finds nothing in names such as "
            f"{quoted(subjects[0][0])}. Write it like '{{label}}_{{patient}}_*'."
        )
    if found.null_count:
        unfit = ids[found.is_null().to_numpy(zero_copy_only=False)]
        notes.append(
            f"The name pattern does not fit {counted(len(unfit), 'sample')}: {listed(unfit)}."
        )
    return {
        field.name: texts.fill_null("").to_numpy(zero_copy_only=False)
        for field, texts in zip(found.type, found.flatten(), strict=True)
    }


def _expression(pattern: str) -> str:
    """A regular expression with only named groups, from one with any or from a template."""
    if "(?P<" in pattern:
        return re.sub(r"(\\.|\[[^\]]*\])|\((?!\?)", lambda found: found[1] or "(?:", pattern)

    def translated(found: re.Match[str]) -> str:
        if found[1]:
            return f"(?P<{found[1]}>[^/]+?)"
        return "[^/]*?" if found[0] == "*" else re.escape(found[0])

    return "(?:^|/)" + re.sub(r"\{(\w+)\}|.", translated, pattern) + "$"
