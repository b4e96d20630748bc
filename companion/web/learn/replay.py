"""Steps through a finished hand, an action at a time. The step is in the page's address."""

from collections.abc import Callable, Sequence
from urllib.parse import urlencode

from flask import render_template, request

from companion.web.learn.board import Board
from companion.web.patience.forms import whole_number
from pyramid_core import poker
from pyramid_core.poker.actions import Arrange, Bet, Check, Deal, Flip, Fold, Raise, Show

Explain = Callable[[poker.Hand, poker.Action], str]

# Said once a hand, the first time that each thing happens.
_LESSONS: dict[type[poker.Action], str] = {
    Deal: "The best top, the best middle and the best bottom will each win a third of the pot (K5).",
    Arrange: "Each player lays one card on top, two in the middle and three on the bottom, face down (K2).",
    Flip: "In each of six rounds, every player turns up one card of their choice (K3).",
    Check: "Betting follows each round but the last. With no bet to call, a player may check (K4).",
    Bet: "The others must now call, raise or fold (K4).",
    Raise: "A round allows one bet and three raises (K4).",
    Fold: "A folded player’s chips stay in the pot (K10).",
}


def render_replay(
    start: poker.Table,
    actions: Sequence[poker.Action],
    *,
    title: str,
    back: str,
    explain: Explain | None = None,
    template: str = "learn/replay.html",
) -> str:
    """The page for the request's `step`. `explain` says why a player acted, given the hand before."""
    step = min(max(whole_number("step", "The step") or 1, 1), len(actions))
    game = poker.Game(start)
    game.play(*actions[: step - 1])
    before, action = game.hand, actions[step - 1]
    game.play(action)
    shown = next((later.pyramids for later in actions if isinstance(later, Show)), {})
    known = {name: poker.Pyramid.of(cards) for name, cards in shown.items()}
    is_first_of_its_kind = type(action) not in map(type, actions[: step - 1])
    return render_template(
        template,
        title=title,
        back=back,
        board=Board.of(game, seeing=start.stacks, known=known),
        story=game.history(),
        reason=explain(before, action) if explain and before else "",
        lesson=_LESSONS.get(type(action), "") if explain and is_first_of_its_kind else "",
        actor=getattr(action, "player", None),
        step=step,
        steps=len(actions),
        address_of=lambda step: f"{request.path}?{urlencode(request.args.to_dict() | {'step': step})}",
    )
