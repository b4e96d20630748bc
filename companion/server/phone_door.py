"""Lets phones in and shuts them out while the app runs.

The computer's own browser always has plain HTTP on loopback. Phones get HTTPS on the same port of each of the
computer's other addresses, so that while they are shut out nothing listens there.
"""

import threading
from contextlib import suppress
from pathlib import Path

from flask import Flask

from companion.server import addresses, listening
from companion.server.bridge import Bridge
from companion.store.phone_secrets import PhoneSecrets
from companion.store.private_files import write_private
from companion.web.access import Lan
from pyramid_core import InputError

REMEMBERED = "phones-on"


class PhoneDoor:
    def __init__(self, app: Flask, bridge: Bridge, folder: Path, port: int) -> None:
        self._app, self._bridge, self._folder, self._port = app, bridge, folder, port
        self._turn = threading.RLock()
        self._server: listening.Server | None = None
        self._addresses: list[str] = []
        self.fingerprint = ""
        self.is_wanted = (folder / REMEMBERED).exists()

    def switch(self, on: bool) -> None:
        """As asked on the page: for now, and for later runs."""
        with self._turn:
            if on:
                self.open()
                write_private(self._folder / REMEMBERED, b"")
            else:
                self.is_wanted = False
                self._shut()
                (self._folder / REMEMBERED).unlink(missing_ok=True)

    def refresh(self) -> None:
        """Follows the computer to whatever network it is now on, if phones are wanted."""
        with self._turn:
            if self.is_wanted:
                self.open()

    def open(self) -> Lan:
        # Only phones need cryptography, whose compiled library does not load on every system.
        from companion.server import certificate

        with self._turn:
            lan: Lan | None = self._app.extensions["lan"]
            own = addresses.own_addresses()
            if lan and own == self._addresses:
                return lan
            self._shut()
            if not own:
                raise InputError(
                    "This computer is on no network. Join the phone's Wi-Fi or hotspot, and try again."
                )
            secrets = PhoneSecrets(self._folder)
            kept = certificate.kept_certificate(self._folder, [*own, *addresses.local_names()])
            listeners = {}
            for address in own:
                with suppress(OSError):  # an adapter that is down still has its address
                    listeners[address] = listening.listener_at(address, self._port)
            if not listeners:
                raise InputError(
                    f"Another program has port {self._port} on this network. Close it, and try again."
                )
            lan = Lan((*listeners, *addresses.local_names()), self._port, secrets)
            self._app.extensions["lan"], self._addresses = lan, own
            self.fingerprint = certificate.fingerprint(kept)
            self._server = listening.Server(self._bridge, list(listeners.values()), kept)
            self._server.start()
            self.is_wanted = True
            return lan

    def _shut(self) -> None:
        with self._turn:
            self._app.extensions["lan"] = None  # first, so that a connection that lingers is refused
            if self._server:
                self._server.stop()
                self._server = None
