"""Text files as people's editors and spreadsheets save them."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import cast

from pyramid_core.errors import InputError

_CHUNK_BYTES = 1 << 16
_MISLEADING = ("cp1257", "cp1258", "big5")  # in a short file, they are often taken for Western names


class TextError(InputError):
    """A file that cannot be read as text."""


def decode(data: bytes) -> str:
    """The text, in whatever encoding it was saved. Lines end in \\n."""
    return "".join(_decoded(iter([data])))


def read_bytes(source: str | PathLike[str], *, limit: int) -> bytes:
    """The content of a file, or of standard input for "-"."""
    with _opened(source) as file:
        data = file.read(limit + 1)
        if len(data) > limit:
            raise TextError(f"it is too large: the limit is {limit:,} bytes")
        return data


def stream_lines(source: str | PathLike[str], *, longest: int) -> Iterator[str]:
    """Its text a line at a time, in flat memory. A line that is too long is cut just past `longest`."""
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


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    import chardet

    head = next(chunks, b"")
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(head, encoding_era=era, exclude_encodings=_MISLEADING, compat_names=False)
    if (found["mime_type"] or "").startswith("image/"):
        raise TextError("this is a picture, not text: `pyramid-cards read` lists its cards")
    if not found["encoding"] or head.startswith(b"{\\rtf"):
        raise TextError("this is not a text file: save it as CSV or plain text")
    encoding = found["encoding"].replace("ascii", "utf-8")  # what comes after the head may be more than ASCII
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    for chunk in chain([head], chunks, [b""]):
        # Files joined end to end have a mark at each seam, and DOS ended a file with Ctrl-Z.
        yield decoder.decode(chunk, final=not chunk).replace("\ufeff", "").removesuffix("\x1a")
