"""Files that only their owner may read, such as the certificate's key and the phones' secrets."""

import os
import tempfile
from pathlib import Path

from companion.store.database import StoreError


def write_private(path: Path, content: bytes) -> None:
    """Replaces the file whole, so that a crash leaves the old one or the new."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # made readable by its owner alone
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror}.") from error
