import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parents[1]
REAL_DATA = Path(os.environ.get("ROBUSTSVM_TEST_DATA", CHECKOUT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def real_data_folder():
    return REAL_DATA.absolute()


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data, with the catalog pointed at its downloads."""
    if not (REAL_DATA / "catalog").is_dir():
        pytest.skip("no real data: set ROBUSTSVM_TEST_DATA to its folder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROBUSTSVM_DATA", str(REAL_DATA / "catalog"))
        yield REAL_DATA


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("ROBUSTSVM_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is not allowed here: {report.longrepr}"
    return report
