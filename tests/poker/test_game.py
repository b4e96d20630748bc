"""Properties of whole games, played at random."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_core import InputError
from pyramid_core.poker import Action, Game, IllegalAction, Rules, Table, actions
from pyramid_core.poker.ranking.pack import MAX_PLAYERS

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")
BETTING = (actions.Check, actions.Bet, actions.Call, actions.Raise, actions.Fold)
SEEDED = settings(derandomize=True, database=None, deadline=None)


@st.composite
def games(draw, *, options=False):
    deal = draw(st.sampled_from([6, 7, 8]))
    stakes = {"ante": draw(st.integers(1, 3)), "bet": draw(st.integers(1, 5))}
    rules = Rules(deal=deal, rebuys=options, joining=options, leaving=options, **stakes)
    stacks = draw(st.lists(st.integers(1, 12), min_size=2, max_size=MAX_PLAYERS[deal]))
    return Game(dict(zip(NAMES, stacks, strict=False)), rules), random.Random(draw(st.integers(0, 2**32)))


def next_action(table, rng):
    """Something legal. About half of the hands only keep the score."""
    hand = table.hand
    if hand is None:
        return rng.choice([actions.Deal(), table.shuffled_deal(rng.getrandbits(32))])
    if hand.phase == "arrange":
        return actions.Arrange(hand.turn, rng.sample(hand.seat(hand.turn).dealt, 6))
    if hand.phase == "showdown":
        cards = table.shuffled_deal(rng.getrandbits(32)).cards
        return actions.Show({seat.name: cards[seat.name][:17] for seat in hand.seats if not seat.folded})
    return rng.choice(hand.legal_actions())


def turns_by_anyone(table):
    names = [*table.stacks, "Nobody"]
    yield from (kind(name) for kind in BETTING for name in names)
    if table.hand and table.hand.knows_cards:
        yield from (actions.Flip(name, place) for name in names for place in range(6))


def chips_in_play(table):
    return sum(player.stack + player.cashed for player in table.players) + (
        table.hand.pot if table.hand else 0
    )


@settings(SEEDED, max_examples=30)
@given(games())
def test_no_chip_is_made_or_lost_and_the_last_player_has_them_all(start):
    game, rng = start
    chips = chips_in_play(game.table)
    while not game.table.is_over:
        game.play(next_action(game.table, rng))
        assert chips_in_play(game.table) == chips
        assert min(game.table.stacks.values()) >= 0
        if hand := game.hand:
            assert max(seat.paid for seat in hand.seats) <= hand.rules.ante + 5 * 8 * hand.rules.bet
    assert game.table.stacks[game.table.winner] == chips


@settings(SEEDED, max_examples=12)
@given(games())
def test_exactly_the_legal_turns_are_accepted(start):
    game, rng = start
    while not game.table.is_over and len(game.actions) < 120:
        table = game.table
        legal = [] if table.hand and table.hand.phase == "arrange" else table.legal_actions()
        for action in turns_by_anyone(table):
            try:
                table.apply(action)
            except IllegalAction:
                assert action not in legal
            else:
                assert action in legal
        game.play(next_action(table, rng))


@settings(SEEDED, max_examples=30)
@given(games(options=True))
def test_with_mishaps_and_comings_and_goings_a_game_balances_replays_and_undoes(start):
    game, rng = start
    tables = [game.table]
    for _ in range(120):
        name, chips = rng.choice(NAMES), rng.randint(1, 9)
        unusual = [actions.Void(), actions.Forfeit(name), actions.Flip(name, chips % 6, early=True)]
        if game.hand is None:
            unusual = [actions.Rebuy(name, chips), actions.Join(name, chips, rng.choice(NAMES))]
            unusual += [actions.SitOut(name), actions.SitIn(name), actions.Leave(name)]
        usual = rng.random() < (0.9 if game.hand else 0.3)
        action = next_action(game.table, rng) if usual else rng.choice(unusual)
        try:
            game.play(action)
        except InputError:
            assert not (usual and game.hand)
            assert game.table is tables[-1]
            continue
        tables.append(game.table)
        assert chips_in_play(game.table) == sum(player.bought for player in game.table.players)
        assert sum(game.table.nets.values()) == 0

    replayed = Game.from_json(json.loads(json.dumps(game.to_json())))
    assert (replayed.table, replayed.actions) == (game.table, game.actions)
    assert all(sentence.endswith(".") for sentence in game.history())
    for table in reversed(tables[:-1]):
        game.undo()
        assert game.table == table
    with pytest.raises(IllegalAction, match="nothing to undo"):
        game.undo()


JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from([*NAMES[:2], "", "As", "As Kd"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES[:2]), inner),
    max_leaves=4,
)


@settings(SEEDED, max_examples=200)
@given(st.sampled_from(actions.__all__), st.data())
def test_junk_in_a_stored_action_is_bad_input_and_never_a_crash(kind, data):
    kind = getattr(actions, kind)
    stored = {"do": kind.do} | {
        field: data.draw(JUNK) for field in kind.__dataclass_fields__ if field != "do"
    }
    table = Table.start({"Ann": 5, "Bo": 5}, Rules(rebuys=True, joining=True, leaving=True))
    for before in (table, table.apply(actions.Deal()), table.apply(actions.Paid({"Ann": 2, "Bo": 2}))):
        try:
            after = before.apply(Action.from_json(stored))
        except InputError:
            continue
        assert sum(after.nets.values()) == 0


def test_a_scorekeeper_needs_no_flips_and_no_cards_until_the_showdown():
    game = Game({"Ann": 9, "Bo": 9, "Cy": 9})
    game.play(actions.Deal(), actions.Bet("Ann"))
    game.play(*game.hand.everyone_calls())
    while game.hand.turn:
        game.play(*game.hand.checks_round())
    game.play(actions.Winners([("Ann", "Bo", "Bo")]))
    assert game.history()[:3] == ["Cy deals hand 1. Everyone antes $1.", "Ann bets $1.", "Bo calls $1."]
    assert game.history()[-1] == "The showdown. Ann takes $2 and Bo takes $4."


@pytest.mark.parametrize(
    ("paid", "complaint"),
    [
        ({"Ann": 10, "Bo": 9}, r"Ann had only \$9"),
        ({"Ann": 3}, "say what Bo paid"),
        ({"Ann": 3, "Bo": 2}, r"Bo paid \$1 too little"),
        ({"Ann": 0, "Bo": 0}, "must have paid the ante"),
    ],
)
def test_amounts_paid_that_no_betting_could_give_are_refused(paid, complaint):
    with pytest.raises(IllegalAction, match=complaint):
        Game({"Ann": 9, "Bo": 9}).play(actions.Paid(paid))


def test_a_replay_names_the_action_that_does_not_fit():
    stored = Game({"Ann": 9, "Bo": 9}).to_json() | {
        "actions": [{"do": "deal"}, {"do": "bet", "player": "Bo"}]
    }
    with pytest.raises(IllegalAction, match="action 2: it is Ann's turn"):
        Game.from_json(stored)
