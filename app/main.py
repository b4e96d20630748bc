"""What runs when the app is double-clicked. With arguments, it is the `pyramid-cards` command."""

import html
import multiprocessing
import os
import subprocess
import sys
import tempfile
import traceback
import webbrowser
from contextlib import suppress
from pathlib import Path

DETACHED = "PYRAMID_CARDS_DETACHED"


def main() -> None:
    multiprocessing.freeze_support()
    _give_programs_the_system_s_libraries()
    if len(sys.argv) > 1:
        from companion import cli

        cli.main()
    elif sys.platform == "darwin" and DETACHED not in os.environ:
        # macOS does not start an app that it believes to be running, so a second click would show nothing.
        fresh = {**os.environ, DETACHED: "1", "PYINSTALLER_RESET_ENVIRONMENT": "1"}
        subprocess.Popen([sys.executable], env=fresh, start_new_session=True)
    else:
        _serve()


def _serve() -> None:
    expected: tuple[type[Exception], ...] = ()
    try:
        from companion.server.launch import launch
        from companion.store.database import StoreError, default_folder
        from pyramid_core import InputError

        expected, folder = (InputError, StoreError), default_folder()
        _log_to(folder / "log.txt")
        launch(folder)
    except Exception as error:
        _show_failure(str(error) if isinstance(error, expected) else traceback.format_exc())
        sys.exit(1)


def _give_programs_the_system_s_libraries() -> None:
    """PyInstaller points this at the app's own libraries, with which the browser might not start."""
    if sys.platform == "linux":
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")


def _log_to(path: Path) -> None:
    with suppress(OSError):  # the database says what is wrong with the folder
        path.parent.mkdir(parents=True, exist_ok=True)
        sys.stderr = path.open("a", buffering=1, encoding="utf-8")


def _show_failure(message: str) -> None:
    """There is no console, so it goes where the app would have been."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as page:
        page.write(
            '<!doctype html><meta charset="utf-8"><title>Pyramid Cards</title>'
            "<h1>Pyramid Cards could not start</h1>"
            f'<p style="white-space: pre-wrap">{html.escape(message)}</p>'
        )
    webbrowser.open(Path(page.name).as_uri())


if __name__ == "__main__":
    main()
