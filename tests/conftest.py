import gc
import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_finish():
    # PySide can deadlock when the collector fires inside disconnect(), so it runs only between tests.
    gc.disable()
    gc.freeze()


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDLENS_DATA", str(tmp_path / "data"))
    monkeypatch.setattr("pipeline.registry.USER_GAMES._loaded", {})
    yield
    gc.collect(2 if "qtbot" in request.fixturenames else 0)  # A full collection is slow, and only widgets need one.
