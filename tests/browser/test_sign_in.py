"""Streamlit's own sign-in, against a small OpenID Connect provider on loopback."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from tests.cohorts import cohort, write_csv
from tests.driver import Visitor, free_port, serving

KEY = RSAKey.generate_key(2048, {"kid": "test"})


class Provider(BaseHTTPRequestHandler):
    """Signs in whichever account the server is set to, with no questions."""

    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        if address.path == "/authorize":
            query = dict(parse_qsl(address.query))
            server.nonce = query["nonce"]
            answer = urlencode({"code": "granted", "state": query["state"]})
            self.send_response(302)
            self.send_header("Location", f"{query['redirect_uri']}?{answer}")
            self.end_headers()
        elif address.path == "/keys":
            self.reply(keys=[KEY.as_dict(private=False)])
        else:
            self.reply(
                issuer=server.url,
                authorization_endpoint=f"{server.url}/authorize",
                token_endpoint=f"{server.url}/token",
                jwks_uri=f"{server.url}/keys",
            )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        server, now = self.server, int(time.time())
        claims = {"iss": server.url, "aud": "lab", "sub": server.account, "nonce": server.nonce}
        claims |= {"iat": now, "exp": now + 600}
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, KEY)
        self.reply(access_token="unused", token_type="Bearer", id_token=token)

    def reply(self, **content):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def sign_in(visitor, provider, account):
    provider.account = account
    visitor.open("Data").sees("Sign in to use this server")
    assert visitor.page.get_by_test_id("stFileUploader").count() == 0
    visitor.main.get_by_role("button", name="Sign in").click()
    visitor.sees("Or upload your own files").go("Data")


def test_work_belongs_to_the_account_that_signed_in(browser, provider, tmp_path):
    port = free_port()
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text(
        f"""[auth]
        redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
        cookie_secret = "a secret that is long enough for this test"
        client_id = "lab"
        client_secret = "unchecked"
        server_metadata_url = "{provider.url}/metadata"
        """
    )
    with serving(port=port, cwd=tmp_path, env={"NO_PROXY": "127.0.0.1"}) as process:
        visitor = Visitor(browser, process.url)
        sign_in(visitor, provider, "first")
        visitor.upload(write_csv(cohort(), tmp_path / "private.csv"))
        visitor.open("Data").sees("In use: private.csv")
        visitor.page.get_by_role("button", name="Sign out").click()
        visitor.sees("Sign in to use this server")
        sign_in(visitor, provider, "second")
        assert "private" not in visitor.sees("PCA map").text
