import pytest


@pytest.fixture(scope="session", autouse=True)
def private_dataset_cache(tmp_path_factory):
    """Keep the tests, and the processes that they start, out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PCSEG_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
