import os

import pytest

# Some tests import ONNX Runtime for themselves, perhaps before `vision` has turned its telemetry off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since the browser tests spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1
