"""The CPU time and memory that reading a whole rendered pyramid takes, from the bytes of a JPEG."""

import multiprocessing
import re
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import vision
from tests.vision.staging import jpeg, patience_table, photograph, shuffled

# Name, size, and the limits in milliseconds and megabytes.
CAMERAS = [
    ("720p", (1280, 720), None, None),
    ("1080p", (1920, 1080), 250, None),
    ("12 megapixels", (4000, 3000), 1000, 500),
    ("48 megapixels", (8000, 6000), None, None),
]
TABLES = ("felt", "wood", "cloth")


def measure(pictures):
    """Runs in a new process, so that the peak memory is the reader's alone."""
    vision.read_patience(pictures[0])  # loads the networks
    times = []
    for picture in pictures * 3:
        began = time.process_time()
        table = vision.read_patience(picture)
        times.append(1000 * (time.process_time() - began))
        assert all(table.pyramid)
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return statistics.median(times), int(peak[1]) / 1024 if peak else float("nan")


def main():
    holds = True
    for name, size, most_ms, most_mb in CAMERAS:
        pictures = [
            jpeg(
                photograph(patience_table(shuffled(seed)[:28], shuffled(seed)[28:31]), size=size, table=table)
            )
            for seed, table in enumerate(TABLES[: 1 if size[0] > 4000 else None])
        ]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            ms, mb = process.submit(measure, pictures).result()
        holds &= not (most_ms and ms > most_ms) and not (most_mb and mb > most_mb)
        print(f"{name:14} {ms:5.0f} ms of CPU (median)  {mb:4.0f} MB at the peak")
    return not holds


if __name__ == "__main__":
    sys.exit(main())
