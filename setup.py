"""Builds the Cython extensions. Everything else about the package is in pyproject.toml."""

import multiprocessing
import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# PYRAMID_CHECKED=1 turns Cython's bounds checks on; `make sanitize` adds AddressSanitizer.
CHECKED = os.environ.get("PYRAMID_CHECKED") == "1"
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O1", "-g"] if CHECKED else ["-O3", "-g0"]
# An extension whose name ends in _avx2 is imported only where the processor has these.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"] if sysconfig.get_platform().endswith("x86_64") else []
# A worker that is not forked would run this script again.
FORKS = multiprocessing.get_start_method() == "fork"

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        extra_compile_args=FLAGS + AVX2 * source.stem.endswith("_avx2"),
    )
    for source in sorted(Path("pyramid_core").rglob("*.pyx"))
]
directives = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
}
setup(
    ext_modules=cythonize(
        extensions,
        compiler_directives=directives,
        build_dir="build/checked" if CHECKED else "build/cython",
        nthreads=os.cpu_count() if FORKS else 0,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
