import io

import pytest


def _upload(content, name="data.csv"):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    stream.name = name
    return stream


@pytest.fixture(scope="session")
def upload():
    """Makes a named file in memory, as a browser upload is."""
    return _upload
