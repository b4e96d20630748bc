"""Players' names, and which will do."""

import unicodedata
from collections.abc import Iterable

from pyramid_core.errors import InputError

MAX_NAME = 40


def check_names(names: Iterable[object]) -> None:
    """Refuses a name that is blank, too long, not one line of text, or hard to tell from another."""
    seen = set()
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise InputError("every player needs a name")
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
            raise InputError("a name must be one line of ordinary text")
        if len(name) > MAX_NAME:
            raise InputError(f"the name {name[:MAX_NAME]}… is longer than {MAX_NAME} characters")
        plain = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
        if plain in seen:
            raise InputError(f"two players are called {name}")
        seen.add(plain)
