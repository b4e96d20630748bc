"""Players' names, which will do, and when two are the same."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from pyramid_core.errors import UNSAFE_TO_SHOW, InputError

MAX_NAME = 40
_NAMELESS = "every player needs a name"
_NOT_ORDINARY = "a name must be one line of ordinary text"

# Fillers and variation selectors, which show nothing though Unicode does not class them as format characters.
_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0]")


def one_line(text: str) -> str:
    """Text without the stray spaces and line breaks that a phone's keyboard or a spreadsheet leaves."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def name_key(name: str) -> str:
    """What is the same for two spellings that differ only in capitals, spacing or invisible characters."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    return one_line(_BLANK_LETTERS.sub("", visible)).casefold()


def check_new_names(names: Iterable[object]) -> None:
    """Refuses a name that is blank, too long, not one line of text, or hard to tell from another."""
    _check(names, _new_key)


def check_names(names: Iterable[object]) -> None:
    """For names that a game has already. A stored one may have two that differ invisibly, and must open."""
    _check(names, _stored_key)


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(_NAMELESS)
    return _ordinary(name)


def _check(names: Iterable[object], key_of: Callable[[str], str]) -> None:
    seen = set()
    for name in names:
        if not (key := key_of(checked_name(name))):
            raise InputError(_NAMELESS)
        if key in seen:
            raise InputError(f"two players are called {name}")
        seen.add(key)


def _new_key(name: str) -> str:
    if UNSAFE_TO_SHOW.search(name):
        raise InputError(_NOT_ORDINARY)
    return name_key(name)


# These two are cached because the same few names are checked at every action of a night.
@lru_cache(256)
def _ordinary(name: str) -> str:
    if not name.strip():
        raise InputError(_NAMELESS)
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise InputError(_NOT_ORDINARY)
    if len(name) > MAX_NAME:
        raise InputError(f"the name {name[:MAX_NAME]}… is longer than {MAX_NAME} characters")
    return name


@lru_cache(256)
def _stored_key(name: str) -> str:
    return one_line(name).casefold()
