"""Imports run one way, and what does not need OpenCV or Flask does not load them."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
POKER_LAYERS = ("ranking", "showdown", "actions", "play", "strategy", "text")
# For each package, what nothing in it may import.
FORBIDDEN = {
    "pyramid_core": {"vision", "companion", "cv2", "PIL", "flask", "sqlite3", "torch"},
    "pyramid_core/patience": {"pyramid_core.poker"},
    "pyramid_core/poker": {"pyramid_core.patience"},
    "pyramid_core/poker/ranking": {f"pyramid_core.poker.{name}" for name in POKER_LAYERS[1:]},
    "pyramid_core/poker/showdown": {f"pyramid_core.poker.{name}" for name in POKER_LAYERS[2:]},
    "pyramid_core/poker/play": {f"pyramid_core.poker.{name}" for name in POKER_LAYERS[4:]},
    "vision": {"companion", "flask", "sqlite3"},
    "companion": {"vision.training", "torch"},
    "companion/store": {"companion.web", "companion.server", "companion.cli", "flask"},
    "companion/night": {"companion.web", "companion.server", "companion.cli", "flask"},
    "companion/web": {"companion.cli"},
}
PUBLIC = ["pyramid_core", "pyramid_core.patience", "pyramid_core.poker", "vision"]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def offences(paths, forbidden):
    prefixes = tuple(f"{name}." for name in forbidden)
    return [
        (path.name, name) for path in paths for name in imported_by(path) if f"{name}.".startswith(prefixes)
    ]


@pytest.mark.parametrize(("package", "forbidden"), FORBIDDEN.items(), ids=FORBIDDEN)
def test_imports_run_one_way(package, forbidden):
    paths = list((ROOT / package).rglob("*.py"))
    assert paths
    assert offences(paths, forbidden | {"tests"}) == []


def test_reading_a_picture_needs_nothing_from_training():
    paths = [path for path in (ROOT / "vision").rglob("*.py") if path.parent.name != "training"]
    assert offences(paths, {"vision.training", "torch"}) == []


def test_help_and_the_core_load_no_heavy_library():
    program = """
import sys
from companion.cli import cli
from pyramid_core import patience, poker
cli(["--help"], standalone_mode=False)
sys.exit(" ".join({"cv2", "flask", "onnxruntime", "PIL"} & set(sys.modules)) or None)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_exists(name):
    package = importlib.import_module(name)
    assert [each for each in package.__all__ if not hasattr(package, each)] == []


def test_every_extension_has_type_information():
    sources = list((ROOT / "pyramid_core").rglob("*.pyx"))
    assert sources
    assert [source.name for source in sources if not source.with_suffix(".pyi").exists()] == []
