"""Debian's Firefox and WebKitGTK, driven by WebDriver's commands.

Playwright drives only its own patched builds of these two, and Debian 12 has no geckodriver. So Firefox is
sent the same commands over Marionette, which is built into it.
"""

import http.client
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

PATIENCE_SECONDS = 60
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"

# For each command: its name in Marionette, and its method and path in WebDriver.
COMMANDS = {
    "go": ("Navigate", "POST", "url"),
    "run": ("ExecuteScript", "POST", "execute/sync"),
    "click": ("ElementClick", "POST", "element/{id}/click"),
    "type": ("ElementSendKeys", "POST", "element/{id}/value"),
    "act": ("PerformActions", "POST", "actions"),
    "resize": ("SetWindowRect", "POST", "window/rect"),
    "shoot": ("TakeScreenshot", "GET", "screenshot"),
}
QUIET_FIREFOX = {"network.dns.disabled": True, "network.proxy.type": 0, "fission.autostart": False}
LARGE_TEXT_PIXELS = 20


class DriverError(Exception):
    pass


def eventually(attempt, what):
    """The first true result."""
    deadline, failure = time.monotonic() + PATIENCE_SECONDS, None
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except (OSError, DriverError) as error:
            failure = error
        time.sleep(0.1)
    raise AssertionError(f"waited in vain for {what}") from failure


@contextmanager
def firefox(folder, *, large_text=False):
    """Gives a function that sends a command. Large text is a larger default size, and a minimum."""
    larger = {"font.size.variable.x-western": 24, "font.minimum-size.x-western": LARGE_TEXT_PIXELS}
    settings = {"marionette.port": 0, **QUIET_FIREFOX, **(larger if large_text else {})}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (folder / "user.js").write_text("".join(lines))
    with _running(["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder], folder):
        port = int(eventually((folder / "MarionetteActivePort").read_text, "Firefox"))
        with (
            socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS) as link,
            link.makefile("rb") as replies,
        ):

            def receive():
                length = b""
                while (digit := replies.read(1)).isdigit():
                    length += digit
                return json.loads(replies.read(int(length)))

            def send(name, fields):
                message = json.dumps([0, 1, f"WebDriver:{name}", fields]).encode()
                link.sendall(b"%d:%b" % (len(message), message))
                *_, error, result = receive()
                if error:
                    raise DriverError(error["message"])
                return result.get("value") if isinstance(result, dict) else result

            receive()
            send("NewSession", {})
            yield lambda command, **fields: send(COMMANDS[command][0], {"full": False, **fields})


@contextmanager
def webkit(folder):
    """As `firefox`. WebKitGTK has no headless mode, so it gets a screen of its own."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def send(method, path, fields=None):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)) as link:
            link.request(method, path, json.dumps(fields) if method == "POST" else None)
            answer = link.getresponse()
            value = json.load(answer)["value"]
        if answer.status != 200:
            raise DriverError(value)
        return value

    def command(name, **fields):
        _, method, path = COMMANDS[name]
        return send(method, f"/session/{session}/{path.format(**fields)}", fields)

    with _running(
        ["xvfb-run", "-a", "-s", "-screen 0 1400x1100x24", "WebKitWebDriver", f"--port={port}"], folder
    ):
        eventually(lambda: send("GET", "/status"), "WebKit's driver")
        browser = {
            "binary": str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))),
            "args": ["--automation"],
        }
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": browser}}}
        session = send("POST", "/session", wanted)["sessionId"]
        yield command


@contextmanager
def _running(command, home):
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=variables, stdout=log, stderr=log, start_new_session=True) as process,
    ):
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
