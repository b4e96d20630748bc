"""Whole games under every preset, by an untidy player. What the follower gives as known must be true.

FOLLOWED_GAMES=50 plays that many of each, in place of two.
"""

import os
import random
from collections import Counter
from contextlib import suppress

import pytest

from pyramid_core import Card, InputError, patience
from pyramid_core.cards import DECK
from pyramid_core.patience import PRESETS, UNKNOWN, Position
from pyramid_core.patience.follow import Follower, Glimpse
from pyramid_core.patience.follow.view import HIDDEN
from tests.patience.real_table import RealTable, clear, shuffled

SEEDS = range(int(os.environ.get("FOLLOWED_GAMES", "2")))
RULES = [*PRESETS, "standard,cover_pair", "relaxed,no_fresh_pair", "relaxed,draw=2,reserve=3"]
MOST_MOVES = 250  # with unlimited passes, a careless player might never be done


def assert_true(known, real):
    """By rank, which is what the follower vouches for."""

    def fits(card, truth):
        return card in (None, UNKNOWN) or card.rank == truth.rank

    assert [card is None for card in known.pyramid] == [card is None for card in real.pyramid]
    assert all(map(fits, known.pyramid, real.pyramid))
    for name, pile in known.piles.items():
        truth = real.pile(name).cards
        assert len(pile.cards) == len(truth) if pile.counted else len(pile.cards) <= len(truth), name
        assert all(map(fits, pile.cards[::-1], truth[::-1])), name
    assert Counter(card.rank for card in known.discards) <= Counter(card.rank for card in real.discards)
    assert (
        known.pass_number == real.pass_number if known.pass_known else known.pass_number <= real.pass_number
    )
    assert real.is_won or not known.is_won
    assert real.is_over or not known.is_over
    known.check()


def some_move(position, chance):
    moves = position.legal_moves()
    return chance.choice([moves[0], moves[0], moves[0], chance.choice(moves)])


class Player:
    """Plays fairly, and tells the follower by photo, by tap or under a camera, as the mood takes them."""

    def __init__(self, rules, seed):
        self.chance, self.table = random.Random(seed), RealTable(shuffled(seed, rules), rules)
        self.photo()

    @property
    def follower(self):
        return self.table.follower

    def check(self):
        follower, real = self.follower, self.table.position
        assert not follower.question or follower.question.kind in ("card", "stock", "pass"), follower.question
        if not real.is_won:  # the piles no longer matter, and may not be looked at
            assert_true(follower.position, real)
            assert follower.stock_range[0] <= len(real.stock) <= follower.stock_range[1]

    def photo(self):
        """With a few cards smudged: unread, or doubtfully read as something else."""
        smudged = {}
        for card in self.chance.sample(
            self.table.position.deck or self.table.history[0].deck, self.chance.choice([0, 0, 3])
        ):
            guess = Card(self.chance.randint(1, 13), card.suit)
            smudged[str(card)] = self.chance.choice([Glimpse(), Glimpse((guess, card)), Glimpse((guess,))])
        self.table.photo(smudged if self.table.position.score < 15 else {})
        if self.follower.question and self.follower.question.kind == "cleared":
            self.follower.carry_on()

    def play_unseen(self):
        for _ in range(self.chance.choice([1, 1, 2, 4, 8, 16])):
            if not self.table.position.is_over:
                self.table.play(some_move(self.table.position, self.chance))
        self.photo()

    def tap(self):
        self.answer(("card",))
        move = some_move(self.table.position, self.chance)
        if move.kind == "redeal":
            self.follower.count_stock(0)
        self.table.play(move)
        self.follower.take(*move.places) if move.places else self.follower.play(move)

    def play_watched(self):
        """Not with two packs, since a camera cannot tell a card from its twin."""
        self.answer(("card", "stock", "pass"))
        self.table.look(continuous=False)
        for _ in range(4):
            before = self.table.position
            if before.is_over or before.rules.packs > 1:
                return
            self.table.watched(some_move(before, self.chance))
            self.check()

    def answer(self, kinds=("card", "stock", "pass")):
        real = self.table.position
        for _ in range(60):
            if (question := self.follower.question) is None or question.kind not in kinds or real.is_won:
                return
            if question.kind == "card":
                self.follower.correct(question.places[0], real.card_at(question.places[0]))
            elif question.kind == "stock":
                self.follower.count_stock(len(real.stock))
            else:
                self.follower.set_pass(real.pass_number)
            self.check()
        raise AssertionError(f"it keeps asking: {question}")

    def slip_and_undo(self):
        before = self.follower.dumps()
        place = self.chance.choice(self.table.position.exposed() or ["waste"])
        slips = [
            lambda: self.follower.correct(place, Card(self.chance.randint(1, 13), "s")),
            lambda: self.follower.correct(place, None),
            lambda: self.follower.count_stock(self.chance.randint(0, 9)),
            lambda: self.follower.play("draw"),
        ]
        try:
            self.chance.choice(slips)()
        except InputError:
            assert self.follower.dumps() == before
        else:
            self.table.restart().follower.undo()
            assert self.follower.dumps() == before

    def mistell_and_mend(self):
        """A card is taken for another, for sure, and later put right."""
        real = self.table.position
        if real.exposed() and real.rules.packs == 1:
            place = self.chance.choice(real.exposed())
            unseen = [card for card in self.follower.position.unseen() if card.suit]
            if unseen and not self.follower.doubts:
                self.follower.correct(place, self.chance.choice(unseen))
                self.follower.correct(place, real.card_at(place))

    def restart(self):
        before = (self.follower.position, self.follower.doubts, self.follower.question, self.follower.story)
        follower = self.table.restart().follower
        assert (follower.position, follower.doubts, follower.question, follower.story) == before


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_known_is_true_to_the_end_of_the_game(rules, seed):
    player = Player(rules, seed)
    table = player.table
    acts = [player.play_unseen, player.tap, player.tap, player.play_watched, player.answer]
    acts += [player.slip_and_undo, player.mistell_and_mend, player.restart]
    while not table.position.is_over and len(table.history) < MOST_MOVES:
        player.chance.choice(acts)()
        player.check()
    player.answer()
    if table.position.is_won and not player.follower.position.is_won:
        player.photo()
    known = player.follower.position
    assert (known.score, known.is_won) == (table.position.score, table.position.is_won)
    # After a gap, a last fresh pair is left to the player. With unlimited passes, buried cards may help.
    assert known.is_over == table.position.is_over or known.fresh or known.rules.passes is None


