"""Starting Streamlit on the dashboard, from a checkout or from an installed package."""

from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.web import cli

_PACKAGE = Path(__file__).parents[1]


@cache
def has_sign_in() -> bool:
    """Whether secrets.toml sets up Streamlit's own authentication."""
    try:
        return "auth" in st.secrets
    except StreamlitSecretNotFoundError:
        return False


def serve(port: int, team: str | None) -> None:
    """For a team, listen on the network only behind a sign-in; otherwise stay behind a proxy."""
    installed = _PACKAGE / "dashboard" / "app.py"
    arguments = ["run", str(installed if installed.exists() else _PACKAGE.parent / "app.py")]
    address = "0.0.0.0" if team and has_sign_in() else "127.0.0.1"
    arguments += [f"--server.port={port}", f"--server.address={address}"]
    if team:
        arguments += [f"--server.allowedHosts={team}", f"--browser.serverAddress={team}"]
        arguments += ["--server.headless=true"]
        if not has_sign_in():
            print(f"No sign-in is set up, so only a proxy on this machine can reach port {port}.")
    cli.main(arguments, prog_name="streamlit")
