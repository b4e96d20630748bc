import io
import random
import struct
import subprocess
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from vision import pictures
from vision.pictures import PictureError, load_picture


def scene():
    """Taller than one band of rows, and different in every corner."""
    rgb = np.full((300, 200, 3), 240, np.uint8)
    rgb[:100, :80] = (200, 30, 30)
    rgb[220:, :60] = (30, 30, 200)
    rgb[:50, 120:] = (30, 160, 30)
    return Image.fromarray(rgb)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def bgr(image):
    return np.asarray(image.convert("RGB"))[..., ::-1]


def distance(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "BMP", "GIF", "TIFF", "AVIF"])
def test_each_format_loads_as_bgr(kind):
    loaded = load_picture(saved(scene(), kind))
    assert loaded.dtype == np.uint8
    assert loaded.flags.writeable
    assert distance(loaded, bgr(scene())) < 3


def test_a_path_is_judged_by_its_contents_not_its_name(tmp_path):
    path = tmp_path / "täble ♥.jpg"
    path.write_bytes(saved(scene(), "PNG"))
    assert np.array_equal(load_picture(path), bgr(scene()))
    assert np.array_equal(load_picture(str(path)), bgr(scene()))


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_exif_rotation_is_applied(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(scene(), kind, exif=exif)
    assert np.array_equal(load_picture(data), bgr(ImageOps.exif_transpose(Image.open(io.BytesIO(data)))))


def test_a_heic_photo_is_turned_once():
    exif = Image.Exif()
    exif[0x0112] = 6
    loaded = load_picture(saved(scene(), "HEIF", exif=exif.tobytes()))
    assert distance(loaded, bgr(scene().transpose(Image.Transpose.ROTATE_270))) < 3


def test_damaged_exif_does_not_lose_the_picture():
    assert load_picture(saved(scene(), "JPEG", exif=b"Exif\0\0nonsense")).shape == (300, 200, 3)


@pytest.mark.parametrize(("mode", "kind"), [("L", "JPEG"), ("CMYK", "JPEG"), ("P", "PNG"), ("LA", "PNG")])
def test_other_colour_modes(mode, kind):
    image = scene().convert(mode)
    assert distance(load_picture(saved(image, kind)), bgr(image)) < 3


def test_16_bits_are_scaled_not_clipped():
    deep = np.asarray(scene().convert("L")).astype(np.uint16) * 257
    for picture in (deep, saved(Image.fromarray(deep), "PNG")):
        assert np.array_equal(load_picture(picture), bgr(scene().convert("L")))


def test_what_is_transparent_turns_grey():
    bgra = np.array([[(1, 2, 3, 255), (255, 0, 0, 0)]], np.uint8)
    for picture in (bgra, saved(Image.fromarray(bgra[..., [2, 1, 0, 3]]), "PNG")):
        assert load_picture(picture).tolist() == [[[1, 2, 3], [128, 128, 128]]]


def test_a_bgr_array_is_not_copied():
    frame = np.zeros((4, 6, 3), np.uint8)
    assert load_picture(frame) is frame


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (b"", "is empty"),
        (b"6d 5h Ah", "not a picture"),
        (b"%PDF-1.7", "not a picture"),
        (b"\xff\xd8\xff", "cut off"),
        ("no such file.jpg", "There is no file"),
        ("nul\0.jpg", "cannot be read"),
        (".", "is a folder"),
        (None, "not NoneType"),
        (np.zeros((0, 4, 3), np.uint8), "shape"),
        (np.zeros(5, np.uint8), "shape"),
        (np.zeros((4, 4, 3)), "not float64"),
    ],
)
def test_what_is_not_a_picture_is_named(picture, cause):
    with pytest.raises(PictureError, match=cause):
        load_picture(picture)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_cut_off_file_is_refused(kind):
    data = saved(scene(), kind)
    with pytest.raises(PictureError, match="cut off"):
        load_picture(data[: len(data) * 2 // 3])


@pytest.mark.parametrize("side", [13_000, 15_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = bytearray(saved(scene(), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(PictureError, match="limit of 160 megapixels"):
        load_picture(data)


def test_too_many_bytes_are_refused(tmp_path):
    path = tmp_path / "huge.jpg"
    with path.open("wb") as file:
        file.truncate(pictures.MAX_BYTES + 1)
    with pytest.raises(PictureError, match=r"huge\.jpg is larger than the limit of 60 MB"):
        load_picture(path)


def test_the_heic_decoder_has_the_fix_for_cve_2026_84383():
    assert tuple(map(int, pillow_heif.libheif_version().split("."))) >= (1, 23, 4)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_huge_photo_is_loaded_at_half_size_and_upright(kind, monkeypatch):
    monkeypatch.setattr(pictures, "LARGEST_KEPT_WHOLE", 50_000)
    exif = Image.Exif()
    exif[0x0112] = 6
    loaded = load_picture(saved(scene(), kind, exif=exif))
    assert distance(loaded, bgr(scene().reduce(2).transpose(Image.Transpose.ROTATE_270))) < 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_scrambled_files_load_or_are_refused_quietly(kind, capfd):
    original, chance = saved(scene().resize((20, 30)), kind), random.Random(kind)
    for _ in range(100):
        data = bytearray(original)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert load_picture(data).shape[2] == 3
        except PictureError:
            continue
    assert capfd.readouterr().err == ""


def test_without_opencv_the_import_names_the_package_to_install():
    script = (
        "import sys; sys.modules['cv2'] = None\n"
        "from pyramid_core.errors import InputError\n"
        "try: import vision\n"
        "except InputError as error: print(isinstance(error, ImportError), error)"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert said.startswith("True Pictures and cameras need OpenCV")
    assert "opencv-python-headless" in said
