"""The secrets in the two QR codes. They are kept, so that phones carry on after a restart."""

import re
import secrets
from pathlib import Path

from companion.store.private_files import write_private

FILE_NAME = "phone-secrets.txt"


class PhoneSecrets:
    host: str
    guest: str

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        try:
            kept = re.fullmatch(r"host ([\w-]{22})\nguest ([\w-]{22})\n", self._path.read_text("ascii"))
        except (OSError, UnicodeError):
            kept = None
        if kept:
            self.host, self.guest = kept.groups()
        else:
            self.renew()

    def renew(self) -> None:
        """Shuts out every phone that scanned the old codes."""
        host, guest = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
        write_private(self._path, f"host {host}\nguest {guest}\n".encode())
        self.host, self.guest = host, guest
