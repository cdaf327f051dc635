"""The archive of the saliva Raman cohort, in which each folder is a patient."""

import hashlib
import io
import tarfile
import zlib
from pathlib import PurePosixPath

AXIS, SPECTRA = "raman_shift.csv", "spectra.csv"


def read_members(archive: bytes) -> dict[tuple[str, str], bytes]:
    """The content of each patient's two files, by patient and file name, sorted."""
    members = {}
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as tar:
        for member in tar:
            path = PurePosixPath(member.name)
            wanted = path.parts[1:-2] == ("covid_dataset",) and path.name in (AXIS, SPECTRA)
            if wanted and (file := tar.extractfile(member)):
                members[path.parent.name, path.name] = file.read()
    return dict(sorted(members.items()))


def members_digest(archive: bytes) -> str:
    """A digest of the files that are read. The archive's own bytes vary between downloads."""
    try:
        members = read_members(archive)
    except (tarfile.TarError, zlib.error, EOFError, OSError):
        return "unreadable"
    digest = hashlib.sha256()
    for (patient, name), content in members.items():
        digest.update(f"{patient}/{name} {len(content)}\n".encode())
        digest.update(content)
    return digest.hexdigest()
