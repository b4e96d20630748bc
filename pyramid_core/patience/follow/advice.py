"""The hint for a followed game, which gives no verdict while it rests on doubt."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from pyramid_core.errors import InputError
from pyramid_core.patience.follow.state import facts
from pyramid_core.patience.follow.state.memory import Memory
from pyramid_core.patience.hints.advice import Hint, Judgement, hint, why_not, without_verdicts
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position


class Advice(NamedTuple):
    hint: Hint | None = None
    why_none: str | None = None


def advise(memory: Memory) -> Advice:
    if memory.game is None or memory.is_dealing or memory.pending or facts.facts(memory).is_over:
        return Advice()
    position = facts.likeliest(memory)
    if position.asks is not None:
        return Advice(why_none="A card in play is not known. Say what it is, or show it more clearly.")
    best, why_none = _advice(position, _has_guesses(memory, position))
    needs_a_fresh_pair = best and best.move and "under" in best.move.places and not memory.rules.waste_pairing
    if best and needs_a_fresh_pair and memory.record.is_after_a_gap:
        reason = f"{best.reason} That is fair only if your last move was the draw (P6)."
        best = replace(without_verdicts(position, best), reason=reason)
    return Advice(best, why_none)


def judge(memory: Memory, move: Move | str) -> Judgement:
    if advise(memory).hint is None:
        raise InputError("There is no hint to compare that move with.")
    if _has_guesses(memory, position := facts.likeliest(memory)):
        raise InputError(
            "A card is in doubt, so the moves cannot be compared. Say what it is, and ask again."
        )
    return why_not(position, move)


def _has_guesses(memory: Memory, likeliest: Position) -> bool:
    certain = facts.without_doubts(memory.position)
    return likeliest.cards_in_play().count(None) < certain.cards_in_play().count(None)


@lru_cache(maxsize=16)
def _advice(position: Position, has_guesses: bool) -> Advice:
    try:
        position.check()
    except InputError:
        return Advice(
            why_none="Fair play could not leave the cards like this, so there are no hints until it could."
        )
    best = hint(position)
    if not has_guesses:
        return Advice(best)
    if best.move is None or best.over:
        return Advice(why_none="No move seems to be left, but a card is in doubt. Say what it is.")
    return Advice(without_verdicts(position, best))
