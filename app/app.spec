# PyInstaller's recipe for the app. build.py runs it, in an environment where pyramid-cards is installed.
import sys
from importlib.metadata import files, version
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

HERE = Path(SPECPATH)
NAME = "Pyramid Cards"
OURS = ("pyramid_core/", "vision/", "companion/", "seeds/")
NOT_FOR_PLAYERS = ("vision/training/", "pyramid_core/envs")
UNUSED = "PIL._imagingcms PIL._imagingft numpy.f2py numpy.testing pydoc_data pygments readline setuptools tkinter unittest"
UNUSED_BINARIES = (
    *("libstdc++.so", "libgcc_s.so", "ucrtbase.dll", "api-ms-win-"),  # the system has its own
    *("onnxruntime.dll", "libonnxruntime.so"),  # the Python module has all of it inside
    "opencv_videoio_ffmpeg",  # films are read by PyAV
)
CODE = {".py", ".pyc", ".pyi", ".pyx", ".pxd", ".pxi", ".h", ".so", ".pyd"}

ours = [
    file
    for file in files("pyramid-cards")
    if file.as_posix().startswith(OURS) and not file.as_posix().startswith(NOT_FOR_PLAYERS)
]
# Commands are imported by name, and what an extension imports cannot be seen, so every module is named.
modules = [file.as_posix().partition(".")[0] for file in ours if file.suffix in (".py", ".so", ".pyd")]
found = Analysis(
    [HERE / "main.py"],
    hiddenimports=[module.replace("/", ".").removesuffix(".__init__") for module in modules],
    datas=[(file.locate(), file.parent) for file in ours if file.suffix not in CODE]
    + copy_metadata("pyramid-cards")
    + [(Path(workpath).parent / "LICENCES.txt", ".")] * (sys.platform == "darwin"),  # elsewhere, beside it
    excludes=UNUSED.split(),
)
found.binaries = [each for each in found.binaries if not Path(each[0]).name.startswith(UNUSED_BINARIES)]
icon = str(HERE / "icon.png")
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name=NAME, console=False, icon=icon)
folder = COLLECT(program, found.binaries, found.datas, name=NAME)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=icon,
        bundle_identifier="pyramid-cards.app",
        version=version("pyramid-cards"),
        info_plist={
            "LSUIElement": True,  # its window is the browser's
            "NSCameraUsageDescription": "The camera reads the cards on your table. No picture is kept.",
            "NSLocalNetworkUsageDescription": "Phones that you let in reach the app over your own network.",
        },
    )
