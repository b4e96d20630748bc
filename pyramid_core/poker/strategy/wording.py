"""Puts odds, mixes and readings into words."""

from collections.abc import Sequence
from dataclasses import replace

from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Action, Flip
from pyramid_core.poker.currencies import currency_of
from pyramid_core.poker.money import Money
from pyramid_core.poker.play.rules import ROUNDS
from pyramid_core.poker.play.view import SeatView, View
from pyramid_core.poker.ranking.pyramid import ROWS
from pyramid_core.poker.ranking.rows import rank
from pyramid_core.poker.strategy.arrangement import Arrangement
from pyramid_core.poker.strategy.options import Option
from pyramid_core.poker.strategy.reading import TableRead

_NOTICEABLE = 0.03  # a smaller change in a share is within the two estimates' errors
_WORTH_SAYING = 0.05  # of a choice's worth, in bets
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_FRACTIONS = ((1, 10), (1, 5), (1, 4), (1, 3), (2, 5), (1, 2), (3, 5), (2, 3), (3, 4), (4, 5), (9, 10))
_PAST = {"raise": "raised", "bet": "bet", "call": "called", "check": "checked"}


def percent(share: float) -> str:
    """A share to the nearest point, which is as fine as the estimates are."""
    return "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"


def amount(chips: float, money: Money, *, signed: bool = False) -> str:
    """An expected amount, which need not be whole chips."""
    step = 1 if currency_of(money.symbol).has_cents else 100
    return replace(money, chip=step).format(round(chips * money.chip / step), signed=signed)


def how_often(chance: float) -> str:
    if not 0.05 < chance < 0.95:
        return "almost always" if chance > 0.5 else "almost never"
    times, of = min(_FRACTIONS, key=lambda fraction: abs(fraction[0] / fraction[1] - chance))
    return (
        "about half the time"
        if of == 2
        else f"about {_NUMBERS[times]} time{'s' * (times > 1)} in {_NUMBERS[of]}"
    )


def named(view: View, action: Action) -> str:
    """A flip by its card, and a bet by its word."""
    return view.pyramid.cards[action.place].pretty if isinstance(action, Flip) else action.do


def mix(view: View, options: Sequence[Option]) -> str:
    """Such as "call 70% and raise 30%", or nothing where one choice is always made."""
    made = [f"{named(view, each.action)} {percent(each.frequency)}" for each in options if each.frequency]
    return listed(made) if len(made) > 1 else ""


def layout_reason(layout: Arrangement) -> str:
    burning = f", burning {listed(card.pretty for card in layout.burnt)}," if layout.burnt else ""
    chances = listed(
        f"{percent(chance)} for the {row}" for row, chance in zip(ROWS, layout.chances, strict=True)
    )
    return f"{layout.pyramid.pretty}{burning} has {chances}."


def flip_reason(view: View, options: Sequence[Option], chosen: Action) -> str:
    card, made = named(view, chosen), sum(each.frequency > 0 for each in options)
    if made > 1:
        return (
            f"{card} is one of {_NUMBERS[made]} good flips, picked at random so that it gives nothing away."
        )
    cost = amount(options[0].worth - options[1].worth, view.money)
    return f"{card} is about {cost} better than any other card."


def reading_of(view: View, read: TableRead, cards_alone: TableRead) -> str:
    """What the most telling opponent did, what that says of one row, and what it does to the share."""
    share, plain = read.equity.share, cards_alone.equity.share
    active = [seat for seat in view.seats if seat.name in read.ahead and _deeds(view, seat)]
    if not active:
        return ""
    worse = 1 if share < plain else -1
    if worse > 0 or abs(share - plain) < _NOTICEABLE:  # bad news comes first from whoever has bet most
        most = max(_boldness(view, seat) for seat in active)
        active = [seat for seat in active if _boldness(view, seat) == most]

    def shift(seat: SeatView, row: int) -> float:
        return worse * (read.ahead[seat.name][row] - cards_alone.ahead[seat.name][row])

    seat, row = max(((seat, row) for seat in active for row in range(3)), key=lambda each: shift(*each))
    if abs(share - plain) < _NOTICEABLE:
        return f"{_story(view, seat)} That says little about their cards."
    ahead = read.ahead[seat.name][row]
    winner, loser = ("Their", "yours") if ahead > 0.5 else ("Your", "theirs")
    return (
        f"{_story(view, seat)} {winner} {ROWS[row]} row beats {loser} {how_often(max(ahead, 1 - ahead))}. "
        f"The play so far takes your share from {percent(plain)} to {percent(share)}."
    )


def bet_reason(view: View, options: Sequence[Option], share: float) -> str:
    """Why the best action is the best, in one sentence."""
    best, *others = options
    do, money, expect = best.action.do, view.money, f"You can expect {percent(share)} of the pot"
    if do == "fold":
        cost = money.format(cost_to_showdown(view))
        return f"{expect}, too little for the {cost} or so that staying in would cost."
    if not others:
        return f"{expect}, and no bet can be made."
    edge = best.worth - others[0].worth
    by = "barely" if edge < _WORTH_SAYING * view.rules.bet_in(view.round) else f"about {amount(edge, money)}"
    link = "but as a bluff" if is_bluff(view, best.action, share) else "and"
    return f"{expect}, {link} a {do} is {by} better than a {others[0].action.do}."


def is_bluff(view: View, action: Action, share: float) -> bool:
    """A bet or a raise with clearly less than an even share, which loses on every chip that is called."""
    return action.do in ("bet", "raise") and share < 0.8 * view.even_share


def cost_to_showdown(view: View) -> int:
    """The call, and one bet in each round to come, as far as the chips go."""
    mine = next(seat for seat in view.seats if seat.name == view.name)
    deepest = max(seat.stack for seat in view.seats if not seat.folded and seat is not mine)
    later = sum(view.rules.bet_in(number) for number in range(view.round + 1, ROUNDS))
    return min(mine.stack, view.to_call + min(later, deepest))


def _boldness(view: View, seat: SeatView) -> int:
    return sum(event.player == seat.name and event.do in ("bet", "raise") for event in view.history)


def _deeds(view: View, seat: SeatView) -> list[str]:
    """The two boldest kinds of thing that a player has done."""
    done = [event.do for event in view.history if event.player == seat.name]
    counts = {past: done.count(do) for do, past in _PAST.items() if do in done}
    times = {1: "once", 2: "twice"} | {
        count: f"{word} times" for count, word in enumerate(_NUMBERS) if count > 2
    }
    return [f"{past} {times.get(count, f'{count} times')}" for past, count in counts.items()][:2]


def _story(view: View, seat: SeatView) -> str:
    return f"{seat.name} {listed(_deeds(view, seat))}{_showing(view, seat)}."


def _showing(view: View, seat: SeatView) -> str:
    top, left, right, *bottom = seat.face_up
    if top:
        is_weak = rank([top]) < rank(view.pyramid.top)
        return " with a weak top showing" if is_weak else f" with {top.pretty} showing on top"
    if left and right:
        return f" with {left.pretty} {right.pretty} showing in the middle"
    shown = [card.pretty for card in bottom if card]
    return f" with {' '.join(shown)} showing on the bottom" if len(shown) > 1 else ""
