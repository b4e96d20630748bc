"""Builds the app into dist/. It alters its environment, so `make app` gives it a new one."""

import pickle
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).parent
WORK, DIST = HERE.parent / "build" / "app", HERE.parent / "dist"
SITE = Path(sysconfig.get_path("platlib"))

UNUSED_LIBRARIES = {
    "opencv_python_headless.libs": r"libav(codec|format|util)|libsw",  # films are read by PyAV
    "av.libs": r"lib(x26[45]|SvtAv1Enc|vpx|vpl|webp|opus|vmaf|xcb|drm|asound)",  # encoders, screens and sound
    "pillow.libs": r"libxcb",
    "pillow_heif.libs": r"libx265",
}
"""Linux wheels link to 140 MB of libraries that the app never calls, but that must be there to load."""
BUILD_TOOLS = {"altgraph", "macholib", "pefile", "pip", "pyinstaller-hooks-contrib", "setuptools"}
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    keep_only_number_formats()
    if sys.platform == "linux":
        for folder, names in UNUSED_LIBRARIES.items():
            for library in (SITE / folder).iterdir():
                if re.match(names, library.name):
                    hollow_out(library)
    (WORK / "LICENCES.txt").write_text(licences(), encoding="utf-8")
    options = ["--clean", "--noconfirm", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}"]
    subprocess.run([sys.executable, "-I", "-m", "PyInstaller", *options, HERE / "app.spec"], check=True)
    app = DIST / "Pyramid Cards"
    shutil.copy(WORK / "LICENCES.txt", app)
    if sys.platform == "linux":
        shutil.copy(HERE / "icon.png", app)
        # Python and its extensions. The wheels' own libraries have been patched, and `strip` can spoil those.
        with_symbols = [
            *app.glob("_internal/libpython*"),
            *app.rglob("*.cpython-*.so"),
            *app.rglob("*.abi3.so"),
        ]
        subprocess.run(["strip", *with_symbols], check=True)
    size = sum(file.lstat().st_size for file in app.rglob("*"))
    print(f"{app} takes {size / 1e6:.0f} MB.")


def keep_only_number_formats() -> None:
    """Babel's 30 MB are mostly the names of dates, places and units in every language."""
    wanted = re.compile("locale_id|number_symbols|default_numbering_system|decimal_formats|currency_symbols")
    for file in (SITE / "babel" / "locale-data").glob("*.dat"):
        data = pickle.loads(file.read_bytes())
        file.write_bytes(pickle.dumps({key: value for key, value in data.items() if wanted.fullmatch(key)}))


def hollow_out(library: Path) -> None:
    """Replaces a library with one that has the same symbols, each of which does nothing."""
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    source, by_version = [], defaultdict(list)
    for number, (kind, name, version) in enumerate(
        re.findall(r" ([TDBR]) ([a-zA-Z]\w*)(?:@@(\S+))?\n", listing)
    ):
        label = f'__asm__("{name}")'
        source.append(
            f"long f{number}(void) {label}; long f{number}(void) {{ return 0; }}"
            if kind == "T"
            else f"char d{number}[256] {label};"
        )
        by_version[version].append(name)
    by_version.pop("", None)
    script = WORK / "versions.map"
    script.write_text("".join(f"{each} {{ {';'.join(names)}; }};" for each, names in by_version.items()))
    linking = [f"-Wl,-soname,{library.name}", *[f"-Wl,--version-script,{script}"] * bool(by_version)]
    command = ["cc", "-shared", "-fPIC", "-s", *linking, "-x", "c", "-", "-o", str(library)]
    subprocess.run(command, input="\n".join(source), text=True, check=True)


def licences() -> str:
    python = [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")]
    parts = {"Python": [file for file in python if file.exists()][:1]}
    for each in sorted(distributions(), key=lambda each: each.name.lower()):
        if each.name.lower().replace("_", "-") not in BUILD_TOOLS:
            stated = (
                each.metadata["License-Expression"] or (each.metadata["License"] or "").partition("\n")[0]
            )
            found = [
                file for file in each.files or () if LICENCE_FILE.match(file.name) or "Notices" in file.name
            ]
            parts[f"{each.name} {each.version} {stated}"] = [Path(str(file.locate())) for file in found]
    return (HERE / "credits.txt").read_text("utf-8") + "".join(
        f"\n\n{'=' * 80}\n{title}\n\n" + "\n\n".join(file.read_text("utf-8", "replace") for file in files)
        for title, files in parts.items()
    )


if __name__ == "__main__":
    main()
