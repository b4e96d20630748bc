"""How a followed game stands, and what to advise: all that the game page shows of it."""

from collections import Counter
from dataclasses import dataclass

from pyramid_core import Card
from pyramid_core.patience import Hint, Position
from pyramid_core.patience.analysis.endings import best_possible_score, with_another_pass
from pyramid_core.patience.analysis.swaps import DealQuality, Swap, swap_instructions
from pyramid_core.patience.follow import Follower, GameEvent, Question
from pyramid_core.patience.follow.memory import Shown


@dataclass(frozen=True, kw_only=True)
class Outlook:
    position: Position
    """Only what is certain."""
    doubts: dict[Shown, list[Card]]
    """Each face-up card that is not certain, with what it could be."""
    stock_range: tuple[int, int]
    question: Question | None
    hint: Hint | None
    why_no_hint: str | None
    is_spent: bool
    """Nothing more can be removed, though the rules may still allow a draw."""
    story: tuple[GameEvent, ...]
    is_dealing: bool
    can_undo: bool
    quality: DealQuality | None
    """Of a new deal that is played to win."""
    swap: Swap | None
    swap_words: tuple[str, ...]
    """What to do for each swap that is yet to be made, the first of which is `swap`."""
    is_helped: bool
    another_pass: Hint | None
    """For a lost game that one more pass might save, the hint that it would then get."""
    best_score: int | None
    """That a finished game could have had, if that is known."""

    @staticmethod
    def of(follower: Follower, *, is_ended: bool = False) -> "Outlook | None":
        if (position := follower.position) is None:
            return None
        hint = None if is_ended else follower.hint()
        is_spent = hint is not None and (hint.over or hint.move is None)
        is_lost = position.is_over or is_spent or bool(hint and hint.lost)
        is_short = (is_ended or position.is_over) and not position.is_won
        game = follower.game() if is_short and follower.is_whole else None
        return Outlook(
            position=position,
            doubts=follower.doubts,
            stock_range=follower.stock_range,
            question=follower.question,
            hint=None if is_spent else hint,
            why_no_hint=hint.reason if hint and is_spent else follower.why_no_hint(),
            is_spent=is_spent,
            story=tuple(follower.story),
            is_dealing=follower.is_dealing,
            can_undo=follower.can_undo,
            quality=None if follower.rules.for_score else follower.deal_quality,
            swap=next(iter(follower.swaps), None),
            swap_words=tuple(swap_instructions(position, follower.swaps)),
            is_helped=follower.is_helped,
            another_pass=with_another_pass(position) if is_lost and not follower.deal_quality else None,
            best_score=best_possible_score(game) if game else None,
        )

    @property
    def is_held_up(self) -> bool:
        """A question has to be answered before the game can go on."""
        return self.question is not None and self.question.blocks

    @property
    def is_over(self) -> bool:
        return self.position.is_over and not self.is_held_up

    @property
    def stock_may_be_empty(self) -> bool:
        """Kings may have been thrown away unseen, so only the player can tell."""
        return self.stock_range[0] == 0 < self.stock_range[1]

    @property
    def may_be_won(self) -> bool:
        """No card is known to be left, and only the player can tell whether any is in the stock."""
        return self.stock_may_be_empty and not self.position.cards_in_play()

    @property
    def asks_drawn_card(self) -> bool:
        """Whether a draw shows one card, and it is not known which. Several are asked for afterwards."""
        position, rules = self.position, self.position.rules
        turned = position.stock[: rules.draw]
        is_known = bool(turned and turned[-1]) and (position.stock_counted or len(turned) == rules.draw)
        return rules.wastes == 1 and not is_known

    @property
    def may_pair_with_unseen(self) -> bool:
        """Whether the waste's top card may go with the one beneath it, which only the player can see."""
        position = self.position
        has_another = len(position.waste) > 1 or not position.waste_counted
        is_open = position.may_pair_in_waste and position.waste_top is not None
        return is_open and has_another and position.card_at("under") is None

    @property
    def unseen(self) -> dict[Card, int]:
        """How many of each rank have not been seen, from the ace up."""
        counts = Counter(card.rank for card in self.position.unseen())
        return {Card(rank): counts[rank] for rank in range(1, 14)}
