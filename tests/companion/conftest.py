"""The app, a live server for it, and real Chromium at a phone's size."""

import logging
import os
import shutil
import threading

import pytest
from jinja2 import FileSystemBytecodeCache
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from companion.store.database import Database
from companion.web import create_app

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the quickest first
# Playwright is quicker than a thumb, and waits with a tap until its target can take one.
NO_TAPS_UNTIL_LOADED = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { pointer-events: none !important }");
    document.adoptedStyleSheets = [sheet];
    addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = []));
}"""


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "data")
    yield database
    database.close()


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Each test has an app of its own, and would spend most of its time compiling the same templates."""
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def app(database, compiled_templates):
    app = create_app(database)
    app.testing = True
    app.jinja_env.bytecode_cache = compiled_templates
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def live_server(app):
    """The address of `app`, served on loopback."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02})
    thread.start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    thread.join()


@pytest.fixture(scope="session")
def launch_chromium():
    """Starts a Chromium with extra flags. The caller closes it."""
    path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    expect.set_options(timeout=30_000)  # for a slow machine; a quick one never waits
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*QUIET_CHROMIUM, *flags])


@pytest.fixture(scope="session")
def browser(launch_chromium):
    browser = launch_chromium()
    yield browser
    browser.close()


@pytest.fixture
def page(browser, live_server):
    """A phone's tab on the live server. A script's error or a breach of the CSP fails the test."""
    context = browser.new_context(base_url=live_server, **PHONE)
    context.add_init_script(NO_TAPS_UNTIL_LOADED)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults
