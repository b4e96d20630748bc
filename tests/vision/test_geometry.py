"""The reader's own quick arithmetic and layouts give what the plain ones would."""

import numpy as np
import pytest

from vision.arrays import percentile
from vision.detect.networks import in_blocks
from vision.detect.plane import distances, offsets_in


@pytest.mark.parametrize("count", [1, 2, 7, 50])
@pytest.mark.parametrize("percent", [0, 15, 50, 99, 100])
def test_percentiles(count, percent):
    values = np.random.default_rng(count).normal(size=(3, count))
    assert percentile(values, percent) == pytest.approx(np.percentile(values, percent, axis=1))


def test_blocks_hold_each_two_by_two_pixels_within_a_grey_border():
    picture = np.random.default_rng(0).integers(0, 256, (8, 16, 3), np.uint8)
    bordered = np.pad(picture, ((1, 1), (1, 1), (0, 0)), constant_values=128)
    by_column_colour_and_row = bordered.reshape(5, 2, 9, 2, 3).transpose(0, 2, 3, 4, 1)
    assert np.array_equal(in_blocks(picture), by_column_colour_and_row.reshape(5, 9, 12))


def test_distances():
    assert distances(np.array([(0, 0), (3, 0)]), np.array([(3, 4)])).tolist() == [[5], [4]]


def test_offsets_lead_from_each_frame_to_each_point():
    rng = np.random.default_rng(0)
    frames, points = rng.normal(size=(4, 3, 2)), rng.normal(size=(5, 2))
    assert np.allclose(frames[:, :1] + offsets_in(frames, points) @ frames[:, 1:], points)
