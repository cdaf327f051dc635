"""Widgets whose values live in the workspace, and so survive a page switch or a reload."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from robustsvm.ui.session import workspace

Options = Sequence[Any] | Mapping[Any, str]
Widget = Callable[..., Any]
_FIRST = object()


def remembered(widget: Widget, label: str, *args: Any, key: str, default: Any, **more: Any) -> Any:
    memory = workspace().widgets

    def store() -> None:
        memory[key] = st.session_state[key]

    st.session_state[key] = memory.setdefault(key, default)
    return widget(label, *args, key=key, on_change=store, **more)


def choice(
    widget: Widget, label: str, options: Options, *, key: str, default: Any = _FIRST, **more: Any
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
    chosen = recall(key, default)
    valid = [value for value in chosen if value in options]
    preset(key, valid if valid or not chosen else list(default))
    return remembered(
        st.multiselect,
        label,
        list(options),
        key=key,
        default=[],
        wrap=True,
        **_titled(options),
        **more,
    )


def switcher(label: str, options: Sequence[str], key: str) -> str:
    """Tabs, of which only the open one is computed."""
    return choice(
        st.segmented_control, label, options, key=key, required=True, label_visibility="collapsed"
    )


def recall(key: str, default: Any) -> Any:
    return workspace().widgets.get(key, default)


def preset(key: str, value: Any) -> None:
    """Set a widget, from the next time that it is drawn."""
    workspace().widgets[key] = value


def _titled(options: Options) -> dict[str, Any]:
    return {"format_func": options.__getitem__} if isinstance(options, Mapping) else {}
