"""One hand at the practice table. All of it fits in the page's address, so nothing has to be stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from companion.web.components.poker_fields import KIND_OF, LETTER_OF
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Arrange, Flip, PlayerAction
from pyramid_core.poker.ranking.pack import check_players
from pyramid_core.poker.strategy.advice import advise_turn
from pyramid_core.poker.strategy.computer import STYLES

HERO = "Hero"
COMPUTERS = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
STACK = 20
MIXED = "mixed"

_MIXED_TABLE = ("bluffer", "rock", "caller", "expert", "steady", "beginner", "expert")  # as COMPUTERS sit
_SPOILT = "that address does not hold a practice hand: start a new game"

# One computation serves a turn's advice, its grade, the replay and the tally.
advice_for = lru_cache(maxsize=256)(advise_turn)

KINDS = {
    "Laying": ("arrange",),
    "Flips": ("flip",),
    "Checks": ("check",),
    "Bets and raises": ("bet", "raise"),
    "Calls": ("call",),
    "Folds": ("fold",),
}


@dataclass(frozen=True)
class Losses:
    """Where the person loses most, over the hands so far."""

    hands: int = 0
    lost: tuple[int, ...] = (0,) * len(KINDS)  # in hundredths of a chip

    @classmethod
    def parse(cls, text: str) -> "Losses":
        """Reads what `str` wrote, or raises ValueError. No text is no hands."""
        if not text:
            return cls()
        hands, *lost = map(int, text[:100].split("."))
        if len(lost) != len(KINDS) or min(hands, *lost) < 0:
            raise ValueError(f"{text} is not a tally")
        return cls(hands, tuple(lost))

    def __str__(self) -> str:
        return ".".join(map(str, (self.hands, *self.lost))) if self.hands else ""

    def after(self, grades: Iterable[poker.Grade]) -> "Losses":
        losses = [(grade.action.do, round(100 * grade.loss)) for grade in grades]
        added = (sum(loss for do, loss in losses if do in words) for words in KINDS.values())
        return Losses(self.hands + 1, tuple(map(sum, zip(self.lost, added, strict=True))))

    @property
    def worst_first(self) -> list[tuple[str, float]]:
        """Each kind of choice that has lost anything, with the chips."""
        rows = ((kind, lost / 100) for kind, lost in zip(KINDS, self.lost, strict=True) if lost)
        return sorted(rows, key=lambda row: -row[1])


@dataclass
class PracticeHand:
    """A move is a letter for a turn at betting, a place to flip, or the six dealt cards to lay, by number."""

    start: poker.Table
    seed: int
    against: str = "expert"  # a style, or MIXED
    tally: Losses = field(default_factory=Losses)  # of the hands before this one

    def __post_init__(self) -> None:
        if self.against not in (*STYLES, MIXED):
            raise InputError("there are no such opponents")
        self.game = poker.Game(self.start)
        self.game.play(self.start.shuffled_deal(self.seed))
        self._moves: list[str] = []

    @classmethod
    def first(cls, opponents: int, deal: int, seed: int, against: str = "expert") -> "PracticeHand":
        check_players(opponents + 1, deal)
        stacks = dict.fromkeys((HERO, *COMPUTERS[:opponents]), STACK)
        return cls(poker.Table.start(stacks, poker.Rules(deal=deal)), seed, against)

    @classmethod
    def from_fields(cls, fields: Mapping[str, str]) -> "PracticeHand":
        """The hand that `fields` wrote, with every move put to the rules again."""
        try:
            deal, seed, number, button, *stacks = map(int, fields["game"][:200].split("."))
            names = (HERO, *COMPUTERS)[: len(stacks)]
            players = [
                {"name": name, "stack": stack, "bought": STACK}
                for name, stack in zip(names, stacks, strict=True)
            ]
            snapshot = {"players": players, "button": names[button], "hands_played": number - 1}
            rules = poker.Rules(deal=deal).to_json()
            start = poker.Table.from_json({"rules": rules, "ended": False, **snapshot})
            hand = cls(start, seed, fields.get("against", "expert"), Losses.parse(fields.get("tally", "")))
            hand.start.dealt_in.index(HERO)
            for move in filter(None, fields.get("moves", "").split(".")):
                hand.play(move)
        except (LookupError, ValueError) as error:
            raise InputError(_SPOILT) from error
        return hand

    @property
    def fields(self) -> dict[str, str]:
        start = self.start
        button = list(start.stacks).index(start.button)
        numbers = (start.rules.deal, self.seed, start.hands_played + 1, button, *start.stacks.values())
        game = ".".join(map(str, numbers))
        return {
            "game": game,
            "against": self.against,
            "tally": str(self.tally),
            "moves": ".".join(self._moves),
        }

    @property
    def goes_on(self) -> bool:
        """Whether there is another hand for the person to play, once this one is over."""
        return not self.game.table.is_over and self.game.table.stacks[HERO] > 0

    @property
    def news(self) -> list[str]:
        """What has happened since the person last acted, in words."""
        turns = [n for n, action in enumerate(self.game.actions) if getattr(action, "player", None) == HERO]
        return self.game.history()[max(turns, default=0) :]

    def style_of(self, name: str) -> str:
        return _MIXED_TABLE[COMPUTERS.index(name)] if self.against == MIXED else self.against

    def choice_in(self, hand: poker.Hand) -> poker.ComputerChoice:
        """What the computer on turn does."""
        return poker.computer_choice(hand, seed=self.seed, style=self.style_of(hand.turn or ""))

    def grades(self) -> list[tuple[poker.View, poker.Grade]]:
        """Each real choice that the person has made, with what they could see at the time."""
        graded, table = [], self.start
        for action in self.game.actions:
            if table.hand and table.hand.turn == HERO:
                view = poker.View.on_turn(table.hand)
                if view.phase != "flip" or len(view.flipped) < 5:
                    graded.append((view, advice_for(view).grade(action)))
            table = table.apply(action)
        return graded

    def next_hand(self, seed: int) -> "PracticeHand":
        if self.game.hand or not self.goes_on:
            raise InputError("there is no next hand to deal just now")
        tally = self.tally.after(grade for _, grade in self.grades())
        return PracticeHand(self.game.table, seed, self.against, tally)

    def play(self, move: str) -> None:
        self.game.play(self._action_of(move))
        self._moves.append(move)

    def let_computers_play(self) -> None:
        while (hand := self.game.hand) and hand.turn != HERO:
            self.play(self.move_of(self.choice_in(hand).action))

    def move_of(self, action: poker.Action) -> str:
        if isinstance(action, Arrange) and self.game.hand:
            dealt = self.game.hand.seat(action.player).dealt
            return "".join(str(dealt.index(card)) for card in poker.Pyramid.of(action.pyramid).cards)
        return str(action.place) if isinstance(action, Flip) else LETTER_OF[action.do]

    def _action_of(self, move: str) -> PlayerAction:
        hand = self.game.hand
        if hand is None or hand.turn is None:
            raise InputError("this hand is over")
        if move in KIND_OF:
            return KIND_OF[move](hand.turn)
        dealt = hand.seat(hand.turn).dealt
        if len(move) not in (1, 6) or move.strip("01234567"[: len(dealt)]):
            raise InputError("that is not a move")
        if len(move) == 1:
            return Flip(hand.turn, int(move))
        if hand.phase != "arrange":
            raise InputError("the pyramids are already laid (K2)")
        return Arrange(hand.turn, [dealt[int(number)] for number in move])
