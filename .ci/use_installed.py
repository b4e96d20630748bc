"""Uses an installed copy as each kind of user would. It needs nothing but that copy."""

import json
import re
import subprocess
import sys
from importlib.metadata import files as installed_files
from importlib.resources import files
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

COMMAND = Path(sys.executable).with_name("pyramid-cards")


def answer(*arguments, text=None):
    output = subprocess.check_output([COMMAND, *arguments, "--json"], input=text, text=True)
    return json.loads(output.splitlines()[0])


def check_the_commands():
    seeds = files("seeds")
    assert answer("hint", str(seeds / "pictures" / "patience.jpg"))["move"]
    assert answer("solve", "-", text=answer("deal", "30")["position"])["winnable"] is True
    seats = ["Ann: As / Kd Kc / 2c 3c 5d", "Bo: Qh / 9d 9s / 6h 7h 8h"]
    assert answer("settle", *seats, "--pot", "9")["payouts"] == {"Ann": 6, "Bo": 3}
    assert answer("arrange", "As Kd Kc 2c 3c 4c 9h")["burnt"] == ["9h"]


def check_the_app():
    """Follows every link from the home page on, so that a file left out of the wheel is missed."""
    command = [COMMAND, "serve", "--port", "0", "--no-open", "--data", "data"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            root = re.search(r"http://[\d.:]+", app.stdout.readline())[0]
            found, waiting, opener = {"/"}, ["/"], build_opener(ProxyHandler({}))
            while waiting:
                page = opener.open(root + waiting.pop()).read().decode(errors="replace")
                links = set(re.findall(r'(?:href|src)="(/[^"#?]*)', page)) - found
                waiting += links
                found |= links
            assert {"/rules/patience", "/rules/poker", "/guide/", "/patience/solve"} <= found
        finally:
            app.terminate()


def check_the_types():
    shipped = {path.as_posix() for path in installed_files("pyramid-cards")}
    wanted = {f"{package}/py.typed" for package in ("pyramid_core", "vision", "companion")}
    wanted |= {path.partition(".")[0] + ".pyi" for path in shipped if path.endswith((".so", ".pyd"))}
    assert wanted <= shipped, wanted - shipped


check_the_commands()
check_the_app()
check_the_types()
print("The installed copy works.")
