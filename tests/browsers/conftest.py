"""The production server, and a tab on it in each browser."""

import os
import shutil
from functools import partial

import pytest

from tests.browsers import drivers
from tests.browsers.tab import Tab
from tests.companion.server_process import ServerProcess

PHONE, LAPTOP = {"width": 390, "height": 930}, {"width": 1280, "height": 900}
SETUPS = {
    "webkit": ("WebKitWebDriver", drivers.webkit, PHONE),
    "firefox-keyboard": ("firefox-esr", drivers.firefox, LAPTOP),
    "firefox-large-text": ("firefox-esr", partial(drivers.firefox, large_text=True), PHONE),
}


@pytest.fixture(scope="session", params=SETUPS)
def tab(request, tmp_path_factory):
    name, (program, start, size) = request.param, SETUPS[request.param]
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {program} on PATH")
    with (
        ServerProcess(tmp_path_factory.mktemp("data"), opencv=True) as server,
        start(tmp_path_factory.mktemp(name)) as send,
    ):
        send("resize", **size)
        yield Tab(send, f"http://{server.url.netloc}", name, by_keyboard=name.endswith("keyboard"))
        assert "Traceback" not in server.stop()[1]