@pytest.mark.parametrize("rules", ["standard", "relaxed", "microsoft", "reserve", "giza", "thirteen"])
def test_a_winning_game_is_won_by_photos_alone(rules):
    deal = next(
        deal
        for seed in range(200)
        if patience.solve(deal := patience.Game(shuffled(seed, rules), rules)).winnable
    )
    table = RealTable(deal.position, rules)
    table.photo()
    for count, move in enumerate(patience.solve(deal).moves):
        table.play(move)
        if count % 7 == 0 or table.position.score > 25:
            if (first := table.photo()[0]) == "question":
                assert (table.follower.question.kind, table.position.score) == ("cleared", 28)
                table.follower.carry_on()
            else:
                assert first == "catch-up"
    assert table.follower.position.is_won


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", SEEDS)
def test_catch_up_claims_nothing_untrue(rules, seed):
    chance, real = random.Random(seed), patience.Game(shuffled(seed, rules), rules).position
    known = real.view()
    for _ in range(30):
        for _ in range(chance.choice([1, 1, 1, 2, 4, 8])):
            real = real if real.is_over else real.after(some_move(real, chance))
        if real.is_over:
            break
        shown = {
            rule.name: real.pile(rule.name).cards[-1 if rule.shows == "top" else 0 :]
            for rule in real.rules.piles
        }
        seen = Position.from_table(
            real.view().pyramid,
            piles={rule.name: list(shown[rule.name]) for rule in real.rules.piles if rule.shows != "none"},
            rules=real.rules,
            stock_size=len(real.stock) if chance.random() < 0.7 or not real.score else None,
            pass_number=real.pass_number if chance.random() < 0.7 or not real.score else None,
        )
        known = patience.catch_up(known, seen)
        assert_true(known, real)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_run_of_mistakes_leaves_a_game_that_cannot_be_opened(rules, seed):
    table, chance = RealTable(shuffled(seed, rules), rules), random.Random(seed)
    places = [*range(table.position.rules.places), *table.position.piles, *table.position.piles, "under"]

    def misread():
        wrong = [None, HIDDEN, Glimpse(), Glimpse(tuple(chance.sample(DECK, 2))), clear(chance.choice(DECK))]
        return {str(card): chance.choice(wrong) for card in chance.sample(DECK, 4)}

    mistakes = [
        lambda follower: table.look(misread()),
        lambda follower: table.photo(misread()),
        lambda follower: follower.correct(chance.choice(places), chance.choice([*DECK, *[None] * 20])),
        lambda follower: follower.count_stock(chance.randint(0, 24)),
        lambda follower: follower.set_pass(chance.randint(1, 3)),
        lambda follower: follower.play(chance.choice(["draw", "redeal", f"draw {chance.choice(DECK)}"])),
        lambda follower: follower.take(*chance.sample(places, 2)),
        Follower.carry_on,
        Follower.undo,
    ]
    for _ in range(25):
        if not table.position.is_over:
            table.play(some_move(table.position, chance))
        with suppress(InputError):
            chance.choice(mistakes)(table.follower)
        before, follower = table.follower, table.restart().follower
        assert (follower.position, follower.question, follower.story) == (
            before.position,
            before.question,
            before.story,
        )
        if position := follower.position:
            cards = filter(None, [*position.cards_in_play(), *position.discards])
            assert max(Counter(card.rank for card in cards).values()) <= 4 * position.rules.packs
            follower.game()
