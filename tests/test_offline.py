"""Every command, run with a fresh home folder, reaches for no other computer and leaves no file but ours."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import cv2
import pytest

from companion.cli import COMMANDS
from companion.store.database import Database
from pyramid_core import patience

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it watches Linux's system calls")

SAMPLE = str(files("seeds") / "pictures" / "patience.jpg")
TO_AN_ADDRESS = r".*sa_family=AF_INET.*"
DEAL = "deal.txt"
ARGUMENTS = {
    "serve": ["--port", "0", "--no-open"],
    "backup": ["games", "--data", "old"],
    "restore": ["games", "--yes"],
    "hint": [SAMPLE],
    "read": [SAMPLE],
    "watch": ["film.avi"],
    "solve": [DEAL],
    "survey": ["--deals", "5"],
    "deal": ["30"],
    "settle": ["Ann: As / Kd Kc / 2c 3c 5d", "Bo: Qh / 9d 9s / 6h 7h 8h", "--pot", "9"],
    "settle-up": ["Ann +5", "Bo -5"],
    "arrange": ["As Kd Kc 2c 3c 4c 9h"],
}
# One process runs them all, since most of a command's time goes on its imports. `serve` never returns.
PROGRAM = """
import os
from companion.cli import cli
print(os.getpid(), flush=True)
for arguments in {commands!r}:
    assert not cli(arguments, standalone_mode=False), arguments
"""


def watched(log):
    """strace sees compiled libraries' connections too. It fails each one, so that none is ever made."""
    if not shutil.which("strace"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no strace on PATH")
    calls = "connect,sendto,sendmsg,sendmmsg"
    return [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-o",
        log,
        f"--trace={calls}",
        "--inject=connect:error=ENETUNREACH",
    ]


def make_inputs(folder):
    Database(folder / "old").close()
    (folder / DEAL).write_text(patience.Game(patience.numbered_deal(30)).position.one_line())
    picture = cv2.imread(SAMPLE)
    film = cv2.VideoWriter(str(folder / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, picture.shape[1::-1])
    for _ in range(10):
        film.write(picture)
    film.release()


def test_the_watch_sees_a_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        program = f"import socket; socket.socket().connect_ex({ours.getsockname()})"
        subprocess.run([*watched(tmp_path / "calls"), sys.executable, "-c", program], check=True)
    assert re.search(TO_AN_ADDRESS, (tmp_path / "calls").read_text())


def test_every_command_is_tried():
    assert set(ARGUMENTS) == set(COMMANDS)


@pytest.mark.slow
def test_no_command_connects_anywhere_or_leaves_a_file_but_ours(tmp_path):
    home, work, log = tmp_path / "home", tmp_path / "work", tmp_path / "calls"
    for folder in (home / "tmp", work):
        folder.mkdir(parents=True)
    make_inputs(work)
    inputs = set(work.iterdir())
    # No variable is passed on: telemetry is off under CI, and this process has turned it off as well.
    bare = {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PYTHONPATH": str(Path(__file__).parents[1])}
    commands = [[name, *ARGUMENTS[name]] for name in sorted(COMMANDS, key="serve".__eq__)]
    program = PROGRAM.format(commands=commands)
    command = [*watched(log), sys.executable, "-X", "utf8", "-c", program]
    with subprocess.Popen(command, cwd=work, env=bare, stdout=subprocess.PIPE, encoding="utf-8") as process:
        python = int(process.stdout.readline())
        started = next((line for line in process.stdout if "pyramid-cards is at" in line), None)
        assert started, "a command failed"
        try:
            address, opener = started.split()[-1], build_opener(ProxyHandler({}))
            for path, body in (("", None), ("api/v1/read", Path(SAMPLE).read_bytes())):
                opener.open(address + path, body, timeout=120).close()
        finally:
            os.kill(python, signal.SIGTERM)

    calls = log.read_text(errors="replace")
    assert "HTTP/1.1 200" in calls
    assert re.findall(TO_AN_ADDRESS, calls) == []
    left = {str(file.relative_to(home)) for file in home.rglob("*") if file.is_file()}
    assert left == {".local/share/pyramid-cards/pyramid-cards.sqlite3"}
    assert set(work.iterdir()) == {*inputs, work / "games"}
