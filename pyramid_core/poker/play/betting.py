"""One round of betting (K4, K9)."""

from dataclasses import dataclass, replace

from pyramid_core.poker.actions import Bet, BettingAction, Call, Check, Fold, IllegalAction, Raise
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.play.seating import HandSeat, Seats, clockwise, still_in, with_seat


@dataclass(frozen=True, slots=True)
class Betting:
    """Where a round stands. The chips themselves are in the seats."""

    waiting: tuple[str, ...] = ()  # who has yet to act, in turn
    bets: int = 0  # the bet and the raises so far
    acted: frozenset[str] = frozenset()  # since the last of those, and so may not raise
    size: int = 0  # of a bet or a raise, in chips

    def pruned(self, seats: Seats) -> "Betting":
        """Without those who cannot act. A lone player with chips acts only to answer a bet (K9)."""
        able = {seat.name: seat for seat in seats if seat.can_bet}
        waiting = (
            name for name in self.waiting if name in able and (len(able) > 1 or owed(seats, able[name]))
        )
        return replace(self, waiting=tuple(waiting))

    def options(self, seats: Seats, seat: HandSeat, rules: Rules) -> list[BettingAction]:
        actions = (kind(seat.name) for kind in (Check, Call, Bet, Raise, Fold))
        return [action for action in actions if not self._objection(seats, seat, action, rules)]

    def after(
        self, seats: Seats, seat: HandSeat, action: BettingAction, rules: Rules
    ) -> tuple["Betting", Seats]:
        """The round and the seats, once the player on turn has acted."""
        if objection := self._objection(seats, seat, action, rules):
            raise IllegalAction(objection)
        chips = cost(seats, seat, action, self.size)
        increase = chips - owed(seats, seat)
        betting = replace(self, waiting=self.waiting[1:], acted=self.acted | {seat.name})
        if increase > 0:
            others = clockwise(seats, seats.index(seat))[1:]
            betting = replace(betting, waiting=tuple(other.name for other in others))
        if 2 * increase >= self.size:  # less than half a bet must be matched, but reopens nothing (K9)
            betting = replace(betting, bets=self.bets + 1, acted=frozenset({seat.name}))
        return betting, with_seat(seats, replace(seat.paying(chips), folded=isinstance(action, Fold)))

    def _objection(self, seats: Seats, seat: HandSeat, action: BettingAction, rules: Rules) -> str | None:
        to_call = owed(seats, seat)
        if to_call and isinstance(action, Check | Bet):
            return f"{seat.name} cannot {action.do}: it is {rules.money.format(to_call)} to call (K4)"
        if not to_call and isinstance(action, Call | Raise):
            return f"{seat.name} has no bet to {action.do} (K4)"
        if not isinstance(action, Bet | Raise):
            return None
        if self.bets > rules.raises:
            return f"the betting is capped at one bet and {_in_words(rules.raises)} (K4)"
        if seat.stack <= to_call:
            return f"{seat.name} has only enough to call, all in (K9)"
        if seat.name in self.acted:
            return f"an all-in of less than half a bet does not reopen the betting for {seat.name} (K9)"
        if sum(other.can_bet for other in seats) < 2:
            return "nobody else has chips left to call a raise (K9)"
        return None


def owed(seats: Seats, seat: HandSeat) -> int:
    """What it takes to match the others. Every round ends level, so whole-hand totals will do."""
    return max(other.paid for other in still_in(seats)) - seat.paid


def cost(seats: Seats, seat: HandSeat, action: BettingAction, size: int) -> int:
    if isinstance(action, Check | Fold):
        return 0
    return min(seat.stack, owed(seats, seat) + (0 if isinstance(action, Call) else size))


def _in_words(raises: int) -> str:
    return (
        ("no raise", "one raise", "two raises", "three raises")[raises] if raises < 4 else f"{raises} raises"
    )
