"""Training's scenes and checkpoints, on a scrap of artwork. These need the `train` extra."""

import pickle

import cv2
import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

import onnxruntime
from PIL import ImageFont

from tests.vision import staging
from vision.detect.networks import in_blocks, run_face_reader, run_reader
from vision.detect.scales import INDEX_CROP
from vision.training import artwork
from vision.training.learner import Learner
from vision.training.reader_targets import Negative, crops_of, face_crops, readable, shows_its_middle
from vision.training.scenes import render_scene
from vision.training.training_loop import TrainingLoop


@pytest.fixture(scope="module")
def art():
    names = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"] + [staging.JOKER, staging.BACK]
    cards = [
        cv2.resize(staging.face(name, "plain", "English", 200), (artwork.WIDTH, artwork.HEIGHT))
        for name in names
    ]
    art = artwork.Artwork(fonts=[[artwork.font_glyphs(ImageFont.load_default(90))]], photographs=cards[10:13])
    artwork.take_apart(cards, "AJQK", art)
    return art


@pytest.fixture(scope="module")
def examples(art):
    rng = np.random.default_rng(0)
    return [example for _ in range(12) for example in readable(render_scene(art, rng))]


def test_each_label_is_where_its_glyph_was_printed(examples):
    labels = np.array([scene.indices[number] for scene, number in examples])
    crops = crops_of(examples, INDEX_CROP, np.stack([labels["at"], labels["right"], labels["down"]], 1))
    assert len(crops) > 100
    assert (run_reader(crops).glyphs.argmax(1) == labels["glyph"]).mean() > 0.85


def test_each_face_is_labelled_with_its_own_middle(examples):
    crops, truth = face_crops(list(filter(shows_its_middle, examples)), np.random.default_rng(0))
    middles, _ = run_face_reader(crops)
    assert (middles.argmax(1) == truth[:, 0]).mean() > 0.55  # many are mostly covered


def test_a_true_index_is_never_offered_as_a_negative(examples):
    for scene, number in examples:
        assert not Negative(scene, scene.indices[number]["at"], 1.2 * scene.indices[number]["down"]).is_fair


@pytest.mark.slow
def test_a_run_resumes_where_it_stopped_and_leaves_usable_weights(art, tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "artwork.pickle").write_bytes(pickle.dumps(art))
    first = TrainingLoop(tmp_path)
    first.run(1, print)
    second = TrainingLoop(tmp_path)
    assert second.round == 1
    assert second.reader.net.head.weight.equal(first.reader.net.head.weight)
    finder = onnxruntime.InferenceSession(tmp_path / "weights" / "finder.onnx")
    blocks = in_blocks(np.zeros((64, 96, 3), np.uint8))
    assert finder.run(None, {"pictures": blocks[None]})[0].shape == (1, 8, 12, 24)
    for name, learner in first.learners.items():
        loaded = Learner(type(learner.net)())
        loaded.load(tmp_path / f"{name}.onnx")
        pairs = zip(loaded.net.parameters(), learner.average.module.parameters(), strict=True)
        assert all(ours.equal(theirs) for ours, theirs in pairs)
