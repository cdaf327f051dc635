import pytest

from tests.driver import CHROMIUM, Visitor, chromium, serving


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("no browser: install Chromium, or set ROBUSTSVM_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def server(browser, real_data_folder, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("server")
    environment = {"TMPDIR": str(scratch), "ROBUSTSVM_DATA": str(real_data_folder / "catalog")}
    with serving(cwd=scratch, env=environment) as process:
        process.scratch = scratch
        yield process


@pytest.fixture
def visitor(browser, server):
    fresh = Visitor(browser, server.url)
    yield fresh
    fresh.context.close()
