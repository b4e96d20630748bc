"""The verdict, and the way to it a step at a time."""

from functools import lru_cache
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.web import searches
from companion.web.patience.board import Board
from companion.web.patience.forms import chosen, read_place, whole_number
from companion.web.patience.wording import rules_text
from companion.web.solve.aims import Aim
from companion.web.solve.cards import address_of
from pyramid_core import InputError
from pyramid_core.patience import ChallengeSolution, Game, Move, Position, Solution
from pyramid_core.patience.instructions import steps
from pyramid_core.patience.partial_deck import PartialDeck

blueprint = Blueprint("solve_steps", __name__, url_prefix="/patience/solve/steps")

MOST_MOVES = 1000


class Walk:
    """A deal, the moves that the player made before the line, the line, and how far along it they are."""

    def __init__(self) -> None:
        values = request.args
        self.game = Game(values.get("deal", ""), chosen().rules if values.get("rules") else None)
        self.preset = chosen().preset if values.get("rules") else self.game.rules.preset
        played = [move for move in values.get("played", "").split(",") if move]
        if len(played) > MOST_MOVES:
            raise InputError(f"A game has at most {MOST_MOVES:,} moves.")
        for move in played:
            self.game.play(move)
        self.aim = Aim.to_solve_for(self.game.rules)
        self.best = self.solution = _solved(self.game.position, self.aim)
        if isinstance(self.best, ChallengeSolution) and (clearing := self.best.clearing) is not None:
            # A win that costs only moves is the better line, since a cleared board uses up no deal.
            usual = "win" if clearing.value == self.best.value else "most"
            if values.get("line", usual) == "win" and clearing.met is not None:
                self.solution = clearing
        self.steps = steps(self.game.position, self.solution.moves)
        self.done = min(whole_number("step", "The step") or 0, len(self.steps))

    def so_far(self) -> Game:
        game = self.game.copy()
        for step in self.steps[: self.done]:
            for move in step.moves:
                game.play(move)
        return game

    def address(self, **changes: Any) -> str:
        query: dict[str, Any] = {
            "deal": request.args.get("deal"),
            "rules": rules_text(self.game.rules, self.preset),
            **self.aim.query,
            "played": _written(self.game.moves),
            "line": request.args.get("line"),
            "step": self.done,
        }
        return url_for(
            "solve_steps.page",
            **{name: value for name, value in (query | changes).items() if value not in (None, "")},
        )


@blueprint.get("")
def page() -> str:
    walk = Walk()
    game, aim = walk.so_far(), walk.aim
    step = walk.steps[walk.done] if walk.done < len(walk.steps) else None
    after = aim.challenge.after(game.position) if aim.challenge else None
    deck = game.start.deck
    return render_template(
        "solve/steps.html",
        walk=walk,
        step=step,
        position=game.position,
        view=Board.of(game.position, step.moves[0] if step else None),
        turns=[move for move in game.legal_moves() if move.kind != "remove"],
        played=_written(game.moves),
        take_back=_written(walk.game.moves[:-1]),
        challenge_after=after,
        next_deal=address_of(PartialDeck.of(game.rules), walk.preset, Aim(aim.kind, aim.rank, after)),
        change_cards=deck and address_of(PartialDeck.of(game.rules, deck), walk.preset, aim),
    )


@blueprint.post("")
def play() -> Response:
    """A move of the player's own. If it is not the step shown, the rest is solved again from there."""
    walk = Walk()
    game, places = walk.so_far(), request.form.getlist("place")
    move = game.play(
        game.position.move_at(*map(read_place, places)) if places else request.form.get("move", "")
    )
    if [step.moves for step in walk.steps[walk.done : walk.done + 1]] == [(move,)]:
        return redirect(walk.address(step=walk.done + 1), 303)
    return redirect(walk.address(played=_written(game.moves), step=0), 303)


def _written(moves: tuple[Move, ...]) -> str:
    return ",".join(map(str, moves))


@lru_cache(maxsize=32)
def _solved(position: Position, aim: Aim) -> Solution:
    """Kept, so that a step costs no search, and a line cannot change under the player."""
    solution = searches.solve(position, aim.objective, target=aim.target, rank=aim.rank)
    if solution.winnable is None and aim.kind == "win":
        return searches.solve(position, "win")
    return solution
