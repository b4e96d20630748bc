"""How long a tap takes while searches and uploads saturate the server, and how long stopping then takes.

The real server, on loopback and over HTTPS as phones have it. A tap is as in `long_night`: the form, the
write to disk, and the table's page. The load comes from a process of its own, so that it does not hold up
the clock.
"""

import argparse
import http.client
import json
import multiprocessing
import signal
import ssl
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from importlib.resources import files
from itertools import islice
from pathlib import Path

import cv2

from companion.store.phone_secrets import PhoneSecrets
from pyramid_core import patience
from tests.benchmarks.long_night import A_HAND, night_of, timed_taps
from tests.companion.server_process import NETWORK, ServerProcess

HARD_RULES = "double,passes=3"
LIMIT_MS, STOP_LIMIT_SECONDS = 100, 3
SECONDS_BETWEEN_TAPS = 0.02


def hard_search(number):
    position = patience.Game(patience.numbered_deal(number, HARD_RULES), HARD_RULES).position
    return "/api/v1/solve", json.dumps({"deal": position.one_line(), "objective": "shortest"})


def photo_upload():
    """The sample, at the 12 megapixels of a phone's photo."""
    sample = cv2.imread(str(files("seeds") / "pictures" / "patience.jpg"))
    return "/api/v1/read?kind=patience", cv2.imencode(".jpg", cv2.resize(sample, (4000, 3000)))[1].tobytes()


def keep_asking(folder, port, headers, requests, answers):
    """A client for each request sends it over and over, a second later if refused, until the server stops."""
    trusting, statuses = ssl.create_default_context(cafile=folder / "certificate.pem"), []

    def client(path, body):
        connection = http.client.HTTPSConnection(NETWORK, port, timeout=600, context=trusting)
        with suppress(OSError, http.client.HTTPException), closing(connection):
            for _ in range(1000):
                connection.request("POST", path, body, headers)
                answer = connection.getresponse()
                answer.read()
                statuses.append(f"{path.partition('?')[0]} {answer.status}")
                time.sleep(int(answer.getheader("Retry-After", answer.status != 200)))

    clients = [threading.Thread(target=client, args=request) for request in requests]
    for thread in clients:
        thread.start()
        time.sleep(0.02)
    for thread in clients:
        thread.join()
    answers.put(Counter(statuses))


def measure(name, taps, count):
    times = []
    for milliseconds in islice(taps, count):
        times.append(milliseconds)
        time.sleep(SECONDS_BETWEEN_TAPS)
    slow = statistics.quantiles(times, n=100, method="inclusive")[-1]
    median, worst = statistics.median(times), max(times)
    print(f"{name}: median {median:.0f} ms, 99th percentile {slow:.0f} ms, worst {worst:.0f} ms, of {count}")
    return slow


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=500)
    parser.add_argument("--searches", type=int, default=56)
    parser.add_argument("--uploads", type=int, default=8)
    options = parser.parse_args()
    requests = [photo_upload()] * options.uploads + [hard_search(n + 1) for n in range(options.searches)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        version = night_of(folder, 20)
        with ServerProcess(folder, "--lan", opencv=True) as server, closing(server.connect()) as asleep:
            server.headers = {"Authorization": f"Bearer {PhoneSecrets(folder).host}"}
            taps = timed_taps(server, version)
            list(islice(taps, len(A_HAND)))  # the first hand only warms the templates up
            measure("Idle", taps, 50)

            processes = multiprocessing.get_context("spawn")
            answers = processes.Queue()
            load = (folder, server.url.port, server.headers, requests, answers)
            processes.Process(target=keep_asking, args=load, daemon=True).start()
            time.sleep(4)
            slow = measure("Saturated", taps, options.taps)

            server.ask("/", connection=asleep)
            start = time.perf_counter()
            server.process.send_signal(signal.SIGINT)
            _, errors = server.process.communicate(timeout=60)
            stopping = time.perf_counter() - start
            print(f"The load was answered (500 is cut short by the stop): {dict(answers.get(timeout=60))}")
    print(f"Ctrl-C, under that load and with a phone asleep: {stopping:.1f} s. {errors}")
    return 0 if slow < LIMIT_MS and stopping < STOP_LIMIT_SECONDS and not errors else 1


if __name__ == "__main__":
    sys.exit(main())
