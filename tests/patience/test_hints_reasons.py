"""Each claim in each reason is checked against the position, the ranking and, for a loss, the solver."""

import re
from collections import Counter

import pytest

from pyramid_core import InputError
from pyramid_core.cards import RANK_NAMES
from pyramid_core.patience import PRESETS, Game, hint, numbered_deal, solve, why_not, winnable_deal
from pyramid_core.patience.hints.wording import doing, the_doing
from pyramid_core.patience.layout import lies_under, lying_on
from tests.patience.test_rules import small

GAMES = {"standard": 110, "relaxed": 20, "tuts-tomb": 10, "reserve": 15, "thirteen": 20}
GAMES = dict.fromkeys(PRESETS, 5) | {"double": 1, "giza": 4} | GAMES
EFFORT = 0.02
CARD = r"(?:10|[A2-9JQK])[♣♦♥♠]"


def named(words):
    return Counter(re.findall(CARD, words))


def pretty(cards):
    return Counter(card.pretty for card in cards if card)


def round_again(position):
    """The position after turning the stock until as many cards are left in it as now."""
    after = position.apply(position.legal_moves()[-1])
    while len(after.stock) != len(position.stock):
        after = after.apply(after.legal_moves()[-1])
    return after


class Claims:
    """Reads one reason. A clause that it does not know is a failure, so that none goes unchecked."""

    def __init__(self, position, advice, seen):
        self.position, self.view, self.advice, self.seen = position, position.view(), advice, seen

    def check(self):
        view, move = self.view, self.advice.move
        what, why, more = re.fullmatch(r"(.*?): (.*?)\.(?: (.*)\.)?", self.advice.reason).groups()
        assert what.lower().removesuffix(", for the last time") == doing(view, move).lower()
        assert self.advice.reason == f"{what}: {self.advice.why}" == f"{self.advice.order}: {self.advice.why}"
        assert named(what) == pretty(move.cards)
        assert what.endswith("last time") == (move.kind == "redeal" and view.passes_left == 1)
        for clause in [*(why.split(", and ") if move.cards else [why]), *([more] if more else [])]:
            if clause.lower().startswith("taking"):
                self.contrast(clause)
            else:
                self.fact(clause)

    def fact(self, clause):
        view, move = self.view, self.advice.move
        after, truth = view.apply(move), self.position.apply(move)
        freed = set(after.exposed()) - set(view.exposed())
        tops = [place for place in move.places if str(place).startswith("column")]
        half = [
            after.card_at(place)
            for place in range(len(after.pyramid))
            if set(lying_on(place, view.rules.rows)) & set(move.places) and place not in freed
        ]
        exposed = {view.card_at(place).rank for place in view.exposed()}
        coming = {card.rank for card in self.position.stock} | {card.rank for card in view.unseen()}
        ranks = {card.rank for card in move.cards}
        facts = {
            "it wins the game": lambda: truth.is_won,
            "a king goes alone": lambda: ranks == {13},
            "it clears the pyramid": lambda: not any(truth.pyramid) and any(view.pyramid),
            "it frees .*": lambda: named(clause) == pretty(map(after.card_at, [*freed, *tops])),
            r"it turns up (another|\d more) cards?": lambda: (
                len(freed) == int(clause.split()[3].replace("another", "1"))
            ),
            "it half uncovers .*": lambda: named(clause) == pretty(half),
            "neither has another partner left": lambda: ranks.isdisjoint(
                c.rank for c in truth.cards_in_play()
            ),
            "it empties the waste": lambda: view.waste and not truth.waste,
            "it shortens the waste": lambda: 0 < len(truth.waste) < len(view.waste),
            "they make 13": lambda: sum(ranks) == 13,
            "nothing on show makes 13": lambda: len(view.legal_moves()) == 1,
            "the stock is empty": lambda: not self.position.stock,
            "Look for .*": lambda: (
                {RANK_NAMES.index(name) + 1 for name in re.findall(r"\ban? (\w+)", clause)}
                == {13 - rank for rank in exposed} & coming
            ),
        }
        (pattern,) = [pattern for pattern in facts if re.fullmatch(pattern, clause)]
        assert facts[pattern](), (clause, view)
        self.seen[pattern] += 1

    def contrast(self, clause):
        best, *others = self.advice.ranked
        words = clause[0].lower() + clause[1:]
        other = max(
            (option for option in others if words.startswith(the_doing(self.view, option.move) + " ")),
            key=lambda option: len(the_doing(self.view, option.move)),
        )
        claim = words.removeprefix(the_doing(self.view, other.move) + " ")
        figures = [float(figure) for figure in re.findall(r"\d+\.?\d*", claim)]
        is_worse = other.grade in ("worse", "mistake")
        prospects = [(option.chance, option.expected_score) for option in (best, other)]
        claims = {
            "loses, since .*": lambda: self.loses(other, claim),
            "makes no difference": lambda: (
                other.grade == "same"
                and (not self.advice.exact or prospects[0] == pytest.approx(prospects[1]))
            ),
            "did just as well in trial games": lambda: (
                other.grade == "close" and prospects[0] == prospects[1] and best.move.cards
            ),
            "can wait, and waiting did better in trial games": lambda: (
                other.grade == "close" and other.move in self.position.apply(best.move).legal_moves()
            ),
            "can wait, since it costs nothing to see the whole stock first": lambda: (
                self.view.passes_left is None and other.move in round_again(self.position).legal_moves()
            ),
            "did worse in trial games, though not clearly": lambda: other.grade == "close",
            r"scores (about )?[\d.]+ less on average": lambda: (
                is_worse
                and abs(best.expected_score - other.expected_score - figures[0]) <= 0.5
                and ("about" in claim) != self.advice.exact
            ),
            r"wins (about )?[\d.]+% of the time, against [\d.]+%": lambda: (
                other.grade == "mistake"
                and figures[0] < figures[1]
                and figures == pytest.approx([100 * other.chance, 100 * best.chance], abs=0.5)
                and ("about" in claim) != self.advice.exact
            ),
            "wins a little less often": lambda: is_worse and other.chance < best.chance,
            r"won (none of its|slightly fewer|about [\d.]+% fewer) trial games": lambda: (
                is_worse and not self.advice.exact
            ),
        }
        (pattern,) = [pattern for pattern in claims if re.fullmatch(pattern, claim)]
        assert claims[pattern](), (clause, self.view)
        self.seen[pattern] += 1

    def loses(self, option, claim):
        after = self.position.apply(option.move)
        if "last partner" in claim:
            self.seen["last partner"] += 1
            spent, needy = re.findall(CARD, claim)
            assert spent in pretty(option.move.cards)
            rank = next(card.rank for card in option.move.cards if card.pretty == spent)
            assert all(card.rank != rank for pile in after.piles.values() for card in pile.cards)
            others = [at for at, card in enumerate(after.pyramid) if card and card.rank == rank]
            assert any(
                all(lies_under(*sorted((at, other))) for other in others)
                for at, card in enumerate(after.pyramid)
                if card and card.pretty == needy and card.rank + rank == 13
            )
        return not option.chance and not self.advice.lost and solve(after).winnable is False


