"""Text files as people's editors and spreadsheets save them."""

import codecs
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import cast

from pyramid_core.errors import InputError

MAX_TEXT_BYTES = 50_000_000
_CHUNK_BYTES = 1 << 16
_SAMPLE_BYTES = 400  # enough to tell the wide encodings apart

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
    return "".join(_decoded([data]))


def read_text(source: str | PathLike[str], *, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a file, or of standard input for "-"."""
    with _opened(source) as file:
        data = file.read(limit + 1)
        _refuse_other_kinds(data)
        if len(data) > limit:
            raise TextError(f"it is too large: the limit is {limit:,} bytes")
        return decode(data)


def stream_lines(source: str | PathLike[str], *, longest: int) -> Iterator[str]:
    """The same a line at a time, in flat memory. A line that is too long is cut just past `longest`."""
    with _opened(source) as file:
        rest = ""
        for text in _decoded(iter(partial(file.read1, _CHUNK_BYTES), b"")):
            *lines, rest = (line[: longest + 1] for line in (rest + text).split("\n"))
            yield from lines
        yield rest


@contextmanager
def _opened(source: str | PathLike[str]) -> Iterator[io.BufferedIOBase]:
    name = "standard input" if source == "-" else str(source)
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
            yield cast(io.BufferedIOBase, file)
    except (OSError, ValueError) as error:
        raise TextError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    chunks, head = iter(chunks), b""
    for chunk in chunks:
        if len(head := head + chunk) >= _SAMPLE_BYTES:
            break
    _refuse_other_kinds(head)
    encoding = next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None) or _guess(head)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    for chunk in chain([head], chunks, [b""]):
        text = decoder.decode(chunk, final=not chunk)
        if "\0" in text:
            raise TextError("this is not a text file")
        # Files joined end to end have a mark at each seam, and DOS ended a file with Ctrl-Z.
        yield text.replace("\ufeff", "").removesuffix("\x1a")


def _refuse_other_kinds(data: bytes) -> None:
    for signatures, what in _NOT_TEXT.items():
        if data.startswith(signatures):
            raise TextError(f"this is {what}")


def _guess(data: bytes) -> str:
    sample = data[:_SAMPLE_BYTES]
    zeros = [sample[offset::4].count(0) * 16 > len(sample) for offset in range(4)]
    match zeros:
        case [False, _, True, True]:
            return "utf-32-le"
        case [True, True, _, False]:
            return "utf-32-be"
    if any(zeros):
        return "utf-16-be" if sample[::2].count(0) > sample[1::2].count(0) else "utf-16-le"
    # One stray byte in a title should not garble the suit symbols after it.
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(data)  # it may end within a character
    return "utf-8" if "\ufffd" not in as_utf8 or any(suit in as_utf8 for suit in "♣♦♥♠") else "cp1252"
