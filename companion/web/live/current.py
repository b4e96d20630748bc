"""The live table of the app that is answering. It is made on first use, since it needs OpenCV."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from flask import current_app

from companion.web.storage import current_database

if TYPE_CHECKING:
    from companion.live.table import LiveTable

ADDRESS = "/patience/live"
WAIT_SECONDS = 2.0
"""How long a page's request for news is held open. Stopping the app waits for it."""

_making = threading.Lock()


def current_table() -> LiveTable:
    from companion.live.table import LiveTable

    with _making:
        if "live" not in current_app.extensions:
            current_app.extensions["live"] = LiveTable(current_database())
    table: LiveTable = current_app.extensions["live"]
    return table
