"""Tying a Streamlit session to its browser's workspace, by a cookie with an unguessable key."""

import streamlit as st
from starlette.formparsers import MultiPartParser

from robustsvm.ui.server import has_sign_in
from robustsvm.ui.workspace import WORKSPACES, Workspace

# Starlette would otherwise pass every upload over 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2**40


def workspace() -> Workspace:
    known = st.session_state.get("workspace key")
    user = str(st.user.get("sub") or st.user.get("email") or "") if has_sign_in() else ""
    key, found = WORKSPACES.enter(known or st.context.cookies.get(_cookie_name()), user)
    if key != known:
        st.session_state["workspace key"] = key
        WORKSPACES.trim()
    return found


def leave_cookie() -> None:
    """A browser reload starts a new session, which finds its workspace by this cookie."""
    workspace()
    cookie = f"{_cookie_name()}={st.session_state['workspace key']}; path=/; SameSite=Strict"
    secure = '(location.protocol === "https:" ? "; Secure" : "")'
    st.html(
        f'<script>document.cookie = "{cookie}" + {secure}</script>', unsafe_allow_javascript=True
    )


def require_sign_in() -> None:
    if has_sign_in() and not st.user.get("is_logged_in"):
        st.title("robustsvm")
        st.write("Sign in to use this server.")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()


def _cookie_name() -> str:
    # Browsers share cookies between ports, and two servers must not overwrite each other's.
    return f"robustsvm-{st.get_option('server.port')}"
