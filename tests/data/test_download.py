import errno
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from robustsvm.data.download import RemoteFile, data_folder, git_blob_id, sha256
from robustsvm.errors import InputError

CONTENT = b"gene,count\nA,1\n"


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """A file on a loopback server, which serves `tmp_path`, and an empty data folder."""
    monkeypatch.setenv("ROBUSTSVM_DATA", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "a.csv").write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.csv"
        yield RemoteFile("cohort/a.csv", url, sha256(CONTENT))
        server.shutdown()


def refusal(file):
    with pytest.raises(InputError) as error:
        file.fetch()
    assert f"Fetch {file.url} and save it as {file.path}" in str(error.value)
    return str(error.value)


def test_a_file_is_downloaded_once(remote, tmp_path):
    assert not remote.is_present()
    assert remote.fetch() == tmp_path / "downloads" / "cohort" / "a.csv"
    (tmp_path / "a.csv").unlink()
    assert remote.fetch().read_bytes() == CONTENT
    assert list(remote.path.parent.iterdir()) == [remote.path]


def test_a_failed_download_says_what_to_fetch_and_leaves_nothing(remote, tmp_path):
    (tmp_path / "a.csv").unlink()
    assert "download failed" in refusal(remote)
    assert list(remote.path.parent.iterdir()) == []


def test_a_download_with_other_content_is_not_kept(remote):
    assert "not the published file" in refusal(replace(remote, digest=sha256(b"other")))
    assert list(remote.path.parent.iterdir()) == []


def test_a_changed_copy_is_refused_and_left_in_place(remote):
    remote.fetch().write_bytes(b"edited")
    assert "damaged" in refusal(remote)
    assert remote.path.read_bytes() == b"edited"


def test_a_read_only_folder_serves_what_it_has_and_explains_the_rest(remote, monkeypatch):
    def read_only(path, **_):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    remote.fetch()
    monkeypatch.setattr(Path, "mkdir", read_only)
    assert remote.fetch().read_bytes() == CONTENT
    assert "Read-only file system" in refusal(replace(remote, name="cohort/b.csv"))


def test_the_default_folder_is_the_users_cache(monkeypatch):
    monkeypatch.delenv("ROBUSTSVM_DATA", raising=False)
    assert "robustsvm" in data_folder().parts


def test_blob_ids_are_gits():
    assert git_blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"
