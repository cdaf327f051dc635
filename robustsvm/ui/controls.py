"""Widgets whose values live in the workspace, and so survive a page switch or a reload."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from robustsvm.ui.session import workspace

Options = Sequence[Any] | Mapping[Any, str]
_FIRST = object()


def remembered(
    widget: Callable[..., Any], label: str, *args: Any, key: str, default: Any, **more: Any
) -> Any:
    memory = workspace().widgets
    st.session_state.setdefault(key, memory.get(key, default))
    memory[key] = widget(label, *args, key=key, persist_state="session", **more)
    return memory[key]


def choice(
    widget: Callable[..., Any],
    label: str,
    options: Options,
    *,
    key: str,
    default: Any = _FIRST,
    **more: Any,
) -> Any:
    """One of `options`, which may map each value to its title and may change between runs."""
    default = next(iter(options)) if default is _FIRST else default
    if recall(key, default) not in options:
        preset(key, default)
    return remembered(
        widget, label, list(options), key=key, default=default, **_titled(options), **more
    )


def several(
    label: str, options: Options, *, key: str, default: Sequence[Any] = (), **more: Any
) -> list[Any]:
    if any(value not in options for value in recall(key, default)):
        preset(key, list(default))
    return remembered(
        st.multiselect,
        label,
        list(options),
        key=key,
        default=list(default),
        **_titled(options),
        **more,
    )


def recall(key: str, default: Any) -> Any:
    return st.session_state.get(key, workspace().widgets.get(key, default))


def preset(key: str, value: Any) -> None:
    """Set a widget that has not been drawn yet in this run."""
    st.session_state[key] = workspace().widgets[key] = value


def _titled(options: Options) -> dict[str, Any]:
    return {"format_func": options.__getitem__} if isinstance(options, Mapping) else {}