@pytest.mark.slow
def test_every_claim_in_200_hinted_games_is_true():
    assert sum(GAMES.values()) >= 200
    seen = Counter()
    for rules, games in GAMES.items():
        number = 0
        for game in range(games):
            # Most deals are plainly lost, and the hints have more to say of those that are not.
            number = winnable_deal(rules, number + 1) if game % 4 else number + 1
            position = numbered_deal(number, rules)
            while moves := position.legal_moves():
                if len(moves) == 1 and game % 10:  # forced moves have little to say
                    position = position.apply(moves[0])
                    continue
                advice = hint(position, effort=EFFORT)
                if advice.over:
                    break
                Claims(position, advice, seen).check()
                assert advice.move in moves
                position = position.apply(advice.move)
    assert len(seen) >= 19, seen


def test_a_pair_that_loses_is_not_advertised():
    game, warnings = Game(numbered_deal(7, "relaxed")), 0
    for move in ["draw"] * 24 + ["redeal"]:
        game.play(move)
    while not game.is_over:
        advice = hint(game)
        losing = [option.move for option in advice.ranked if option.chance == 0]
        if losing and not advice.move.cards and len(advice.ranked) == 2:
            assert "loses, since" in advice.reason
            warnings += 1
        game.play(advice.move)
    assert warnings


def test_why_not_names_the_last_partner():
    game = small("6s Kh Kc 6d 7c Kd", waste="7h")
    judged = why_not(game, "6d+7h")
    assert (judged.grade, judged.chance) == ("loses", 0)
    assert judged.reason.startswith(
        "Taking 6♦ with the 7♥ on the waste loses, since the 7♥ is the last partner that can reach the 6♠."
    )
    assert why_not(game, "6d+7c").grade == "same"


def test_why_not_answers_for_every_legal_move_and_agrees_with_the_hint():
    position = numbered_deal(30).after("draw")
    grades = {move: why_not(position, move, effort=0.2).grade for move in position.legal_moves()}
    assert [move for move, grade in grades.items() if grade == "best"] == [hint(position, effort=0.2).move]
    with pytest.raises(InputError, match="covered"):
        why_not(position, "Ks")


def test_a_pair_is_taken_when_drawing_first_gains_nothing():
    game = small("Qs 2d As 4c 9c Jd", stock="Ah Qh")
    assert [option.chance for option in hint(game).ranked] == [1, 1]
    assert str(hint(game).move) == "4c+9c"
