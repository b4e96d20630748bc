"""Text files as people's editors and spreadsheets save them."""

import codecs
import sys
from os import PathLike
from pathlib import Path

from pyramid_core.errors import InputError

MAX_TEXT_BYTES = 50_000_000

# UTF-32's little-endian mark begins with UTF-16's, so it has to be tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a spreadsheet or a document: save it as CSV or plain text",
    (b"{\\rtf", b"%PDF"): "a formatted document: save it as plain text",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture, not text: `pyramid-cards read` lists its cards",
}


class TextError(InputError):
    """A file that cannot be read as text."""


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, or else Windows-1252. Lines end in \\n."""
    _refuse_other_kinds(data)
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _guess(data)
    text = data.decode(encoding, errors="replace")
    if "\0" in text:
        raise TextError("this is not a text file")
    # Files joined end to end have a mark at each seam, and DOS ended a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_text(source: str | PathLike[str], *, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a file, or of standard input for "-"."""
    name = "standard input" if source == "-" else str(source)
    try:
        if source == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(source).open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise TextError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error
    try:
        _refuse_other_kinds(data)
        if len(data) > limit:
            raise TextError(f"it is too large: the limit is {limit:,} bytes")
        return decode(data)
    except TextError as error:
        raise TextError(f"cannot read {name}: {error}") from None


def _refuse_other_kinds(data: bytes) -> None:
    for signatures, what in _NOT_TEXT.items():
        if data.startswith(signatures):
            raise TextError(f"this is {what}")


def _guess(data: bytes) -> str:
    sample = data[:400]
    zeros = [sample[offset::4].count(0) * 16 > len(sample) for offset in range(4)]
    match zeros:
        case [False, _, True, True]:
            return "utf-32-le"
        case [True, True, _, False]:
            return "utf-32-be"
    if any(zeros):
        return "utf-16-be" if sample[::2].count(0) > sample[1::2].count(0) else "utf-16-le"
    # One stray byte in a title should not garble the suit symbols after it.
    as_utf8 = data.decode(errors="replace")
    return "utf-8" if "\ufffd" not in as_utf8 or any(suit in as_utf8 for suit in "♣♦♥♠") else "cp1252"
