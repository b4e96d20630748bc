"""A table with real cards on it, where anything can be done, and a perfect camera's views of it."""

import random
from dataclasses import replace

from pyramid_core.cards import DECK, parse_card, parse_cards
from pyramid_core.patience import UNKNOWN, Game, Rules
from pyramid_core.patience.follow import Follower, Glimpse, TableView
from pyramid_core.patience.follow.record import removal_at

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
        self._tops_seen = {}

    def play(self, *moves):
        for move in moves:
            self.history.append(self.position)
            self.position = self.position.after(move)
        return self

    def take(self, *cards):
        """Takes cards whether or not the rules allow it."""
        spots = [*range(len(self.position.pyramid)), *self.position.piles]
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
        instead, position, piles = instead or {}, self.position, {}

        def glimpse(card):
            return card and instead.get(str(card), Glimpse() if card is UNKNOWN else clear(card))

        for rule in position.rules.piles:
            cards = position.pile(rule.name).cards
            shown = {"none": (), "top": cards[-1:], "all": cards}[rule.shows]
            piles[rule.name] = pile = tuple(filter(None, map(glimpse, shown)))
            if rule.role == "waste" and not (pile and pile[-1].hidden):
                seen, self._tops_seen[rule.name] = self._tops_seen.get(rule.name), cards[-1:]
                if pile and seen and options.get("continuous", True):
                    piles[rule.name] = (replace(pile[-1], changed=cards[-1:] != seen),)
        return TableView(tuple(map(glimpse, position.view().pyramid)), piles, **options)

    def look(self, instead=None, **options):
        """What the follower makes of the table now: moves as text, other events by their kind."""
        return told(self.follower.see(self.view(instead, **options)))

    def photo(self, instead=None):
        is_bare = not self.position.cards_in_play()
        return self.look(instead, continuous=False, is_photo=True, stock_is_gone=is_bare)

    def watched(self, *moves):
        """Plays with a clear look after each move."""
        return [event for move in moves for event in self.play(move).look()]

    def restart(self):
        self.follower = Follower.loads(self.follower.dumps())
        return self


def clear(card):
    return Glimpse((parse_card(card),), sure=True, rank_sure=True)


def told(events):
    return [str(event.move) if event.kind == "move" else event.kind for event in events]
