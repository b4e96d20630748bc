"""Says how another move compares with the hinted one. Every clause comes from what the search found."""

from pyramid_core.patience.hints import wording
from pyramid_core.patience.hints.grades import Option
from pyramid_core.patience.hints.losses import last_partner, plain_loss, searched_loss
from pyramid_core.patience.hints.ranking import Ranking, can_look_first
from pyramid_core.patience.position import Position

MOST_DECIMALS = 8


def contrast(view: Position, ranking: Ranking, best: Option, other: Option) -> str:
    """What follows "Taking 6♦ with 7♦", such as "loses, since the 7♦ is the last partner…"."""
    if other.grade == "loses":
        return f"loses, since {_why_it_loses(view, other)}"
    if other.grade == "same":
        return "makes no difference"
    value = next(value for value in ranking.values if value.move == other.move)
    if other.grade == "close":
        if not best.move.cards and can_look_first(view):
            return "can wait, since it costs nothing to see the whole stock first"
        if value.gap <= 0:
            return "did just as well in trial games"
        if value.can_wait and value.points and not best.move.cards:
            return "can wait, and waiting did better in trial games"
        return "did worse in trial games, though not clearly"
    about = "" if ranking.is_exact else "about "
    if ranking.for_score:
        return f"scores {about}{_figure(value.gap)} less on average"
    if not value.points:
        return "won none of its trial games"
    if best.chance and other.chance:
        for decimals in range(MOST_DECIMALS if ranking.is_exact else 1):
            chance, better = _figure(100 * other.chance, decimals), _figure(100 * best.chance, decimals)
            if chance != better:
                return f"wins {about}{chance}% of the time, against {better}%"
    return f"won about {_figure(100 * value.gap / (value.points + value.gap))}% fewer trial games"


def _why_it_loses(view: Position, option: Option) -> str:
    if found := last_partner(view, option.move):
        spent, needy = found
        return f"the {spent.pretty} is the last partner that can reach {wording.card_in_pyramid(view, needy)}"
    after = view.apply(option.move)
    return f"then {plain_loss(after) or searched_loss(view)}"


def _figure(number: float, decimals: int = 0) -> str:
    """With enough decimals to show one that is small, and never rounded to nothing or up to 100."""
    decimals += number < 10
    while decimals < MOST_DECIMALS and round(number, decimals) in {0, 100} - {number}:
        decimals += 1
    return f"{number:.{decimals}f}"
