"""What light and a cheap camera do to a scene."""

import cv2
import numpy as np

from vision.arrays import Image
from vision.training.textures import clouds


def photograph(scene: Image, glyph_height: float, rng: np.random.Generator) -> Image:
    """Lights, blurs, sharpens and compresses a square scene, rarely so much that no one could read it."""
    size = len(scene)
    picture = _light(scene, rng)
    softest = min(0.105 * glyph_height, 2.2)
    sigma = softest * rng.random() ** 1.3
    if sigma > 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), sigma)
    if rng.random() < 0.12:  # overexposure comes after the blur, so it eats thin strokes away
        paper = float(np.percentile(picture[::8, ::8], 90)) + 1
        picture = cv2.convertScaleAbs(picture, alpha=rng.uniform(255, 400) / paper, beta=rng.uniform(0, 45))
    if rng.random() < 0.15:
        streak = np.zeros((9, 9), np.float32)
        end = rng.uniform(-1, 1, 2) * min(4, 0.13 * glyph_height)
        cv2.line(streak, np.rint(4 - end).astype(int).tolist(), np.rint(4 + end).astype(int).tolist(), (1,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    noise = rng.standard_normal((size // 2, size // 2, 3), np.float32)
    noise = (noise[..., :1] + 0.5 * noise) * (7 * rng.random() ** 2.5)
    grain = np.tile(noise, (2, 2, 1)) if rng.random() < 0.7 else cv2.resize(noise, (size, size))
    picture = cv2.add(picture, grain, dtype=cv2.CV_8U)
    if rng.random() < 0.45:  # phones and webcams sharpen, and leave halos
        amount = rng.uniform(0.3, 1.6)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2.2)), -amount, 0
        )
    if rng.random() < 0.3:  # and smear colour far more than brightness
        channels = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)
        smeared = cv2.GaussianBlur(channels, (0, 0), rng.uniform(0.7, 0.7 + 0.12 * min(glyph_height, 20)))
        smeared[..., 0] = channels[..., 0]
        picture = cv2.cvtColor(smeared, cv2.COLOR_YCrCb2BGR)
    if rng.random() < 0.02:  # a webcam's night mode
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return _compressed(picture, rng) if rng.random() < 0.8 else picture


def screenshot(scene: Image, rng: np.random.Generator) -> Image:
    """Exact, or softened by resizing, or compressed by a messenger."""
    if rng.random() < 0.4:
        scene = cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.3, 0.8))
    return _compressed(scene, rng) if rng.random() < 0.4 else scene


def with_moire(scene: Image, rng: np.random.Generator) -> Image:
    """The bands that a screen's pixels make with a camera's."""
    size = len(scene)
    across, down = (
        np.arange(size, dtype=np.float32) * np.float32(rng.uniform(-1, 1) ** 3 * 2) for _ in range(2)
    )
    phase = across[None] + down[:, None] + clouds(size, size, 200, 200, rng) * 4
    depth, split = rng.uniform(0.02, 0.14), rng.uniform(0, 2)
    bands = cv2.merge([1 - depth + depth * np.sin(phase + channel * split) for channel in range(3)])
    return cv2.multiply(scene, bands, dtype=cv2.CV_8U)


def _compressed(picture: Image, rng: np.random.Generator) -> Image:
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.triangular(30, 85, 96))])
    decoded = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert decoded is not None
    return decoded


def _light(scene: Image, rng: np.random.Generator) -> Image:
    size = len(scene)
    small = size // 4
    light = np.exp(clouds(small, small, 60, 60, rng) * rng.uniform(0, 0.22))
    if rng.random() < 0.33:  # the shadow of a hand or a phone: soft under a window, hard under a lamp
        edge = clouds(small, small, 45, 45, rng) * np.exp(rng.uniform(0.7, 4.5))
        light *= 1 - rng.uniform(0.2, 0.72) * edge.clip(0, 1)
    warmth = rng.triangular(-0.3, 0, 0.55)
    cast = np.exp(np.array([-warmth, rng.normal(0, 0.045), 0.45 * warmth]))
    gain = light[..., None] * (cast / cast.max() * rng.triangular(0.3, 0.92, 1.25)).astype(np.float32)
    veil = np.full((small, small), 30 * rng.random() ** 3, np.float32)
    if rng.random() < 0.3:
        x, y = (np.arange(small, dtype=np.float32) - rng.uniform(0, small) for _ in range(2))
        spot = np.exp(-((x[None] / rng.uniform(6, 45)) ** 2) - (y[:, None] / rng.uniform(6, 45)) ** 2)
        glare = spot * np.float32(rng.uniform(0.25, 0.82))
        gain, veil = gain * (1 - glare[..., None]), veil + 255 * glare
    saturation = rng.triangular(0.5, 1, 1.3)
    scene = cv2.transform(scene, saturation * np.eye(3) + (1 - saturation) * np.array([0.11, 0.59, 0.3]))
    lit = cv2.multiply(scene, cv2.resize(gain.astype(np.float32), (size, size)), dtype=cv2.CV_8U)
    lit = cv2.add(lit, cv2.merge([cv2.resize(veil.clip(0, 255).astype(np.uint8), (size, size))] * 3))
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.18))
    return cv2.LUT(lit, curve.astype(np.uint8))
