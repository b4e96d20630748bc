"""What keeps a page up with changes that other screens make to the poker nights."""

import zlib

from companion.store.nights import Nights
from companion.web.storage import current_database


def stamp_of_nights() -> str:
    """Differs after any change to any night. Read it first, so that a change in between is not missed."""
    return str(zlib.crc32(repr(Nights(current_database()).versions()).encode()))
