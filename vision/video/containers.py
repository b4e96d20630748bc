"""Whether a video file is whole. A decoder stops at a cut just as it does at the end."""

import io
from collections.abc import Callable
from typing import BinaryIO

_MOST_PARTS = 100_000  # a fragmented MP4 has about two for each second

PartSize = Callable[[bytes], int | None]
"""From the first 16 bytes of a part of the file, its whole size; None if it does not say."""


def is_cut_off(file: BinaryIO) -> bool:
    """True if an AVI, MP4, QuickTime, Matroska or WebM file is shorter than it says that it is."""
    length = file.seek(0, io.SEEK_END)
    file.seek(0)
    start = file.read(16)
    part_size: PartSize
    if start.startswith(b"RIFF"):
        part_size = _riff_size
    elif start[4:8] == b"ftyp":
        part_size = _box_size
    else:
        part_size = _element_size
    at = 0
    for _ in range(_MOST_PARTS):
        file.seek(at)
        if len(head := file.read(16)) < 16 or not (size := part_size(head)):
            break
        at += size
    return at > length


def _riff_size(head: bytes) -> int | None:
    """A recorder fills the size in last, so one that died leaves a size that no file has."""
    return 8 + int.from_bytes(head[4:8], "little") if head.startswith(b"RIFF") else None


def _box_size(head: bytes) -> int | None:
    if head[4:8] not in (b"ftyp", b"free", b"wide", b"moov", b"moof", b"mdat", b"sidx", b"uuid"):
        return None  # some phones append data of their own
    size = int.from_bytes(head[:4])
    return int.from_bytes(head[8:]) if size == 1 else size


def _element_size(head: bytes) -> int | None:
    header, segment = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
    if not head.startswith((header, segment)) or not head[4]:
        return None
    width = 9 - head[4].bit_length()  # the size's leading zeros count its further bytes
    unknown = (1 << 7 * width) - 1  # as a browser's recorder writes it
    size = int.from_bytes(head[4 : 4 + width]) & unknown
    return None if size == unknown else 4 + width + size
