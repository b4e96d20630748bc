"""What the player wants from a deal, as it travels in an address."""

from dataclasses import dataclass, replace
from typing import Any, Literal, cast, get_args

from flask import request

from companion.web.components.fields import whole_number
from pyramid_core import Card, InputError
from pyramid_core.cards import parse_card
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.points import Challenge, cards_removed, points
from pyramid_core.patience.solver.job import Objective

Kind = Literal["win", "score", "points", "cards"]
MOST_TARGET = 999_999
MOST_DEALS = 99


@dataclass(frozen=True)
class Aim:
    kind: Kind
    rank: Card | None = None
    challenge: Challenge | None = None

    @staticmethod
    def of_request(rules: Rules) -> "Aim":
        kind = request.values.get("aim") or ("score" if rules.for_score else "win")
        if kind not in get_args(Kind):
            raise InputError("The goal is to win, or the best score, points or cards.")
        rank = Card(parse_card(request.values.get("rank") or "A").rank) if kind == "cards" else None
        aim, target = Aim(cast(Kind, kind), rank), whole_number("target", "The target", most=MOST_TARGET)
        if not target or aim.kind == "score":
            return aim
        challenge = Challenge(
            of="boards" if aim.kind == "win" else aim.kind,
            rank=rank.rank if rank else None,
            target=target,
            earned=whole_number("earned", "What you have so far", most=MOST_TARGET) or 0,
            deals=whole_number("deals", "The number of deals left", most=MOST_DEALS),
        )
        return replace(aim, challenge=challenge)

    @staticmethod
    def to_solve_for(rules: Rules) -> "Aim":
        """Like `of_request`, for a form that is finished: no part of a challenge is dropped unsaid."""
        aim = Aim.of_request(rules)
        has_progress = any(request.values.get(name, "").strip() for name in ("earned", "deals"))
        if has_progress and aim.challenge is None and aim.kind != "score":
            raise InputError("Give the challenge’s target too, or clear its other fields.")
        if aim.challenge and aim.challenge.deals == 0:
            raise InputError("Count this deal among those that are left, so that there is at least one.")
        return aim

    @property
    def objective(self) -> Objective:
        return "shortest" if self.kind == "win" else self.kind

    @property
    def target(self) -> int | None:
        """What this deal has to give."""
        return self.challenge.needed if self.challenge and self.kind != "win" else None

    def earned_by(self, position: Position) -> int | None:
        """The points or cards that this deal has given so far, if those are what counts."""
        if self.kind == "points":
            return points(position)
        return cards_removed(position, self.rank.rank) if self.rank else None

    @property
    def query(self) -> dict[str, Any]:
        values: dict[str, object] = {"aim": self.kind, "rank": self.rank}
        if challenge := self.challenge:
            values |= {"target": challenge.target, "earned": challenge.earned, "deals": challenge.deals}
        return {name: value for name, value in values.items() if value is not None}
