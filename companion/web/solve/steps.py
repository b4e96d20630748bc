"""The verdict, and the way to it a step at a time."""

import re
from functools import lru_cache
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.web import searches
from companion.web.components.board import Tableau
from companion.web.components.fields import read_place, whole_number
from companion.web.components.rules import chosen, rules_text
from companion.web.solve.aims import Aim
from companion.web.solve.cards import address_of
from pyramid_core import InputError
from pyramid_core.patience import ChallengeSolution, Game, Move, Position, Rules, Solution
from pyramid_core.patience.analysis.neighbours import Neighbour, winning_neighbours
from pyramid_core.patience.analysis.swaps import SwapPlan, plan_swaps, swap_instructions, swapped
from pyramid_core.patience.entry import DealEntry
from pyramid_core.patience.instructions import steps
from pyramid_core.patience.solver.reasons import blamed_places
from pyramid_core.patience.solver.solution import solvable

blueprint = Blueprint("solve_steps", __name__, url_prefix="/patience/solve/steps")

MOST_MOVES = 1000
OWN_PAGE = re.compile(r"/(patience|live)(/[\w-]+)*", re.ASCII)


class Walk:
    """A deal, the moves that the player made before the line, the line, and how far along it they are."""

    def __init__(self) -> None:
        values = request.args
        self.game = Game(values.get("deal", ""), chosen().rules if values.get("rules") else None)
        self.as_dealt, self.swaps = self.game.start, None
        if values.get("swaps"):
            self.swaps = _swaps(solvable(self.as_dealt))
            self.game = Game(swapped(self.as_dealt, self.swaps.pairs))
        self.back = values["back"] if OWN_PAGE.fullmatch(values.get("back", "")) else None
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

    def address_under(self, rules: Rules) -> str:
        """The moves so far may not be legal there, so the game goes on from where it stands."""
        now = self.game.position
        changes = {"deal": now.one_line(), "played": None, "swaps": None} if self.game.moves else {}
        return self.address(rules=rules_text(rules), step=0, **changes)

    def address(self, **changes: Any) -> str:
        query: dict[str, Any] = {
            "deal": request.args.get("deal"),
            "rules": rules_text(self.game.rules, self.preset),
            **self.aim.query,
            "played": _written(self.game.moves),
            "line": request.args.get("line"),
            "swaps": "on" if self.swaps else None,
            "back": self.back,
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
    is_lost = aim.kind == "win" and walk.solution.winnable is False
    swaps = walk.swaps.pairs if walk.swaps else []
    return render_template(
        "solve/steps.html",
        walk=walk,
        step=step,
        moves_made=len(game.moves),
        position=game.position,
        view=Tableau.of(game.position, step.moves[0])
        if step
        else Tableau(game.position, blamed_places(game.position) if is_lost else ()),
        neighbours=_neighbours(game.position) if is_lost else (),
        can_swap=is_lost and game.position.deck is not None,
        swaps=swap_instructions(walk.as_dealt, swaps),
        turns=[move for move in game.legal_moves() if move.kind != "remove"],
        played=_written(game.moves),
        take_back=_written(walk.game.moves[:-1]),
        challenge_after=after,
        earned=aim.earned_by(game.position),
        next_deal=address_of(DealEntry.of(game.rules), walk.preset, Aim(aim.kind, aim.rank, after)),
        change_cards=address_of(DealEntry.of_position(walk.as_dealt), walk.preset, aim),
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


@lru_cache(maxsize=32)
def _neighbours(position: Position) -> list[Neighbour]:
    return searches.run(winning_neighbours, position)


@lru_cache(maxsize=32)
def _swaps(deal: Position) -> SwapPlan:
    return searches.run(plan_swaps, deal)
