"""The rule sets: presets, house rules, and their short text form."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from pyramid_core.errors import InputError, quoted

MAX_ROWS = 9
MAX_PACKS = 2
MAX_PASSES = 99
SWITCHES = ("waste_pairing", "face_up_stock", "must_play", "cover_pair", "for_score")


class RulesError(InputError):
    """Rules that do not exist."""


@dataclass(frozen=True, kw_only=True, slots=True, repr=False)
class Rules:
    """How a game is played. The defaults are the `standard` preset."""

    rows: int = 7
    packs: int = 1
    passes: int | None = 1
    """Times through the stock; None is unlimited."""
    goal: Literal["all", "pyramid"] = "all"
    waste_pairing: bool = False
    """The top two waste cards may pair at any time."""
    face_up_stock: bool = False
    """The stock's top card is face up and available, in place of the fresh pair (P6)."""
    must_play: bool = False
    """No draw or redeal while a pyramid card can be removed."""
    cover_pair: bool = False
    """A card may pair with the only card still lying on it, if that one is exposed."""
    for_score: bool = False
    """Played for the score (P9) rather than for the win."""

    def __post_init__(self) -> None:
        counts = {"rows": MAX_ROWS, "packs": MAX_PACKS, "passes": MAX_PASSES}
        for name, most in counts.items():
            count = getattr(self, name)
            if not (type(count) is int and 1 <= count <= most) and (name, count) != ("passes", None):
                unlimited = ", or unlimited" if name == "passes" else ""
                raise RulesError(f"{name} must be from 1 to {most}{unlimited}, not {quoted(count)}")
        if self.goal not in ("all", "pyramid"):
            raise RulesError(f"the goal is 'all' or 'pyramid', not {quoted(self.goal)}")
        for name in SWITCHES:
            if not isinstance(getattr(self, name), bool):
                raise RulesError(f"{name} is on or off, not {quoted(getattr(self, name))}")

    @staticmethod
    def parse(rules: "RulesLike") -> "Rules":
        """A preset's name and any house rules, such as "standard,passes=3,cover_pair"."""
        if isinstance(rules, Rules):
            return rules
        if not isinstance(rules, str):
            raise RulesError(f"rules are a preset's name or a Rules object, not {quoted(rules)}")
        return PRESETS.get(rules) or _parse(rules)

    @property
    def places(self) -> int:
        """How many cards are dealt to the pyramid."""
        return self.rows * (self.rows + 1) // 2

    @property
    def stock_size(self) -> int:
        """How many cards are dealt to the stock."""
        return 52 * self.packs - self.places

    @property
    def preset(self) -> str:
        """The name of the preset that needs the fewest house rules to become these rules."""

        def distance(name: str) -> tuple[int, int]:
            changes = self._changes_from(PRESETS[name])
            # What no house rule can alter tells most about which game this is.
            return len(changes.keys() & {"packs", "face_up_stock", "for_score"}), len(changes)

        return min(PRESETS, key=distance)

    def describe(self) -> str:
        """The rules in a player's words."""
        passes = {1: "one pass", None: "unlimited passes"}.get(self.passes, f"{self.passes} passes")
        clauses = {
            f"two packs in {self.rows} rows": self.packs == 2,
            f"{self.rows} rows": self.packs == 1 and self.rows != 7,
            f"{passes} through the stock": True,
            "clear every card" if self.goal == "all" else "clear the pyramid": True,
            "played for the score": self.for_score,
            "the stock's top card is face up and in play": self.face_up_stock,
            "the top two waste cards may always pair": self.waste_pairing,
            "no drawing while a pyramid card can go": self.must_play,
            "a card may pair with the last card lying on it": self.cover_pair,
        }
        return "; ".join(clause for clause, applies in clauses.items() if applies).capitalize() + "."

    def _changes_from(self, other: "Rules") -> dict[str, Any]:
        mine = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in mine.items() if value != getattr(other, name)}

    def __str__(self) -> str:
        words = [self.preset]
        for name, value in self._changes_from(PRESETS[words[0]]).items():
            if name in SWITCHES:
                words.append(name if value else f"no_{name}")
            else:
                words.append(f"{name}={value or 'unlimited'}")
        return ",".join(words)

    def __repr__(self) -> str:
        return f"Rules.parse({str(self)!r})"


RulesLike: TypeAlias = Rules | str

PRESETS = {
    "standard": Rules(),
    "relaxed": Rules(passes=3),
    "relaxed-pairing": Rules(waste_pairing=True),
    "double": Rules(packs=2, rows=9),
    "tuts-tomb": Rules(goal="pyramid", for_score=True),
    "microsoft": Rules(passes=3, goal="pyramid", face_up_stock=True),
}


@lru_cache(maxsize=64)
def _parse(text: str) -> Rules:
    text = re.sub("tut['’]?s tomb", "tuts-tomb", text.lower()).replace("double pyramid", "double")
    text = text.replace("relaxed pairing", "relaxed-pairing")
    words = re.findall(r"[^\s,+]+", "=".join(map(str.strip, text.split("="))))
    preset = PRESETS.get(words[0].replace("_", "-")) if words else None
    changes: dict[str, Any] = {}
    for word in words[1:] if preset else words:
        name, _, value = word.replace("-", "_").partition("=")
        if name in ("rows", "packs", "passes", "goal"):
            is_number = re.fullmatch("[0-9]{1,9}", value)
            changes[name] = int(value) if is_number else None if value == "unlimited" else value
        elif name.removeprefix("no_") in SWITCHES and not value:
            changes[name.removeprefix("no_")] = name in SWITCHES
        else:
            raise RulesError(
                f"{quoted(word)} is not a rule. Start with one of {', '.join(PRESETS)}; then add any of "
                "passes=N, passes=unlimited, goal=all, goal=pyramid, waste_pairing, must_play, cover_pair"
            )
    return replace(preset or PRESETS["standard"], **changes)
