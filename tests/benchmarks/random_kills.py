"""Kills the real server at 1,000 random moments of a poker night, or at as many as the argument says."""

import sys
import tempfile
from pathlib import Path

from tests.companion.night.test_crashes import acknowledged_through_kills


def main(kills=1000):
    with tempfile.TemporaryDirectory() as folder:
        actions = acknowledged_through_kills(Path(folder), int(kills))
    print(f"{kills} kills among {actions} actions lost nothing that was acknowledged.")


if __name__ == "__main__":
    main(*sys.argv[1:])
