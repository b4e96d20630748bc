"""`pyramid-cards serve` as a process of its own, on loopback."""

import http.client
import ssl
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

NETWORK = "127.0.0.2"
"""Stands for the computer's address on the phones' network, so that nothing listens beyond loopback."""
MAIN = f"""
import sys
from companion.cli import main
from companion.server import addresses
addresses.own_addresses = lambda: [{NETWORK!r}]
if sys.argv.pop(1) == "without OpenCV":
    sys.modules["cv2"] = None
main()
"""


class ServerProcess:
    def __init__(self, folder, *options, opencv=False):
        self.folder, self.headers = folder, {}
        command = [sys.executable, "-X", "utf8", "-c", MAIN, "with OpenCV" if opencv else "without OpenCV"]
        self.process = subprocess.Popen(
            [*command, "serve", "--port", "0", "--no-open", "--data", folder, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        first_line = self.process.stdout.readline()
        assert first_line, self.process.stderr.read()
        self.url = urlsplit(first_line.split()[-1])
        self.as_phone = "--lan" in options

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()

    def connect(self):
        if not self.as_phone:
            return http.client.HTTPConnection("127.0.0.1", self.url.port, timeout=30)
        trusting = ssl.create_default_context(cafile=self.folder / "certificate.pem")
        return http.client.HTTPSConnection(NETWORK, self.url.port, timeout=30, context=trusting)

    def ask(self, path, form=None, *, method=None, headers=(), connection=None):
        """The response, with its body as `.text`."""
        own = connection or self.connect()
        try:
            kind = {} if form is None else {"Content-Type": "application/x-www-form-urlencoded"}
            body = None if form is None else urlencode(form, doseq=True)
            own.request(
                method or ("GET" if form is None else "POST"), path, body, kind | self.headers | dict(headers)
            )
            answer = own.getresponse()
            answer.text = answer.read().decode()
            return answer
        finally:
            if connection is None:
                own.close()

    def stop(self):
        """What it printed after its first line: (output, errors)."""
        self.process.terminate()
        self.process.wait(30)
        with self.process.stdout as output, self.process.stderr as errors:
            return output.read(), errors.read()
