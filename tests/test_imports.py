"""Imports run one way, and what does not need OpenCV or Flask does not load them."""

import ast
import functools
import graphlib
import importlib
import re
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
POKER_LAYERS = ("ranking", "showdown", "actions", "play", "strategy", "text")
PAGES = ("patience", "solve", "poker_night", "learn")
# Each imports only from its own layer and those before it.
PATIENCE_LAYERS = (
    "layout piles rules move state audit _moves looks news referee",
    "text",
    "position game instructions entry points",
    "solver",
    "batch",
    "hints",
    "analysis",
    "follow",
)
# For each package, what nothing in it may import.
FORBIDDEN = {
    "pyramid_core": {"vision", "companion", "cv2", "PIL", "flask", "sqlite3", "torch"},
    "pyramid_core/patience": {"pyramid_core.poker", "pyramid_core.envs"},
    "pyramid_core/poker": {"pyramid_core.patience", "pyramid_core.envs"},
    "pyramid_core/poker/ranking": {f"pyramid_core.poker.{name}" for name in POKER_LAYERS[1:]},
    "pyramid_core/poker/showdown": {f"pyramid_core.poker.{name}" for name in POKER_LAYERS[2:]},
    "pyramid_core/poker/play": {f"pyramid_core.poker.{name}" for name in POKER_LAYERS[4:]},
    "vision": {"companion", "flask", "sqlite3"},
    "vision/detect": {
        "pyramid_core.patience",
        "pyramid_core.poker",
        "vision.layout",
        "vision.patience",
        "vision.poker",
    },
    "vision/layout": {"vision.patience", "vision.poker", "vision.video"},
    "vision/video": {"pyramid_core.patience", "pyramid_core.poker", "vision.patience", "vision.poker"},
    "companion": {"vision.training", "torch"},
    "companion/store": {"companion.web", "companion.server", "companion.cli", "flask"},
    "companion/night": {"companion.web", "companion.server", "companion.cli", "flask"},
    "companion/table": {"companion.web", "companion.server", "companion.cli", "flask"},
    "companion/web": {"companion.cli", "companion.server"},
    **{
        f"companion/web/{page}": {f"companion.web.{other}" for other in PAGES if other != page}
        for page in (*PAGES, "components")
    },
}
PUBLIC = ["pyramid_core", "pyramid_core.patience", "pyramid_core.poker", "vision"]
CYTHON_IMPORT = re.compile(r"^\s*(?:from (\S+) c?import (\([^)]*\)|.*)|c?import ([\w.]+))", re.MULTILINE)


def sources(folder):
    return [
        path for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi")
    ]


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


@functools.cache
def imported_by(path):
    """Dotted names, each of a module or of a name in one. Imports inside functions and for types count."""
    text, package, names = path.read_text(encoding="utf-8"), ".".join(path.relative_to(ROOT).parent.parts), []
    if path.suffix in (".pyx", ".pxd", ".pxi"):
        for source, taken, whole in CYTHON_IMPORT.findall(text):
            names += (
                [whole] if whole else [f"{source}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", taken)]
            )
    else:
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                names += [f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names]
    return [resolve_name(name, package) for name in names]


def offences(paths, forbidden):
    prefixes = tuple(f"{name}." for name in forbidden)
    return [
        (path.name, name) for path in paths for name in imported_by(path) if f"{name}.".startswith(prefixes)
    ]


@pytest.mark.parametrize(("package", "forbidden"), FORBIDDEN.items(), ids=FORBIDDEN)
def test_imports_run_one_way(package, forbidden):
    paths = sources(package)
    assert paths
    assert offences(paths, forbidden | {"tests"}) == []


def test_no_modules_import_each_other_in_a_circle():
    paths = [path for package in ("pyramid_core", "vision", "companion") for path in sources(package)]
    graph = {module_of(path): set() for path in paths}
    for path in paths:
        for name in imported_by(path):
            module = name if name in graph else name.rpartition(".")[0]
            graph[module_of(path)] |= {module} & graph.keys() - {module_of(path)}
    assert "pyramid_core.patience.solver._bits" in graph["pyramid_core.patience.hints._hints"]
    graphlib.TopologicalSorter(graph).prepare()  # raises CycleError, which names the circle


def test_within_patience_imports_run_down_the_layers():
    folder = ROOT / "pyramid_core" / "patience"
    layer_of = {name: number for number, layer in enumerate(PATIENCE_LAYERS) for name in layer.split()}
    for path in set(sources(folder)) - {folder / "__init__.py"}:
        own = layer_of[path.relative_to(folder).parts[0].partition(".")[0]]
        above = {f"pyramid_core.patience.{name}" for name, layer in layer_of.items() if layer > own}
        assert offences([path], above) == []


def test_each_class_name_has_one_meaning():
    """But for the two games' own `Game` and `Rules`, which the manual shows."""
    paths = [path for package in ("pyramid_core", "vision", "companion") for path in sources(package)]
    texts = [path.read_text(encoding="utf-8") for path in paths if path.suffix in (".py", ".pyx", ".pxi")]
    names = Counter(name for text in texts for name in re.findall(r"^(?:cdef )?class ([A-Z]\w*)", text, re.M))
    assert {name for name, count in names.items() if count > 1} == {"Game", "Rules"}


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
    extensions = list((ROOT / "pyramid_core").rglob("*.pyx"))
    assert extensions
    assert [source.name for source in extensions if not source.with_suffix(".pyi").exists()] == []
