"""Renders a film of a game, a few frames at a time, with whatever mishaps a test asks for."""

from dataclasses import replace

import cv2

from pyramid_core.patience import Game
from pyramid_core.patience.follow.record import removal_at
from tests.patience.real_table import DEAL
from tests.vision.staging import Laid, Stage, extent_of, heap, table_of
from vision.video.sources import VideoFrame

RATE = 10
STOCK, DISCARDS = (2.4, 0.1), (-3.4, 0.2)


class Film:
    def __init__(self, deal=DEAL, rules="standard", **camera):
        self.position = Game(deal, rules).position
        self.extent = extent_of(self.position.rules)
        self.stage = Stage(self.extent, **{"table": "wood", "fill": 0.88} | camera)
        self.conditions = {}  # as `Stage.picture` takes them
        self.askew = {}  # by card: how far it has been pushed, and turned
        self.discards = None  # a list, if they are laid face up in the picture
        self.stacked = None  # a card that lies on its partner, and where
        self.in_hand = False  # the stock is held out of the picture
        self.frames = []
        self.count = 0

    def laid(self):
        position = replace(self.position, stock=()) if self.in_hand else self.position
        laid = table_of(position) + heap(self.discards or [], *DISCARDS, 0.03)
        if self.stacked:
            name, at = self.stacked
            laid = [*(each for each in laid if each.card != name), Laid(name, *at)]
        return [
            Laid(card, *(own + by for own, by in zip(at, self.askew.get(card, (0, 0, 0)), strict=True)))
            for card, *at in laid
        ]

    def picture(self, hand=None):
        return self.stage.picture(self.laid(), hand=hand, **self.conditions)

    def wait(self, seconds=0.2, hand=None):
        picture = self.picture(hand)
        for _ in range(round(seconds * RATE)):
            self.frames.append(VideoFrame(picture, self.count / RATE))
            self.count += 1
        return self

    def over(self, name):
        """Where a hand goes to take a card."""
        return next((x, y - 0.6) for card, x, y, _ in self.laid() if card == name)

    def play(self, *moves):
        """Each move with a hand in the way, and then a clear view."""
        for move in moves:
            self.hurry(move).wait()
        return self

    def hurry(self, *moves):
        """Moves with no clear view after them."""
        for text in moves:
            move = self.position.resolve(text)
            cards = [str(card) for card in move.cards]
            self.wait(
                0.1, hand=self.over(cards[0]) if cards else (STOCK[0] + 0.3 * (self.count % 3), STOCK[1])
            )
            self.position = self.position.apply(move)
            if self.discards is not None:
                self.discards += cards
        return self

    def stack(self, card, partner):
        """Lays one card on the other, and after a pause lifts both."""
        laid = {name: at for name, *at in self.laid()}
        self.wait(0.1, hand=self.over(card))
        self.stacked = card, (laid[partner][0] + 0.05, laid[partner][1] + 0.1, 4)
        self.wait(2)
        self.stacked = None
        return self.play(f"{card}+{partner}")

    def take(self, *names):
        """Takes pyramid cards, whether or not the rules allow it."""
        self.wait(0.1, hand=self.over(names[0]))
        places = [at for at, card in enumerate(self.position.pyramid) if str(card) in names]
        self.position = self.position.apply(removal_at(self.position, *places))
        return self.wait()

    def become(self, position):
        self.wait(0.1, hand=(0, 2))
        self.position = position
        return self.wait()

    def skip(self, *moves):
        """Moves made before the film starts."""
        for move in moves:
            self.position = self.position.after(move)
        return self

    def cut(self):
        """The frames since the last cut."""
        frames, self.frames = self.frames, []
        return frames

    def save(self, path):
        """As Motion JPEG, which every OpenCV can write."""
        size = self.frames[0].image.shape[1::-1]
        video = cv2.VideoWriter(str(path), cv2.CAP_OPENCV_MJPEG, cv2.VideoWriter.fourcc(*"MJPG"), RATE, size)
        for frame in self.cut():
            video.write(frame.image)
        video.release()
        return path
