"""Fetching public files once, and checking them whenever they are used."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from robustsvm.cancel import checkpoint
from robustsvm.errors import InputError

_TIMEOUT_SECONDS = 30


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def git_blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def data_folder() -> Path:
    """Where downloads are kept: ROBUSTSVM_DATA, or else the user's cache folder."""
    if chosen := os.environ.get("ROBUSTSVM_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return pooch.os_cache("robustsvm")


@dataclass(frozen=True)
class RemoteFile:
    """A file kept at `name` in the data folder, whose `digest_of` must equal `digest`."""

    name: str
    url: str
    digest: str
    digest_of: Callable[[bytes], str] = sha256

    @property
    def path(self) -> Path:
        return data_folder() / self.name

    def is_present(self) -> bool:
        try:
            return self.path.is_file()
        except OSError:  # a folder that this user may not enter
            return False

    def fetch(self) -> Path:
        """The verified file, downloaded first if it is not there."""
        try:
            if not self.is_present():
                self._download()
            elif not self._is_genuine(self.path):
                raise self._failure(f"{self.path} is damaged, or is not the published file")
        except OSError as error:  # requests' errors are OSErrors too
            raise self._failure(_explain(error)) from error
        return self.path

    def _download(self) -> None:
        import pooch

        checkpoint()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Only a whole, verified file gets its name, so that a visitor never reads half of one.
        with tempfile.TemporaryDirectory(dir=self.path.parent) as scratch:
            partial = Path(scratch) / self.path.name
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(self.url, partial, None)
            if not self._is_genuine(partial):
                raise self._failure("The download is not the published file")
            partial.replace(self.path)

    def _is_genuine(self, path: Path) -> bool:
        return self.digest_of(path.read_bytes()) == self.digest

    def _failure(self, cause: str) -> InputError:
        return InputError(
            f"{cause}. Fetch {self.url} and save it as {self.path}. "
            "To keep downloads in another folder, set ROBUSTSVM_DATA."
        )


def _explain(error: OSError) -> str:
    if error.filename is not None:
        return f"The data folder cannot be used ({error.strerror})"
    return "The download failed"
