"""A table with real cards on it, where anything can be done, and a perfect camera's views of it."""

import random
from dataclasses import replace

from pyramid_core.cards import DECK, parse_card, parse_cards
from pyramid_core.patience import Game, Rules
from pyramid_core.patience.follow.follower import Follower
from pyramid_core.patience.follow.record import removal_at
from pyramid_core.patience.follow.view import Glimpse, View

#                  9c
#                Qd  2d
#              8d  Js  4d
#            Th  3s  Kc  5d
#          Ad  Qc  2c  9s  8s
#        Jd  4s  Td  7h  6s  Ac
#      6d  7c  Ks  5h  9d  4c  8c
PYRAMID = "9c Qd 2d 8d Js 4d Th 3s Kc 5d Ad Qc 2c 9s 8s Jd 4s Td 7h 6s Ac 6d 7c Ks 5h 9d 4c 8c"
STOCK = "3c 3d 5s Qh As Kd 6h 2s Jc 9h Tc 7s 4h 8h Kh 5c 2h Ts Qs 7d Jh Ah 6c 3h"
DEAL = f"{PYRAMID} {STOCK}"


def shuffled(seed, rules="standard"):
    cards = list(DECK) * Rules.parse(rules).packs
    random.Random(seed).shuffle(cards)
    return " ".join(map(str, cards))


def doubtful(cards):
    return Glimpse(parse_cards(cards))


class RealTable:
    def __init__(self, deal=DEAL, rules="standard"):
        self.position = Game(deal, rules).position
        self.history = []
        self.follower = Follower(self.position.rules)
        self._waste_seen = None

    def play(self, *moves):
        for move in moves:
            self.history.append(self.position)
            self.position = self.position.after(move)
        return self

    def take(self, *cards):
        """Takes cards whether or not the rules allow it."""
        spots = [*range(len(self.position.pyramid)), "waste"]
        places = [at for card in cards for at in spots if self.position.card_at(at) == parse_card(card)]
        self.history.append(self.position)
        self.position = self.position.apply(removal_at(self.position, *places))
        return self

    def take_back(self, count=1):
        self.position = self.history[-count]
        del self.history[-count:]
        return self

    def view(self, instead=None, **options):
        """`instead` maps a card's name to what is seen in its place."""
        instead = instead or {}

        def glimpse(card):
            return card and instead.get(str(card), Glimpse((card,), sure=True, rank_sure=True))

        waste = glimpse(self.position.waste_top)
        if not (waste and waste.hidden):
            if waste and self._waste_seen and options.get("continuous", True):
                waste = replace(waste, changed=self.position.waste_top is not self._waste_seen)
            self._waste_seen = self.position.waste_top
        return View(
            tuple(map(glimpse, self.position.pyramid)), waste, glimpse(self.position.stock_top), **options
        )

    def look(self, instead=None, **options):
        """What the follower makes of the table now: moves as text, other events by their kind."""
        return told(self.follower.see(self.view(instead, **options)))

    def watched(self, *moves):
        """Plays with a clear look after each move."""
        return [event for move in moves for event in self.play(move).look()]


def told(events):
    return [str(event.move) if event.kind == "move" else event.kind for event in events]
