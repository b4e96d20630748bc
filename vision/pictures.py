"""Turns whatever people bring (a path, an upload, an array) into one kind of picture: upright, 8-bit BGR."""

import io
import os
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import filetype
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from pyramid_core.errors import InputError

Pixels: TypeAlias = NDArray[np.uint8]
Picture: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | NDArray[Any]

MAX_BYTES = 60_000_000
MAX_PIXELS = 160_000_000
LARGEST_KEPT_WHOLE = 80_000_000
"""A file with more pixels, such as a phone's 108-megapixel photo, is loaded at half its width and height."""

# Pillow can open dozens of formats, some by running other programs. Only these are tried.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "AVIF", "HEIF")

# What shows through a transparent picture: white cards and black ink both stand out against it.
_BACKDROP = 128
_BAND_ROWS = 64

pillow_heif.register_heif_opener()


class PictureError(InputError):
    """A file or array that cannot be used as a picture."""


def load_picture(picture: Picture) -> Pixels:
    """The picture as an upright height x width x 3 array of BGR bytes.

    An array that is already such a picture is returned as it is, not copied.
    """
    if isinstance(picture, np.ndarray):
        return _from_array(picture)
    if isinstance(picture, bytes | bytearray | memoryview):
        return _decode(bytes(picture), "The file")
    if isinstance(picture, str | os.PathLike):
        return _decode(read_file(Path(picture)), Path(picture).name)
    raise PictureError(f"A picture is a path, bytes or a BGR array, not {type(picture).__name__}.")


def read_file(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PictureError(f"{path} is a folder, not a picture.")
        size = path.stat().st_size
        _check_bytes(size, path.name)
        with path.open("rb") as file:
            return file.read(size or MAX_BYTES + 1)  # a pipe has no size to check beforehand
    except PictureError:
        raise
    except FileNotFoundError:
        raise PictureError(f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        raise PictureError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise PictureError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")


def _too_many_pixels(name: str) -> PictureError:
    return PictureError(f"{name} is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels.")


def _decode(data: bytes, name: str) -> Pixels:
    if not data:
        raise PictureError(f"{name} is empty.")
    _check_bytes(len(data), name)
    damaged = PictureError(f"{name} is cut off or damaged. Copy or send the picture again.")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="PIL")  # about odd EXIF, and sizes that we refuse below
            with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
                if image.width * image.height > MAX_PIXELS:  # only the header has been read so far
                    raise Image.DecompressionBombError
                if image.width * image.height > LARGEST_KEPT_WHOLE:
                    image.thumbnail((image.width // 2, image.height // 2), Image.Resampling.BOX, 1.0)
                return _upright_bgr(image)
    except Image.DecompressionBombError:
        raise _too_many_pixels(name) from None
    except UnidentifiedImageError:
        if filetype.guess_extension(data) in ("jpg", "png", "webp", "heic", "avif"):
            raise damaged from None
        raise PictureError(f"{name} is not a picture. Use a JPEG, PNG, WebP or HEIC file.") from None
    except MemoryError:
        raise PictureError(f"There is not enough free memory to open {name}.") from None
    except Exception as error:  # each decoder reports damage with exceptions of its own choosing
        raise damaged from error


def _upright_bgr(image: ImageFile.ImageFile) -> Pixels:
    if image.format == "JPEG" and image.mode == "RGB" and image.tile and _is_upright(image):
        # Decoded straight into an array, since getting pixels out of Pillow takes two copies.
        padded = np.empty((image.height, image.width, 4), np.uint8)
        image.im = shared = Image.frombuffer("RGBX", image.size, padded).im
        image.load()
        if image.im is shared:  # Pillow does not promise to keep it
            return np.asarray(cv2.cvtColor(padded, cv2.COLOR_RGBA2BGR), np.uint8)
    image.load()
    with suppress(Exception):  # damaged EXIF is no reason to refuse good pixels
        ImageOps.exif_transpose(image, in_place=True)
    return _bgr(image)


def _is_upright(image: Image.Image) -> bool:
    with suppress(Exception):
        return bool(image.getexif().get(ExifTags.Base.Orientation, 1) == 1)
    return True


def _bgr(image: Image.Image) -> Pixels:
    """Converts a band of rows at a time: it stays in the cache, and no third copy is held."""
    result = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _BAND_ROWS):
        target = result[top : top + _BAND_ROWS]
        band = _opaque_rgb(image.crop((0, top, image.width, top + len(target))))
        padded = np.frombuffer(band.tobytes("raw", "RGBX"), np.uint8)  # as Pillow holds it, so a plain copy
        cv2.cvtColor(padded.reshape(len(target), -1, 4), cv2.COLOR_RGBA2BGR, target)
    return result


def _opaque_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        backdrop = Image.new("RGBA", image.size, (_BACKDROP, _BACKDROP, _BACKDROP, 255))
        image = Image.alpha_composite(backdrop, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _from_array(array: NDArray[Any]) -> Pixels:
    pixels = array[..., np.newaxis] if array.ndim == 2 else array
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4) or pixels.size == 0:
        raise PictureError(f"An array of shape {array.shape} is not a grey, BGR or BGRA picture.")
    if pixels.shape[0] * pixels.shape[1] > MAX_PIXELS:
        raise _too_many_pixels("The array")
    if pixels.dtype == np.uint16:
        pixels = (pixels >> 8).astype(np.uint8)
    elif pixels.dtype != np.uint8:
        raise PictureError(f"A picture's array holds uint8 or uint16 values, not {pixels.dtype}.")
    if pixels.shape[2] == 1:
        return np.repeat(pixels, 3, axis=2)
    if pixels.shape[2] == 4:
        # Laying on grey treats all colours alike, so their order does not matter.
        return np.array(_opaque_rgb(Image.fromarray(np.ascontiguousarray(pixels))))
    return np.ascontiguousarray(pixels)
