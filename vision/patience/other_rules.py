"""Notices when a picture contradicts the rules that it was read under, and finds those that fit."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pyramid_core.patience import PRESETS, Rules
from pyramid_core.patience.rules import MAX_ROWS, RulesError
from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.layout.lattice import triangle
from vision.layout.places import LayoutError, grid
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.assignment import SIDE_BY_SIDE
from vision.patience.explanation import Explanation
from vision.patience.locating import explain

# Set on rendered tables.
_ENOUGH_TO_TELL = 6  # cards in their places, before other rules are put forward
_ROWS_OF_BACKS = 1.5  # cards' worth: more than a stock
_MOST_OF_IT, _FAINT = 85, 45  # a percentile of a slot's points, and grey levels from the backdrop
_EXTRA_CARDS = 2  # in further rows: one could be the waste


class Contradiction(NamedTuple):
    observation: str
    rules: tuple[Rules, ...]

    def __str__(self) -> str:
        names = listed([f"'{rules}'" for rules in self.rules], "or")
        return f"{self.observation} If that is your game, choose the rules {names}."


class OtherGameError(LayoutError):
    """The picture cannot be read under these rules, and could be under `rules_that_fit`."""

    observation = ""
    """What speaks against them, without the advice on what to type."""


def other_pyramid(
    top: Tabletop, surfaces: Surfaces, rules: Rules, best: Explanation | None
) -> Contradiction | None:
    """A pyramid that these rules cannot read at all: it has more rows, or they lie the other way up."""
    is_sound = best is not None and not best.objection
    touching = len(best.cards_touching) if best and not rules.side_piles else 0  # a reserve looks like a row
    if best and is_sound and len(best.spare_piles) + len(best.intruders) + touching < _EXTRA_CARDS:
        return None
    fitted = len(best.layout.members) if best else 0
    # Further rows lie under a pyramid that already reaches its last one.
    reaches_base = best is not None and max(best.held, default=0) >= rules.places - rules.rows
    if rules.rows < MAX_ROWS and (reaches_base or rules.face_down):
        larger = explain(top, surfaces, replace(PRESETS["double"], face_down=rules.face_down))
        if larger and not larger.objection and len(larger.layout.members) >= fitted + _EXTRA_CARDS:
            rows = triangle(MAX_ROWS)[max(larger.layout.members)][0] + 1
            is_whole = len(larger.held) == len(larger.layout.members) + len(larger.face_down)
            if rows > rules.rows and (is_whole or not is_sound):
                fitting = [each for each in (PRESETS["standard"], PRESETS["double"]) if each.rows >= rows][:1]
                return Contradiction(
                    f"This pyramid has more than {rules.rows} rows.", _with(fitting, rules, rows=rows)
                )
    if not is_sound and (
        rules.face_down or any(patch.area > _ROWS_OF_BACKS for patch in surfaces.back_patches([]))
    ):
        preset = PRESETS["standard" if rules.face_down else "thirteen"]
        turned = explain(top, surfaces, preset)
        if turned and not turned.objection and len(turned.held) >= _ENOUGH_TO_TELL:
            way = "up" if rules.face_down else "down"
            is_stock_up = not turned.backs and len(turned.piles) > 1
            presets = [PRESETS["microsoft"] if rules.face_down and is_stock_up else preset]
            return Contradiction(
                f"The covered cards lie face {way}.", _with(presets, rules, face_down=not rules.face_down)
            )
    return None


def other_piles(seen: Explanation) -> Contradiction | None:
    """A pyramid that can be read, beside piles that belong to another game."""
    rules, whole = seen.rules, len(seen.held) == seen.rules.places
    if len(seen.held) < _ENOUGH_TO_TELL:
        return None
    if len(seen.spare_piles) > 1:
        fitting = [
            preset
            for preset in PRESETS.values()
            if preset.side_piles and preset.rows == rules.rows and _suits(seen, preset)
        ]
        if fitting:
            return Contradiction("There are more face-up piles than these rules deal.", tuple(fitting))
    if whole and (rules.reserve or rules.columns) and len(seen.piles) <= 1:
        missing = "columns" if rules.columns else "reserve"
        return Contradiction(f"The picture shows no {missing}.", (PRESETS["standard"],))
    usual = PRESETS["standard"]
    if rules.rows > usual.rows and seen.held == set(range(usual.places)):
        return Contradiction(
            f"This looks like a whole pyramid of {usual.rows} rows, not {rules.rows}.", (usual,)
        )
    neat = [pile for pile in seen.piles if not pile.is_heap and pile.top.corners]
    if rules.face_up_stock:
        backs = [back for back in seen.backs if not _is_a_vacant_slot(seen, back)]
        is_beside = any(pile.distance(back) < SIDE_BY_SIDE for pile in neat for back in backs)
        if (is_beside and len(neat) == 1) or (backs and not neat):
            return Contradiction(
                "The stock seems to lie face down.",
                _with([] if rules.face_down else [usual], rules, face_up_stock=False),
            )
    elif rules.stock_size and not rules.side_piles and not seen.backs:
        reach = float("inf") if whole else SIDE_BY_SIDE
        if any(a.distance(b.top.middle) < reach for a, b in combinations(neat, 2)):
            presets = (
                [PRESETS["thirteen" if rules.face_down else "microsoft"]] if rules.rows == usual.rows else []
            )
            return Contradiction("The stock seems to lie face up.", _with(presets, rules, face_up_stock=True))
    return None


def _is_a_vacant_slot(seen: Explanation, middle: Floats) -> bool:
    """An app marks an empty pile with a faint shape, which can pass for a back."""
    if not seen.top.is_app:
        return False
    inside = seen.top.colours(middle + grid(-0.6, 0.6, 0.45, 12))
    backdrop = np.median(seen.top.colours(middle + grid(-1.2, 1.2, 1.2, 12)), axis=0)
    return bool(np.percentile(np.abs(inside - backdrop).max(axis=1), _MOST_OF_IT) < _FAINT)


def _suits(seen: Explanation, rules: Rules) -> bool:
    other = replace(seen, rules=rules, known={})
    sizes = [
        len(pile.cards) for name, pile in other.assignment.named.items() if name not in ("stock", "waste")
    ]
    is_stacked = sum(size > 1 for size in sizes) > len(sizes) / 3
    if (rules.reserve and is_stacked) or (rules.columns and (seen.backs or not is_stacked)):
        return False
    return len(other.spare_piles) <= min(1, len(seen.spare_piles) - 2)


def _with(presets: list[Rules], rules: Rules, **changes: int) -> tuple[Rules, ...]:
    """These presets, and then the player's own rules with just this changed, if they can be."""
    with suppress(RulesError):
        presets = [*presets, replace(rules, **changes)]  # type: ignore[arg-type]
    return tuple(dict.fromkeys(presets))
