"""The rule sets: presets, house rules, and their short text form."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import starmap
from typing import Any, Literal, TypeAlias

from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.piles import PileRule
from pyramid_core.phrases import counted

MAX_ROWS = 9
MAX_PACKS = 2
MAX_PASSES = 99
MAX_RESERVE = 24
MAX_COLUMNS = 8
MAX_DRAW = 24
MAX_WASTES = 3
COLUMN_DEPTH = 3
COUNTS = {
    "rows": range(1, MAX_ROWS + 1),
    "packs": range(1, MAX_PACKS + 1),
    "passes": range(1, MAX_PASSES + 1),
    "reserve": range(MAX_RESERVE + 1),
    "columns": range(MAX_COLUMNS + 1),
    "draw": range(1, MAX_DRAW + 1),
    "wastes": range(1, MAX_WASTES + 1),
}
SWITCHES = (
    "waste_pairing",
    "face_up_stock",
    "must_play",
    "cover_pair",
    "for_score",
    "face_down",
    "fresh_pair",
)
_ABOUT_THE_STOCK = {
    "passes": "passes",
    "draw": "draws",
    "wastes": "wastes",
    "waste_pairing": "pairs in the waste",
    "face_up_stock": "the stock's top card",
    "must_play": "when to draw",
    "fresh_pair": "drawn cards",
}
# These tell most about which game is being played, so they choose the preset that names some rules.
_TELLING = {"packs", "face_up_stock", "for_score", "columns", "wastes", "draw", "face_down", "reserve"}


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
    reserve: int = 0
    """Single cards that lie face up beside the pyramid (P10)."""
    columns: int = 0
    """Columns of three face-up cards beside the pyramid (P11)."""
    draw: int = 1
    """How many cards a draw turns (P12)."""
    wastes: int = 1
    """A draw deals one card to each (P13)."""
    face_down: bool = False
    """A pyramid card is turned up only when it is exposed (P14)."""
    fresh_pair: bool = True
    """False takes P6 away. Other rules do too: see `allows_fresh_pair`."""

    def __post_init__(self) -> None:
        for name, allowed in COUNTS.items():
            count = getattr(self, name)
            if not (type(count) is int and count in allowed) and (name, count) != ("passes", None):
                bounds = f"{allowed[0]} to {allowed[-1]}{', or unlimited' * (name == 'passes')}"
                raise RulesError(f"{name} must be from {bounds}, not {quoted(count)}")
        if self.goal not in ("all", "pyramid"):
            raise RulesError(f"the goal is 'all' or 'pyramid', not {quoted(self.goal)}")
        for name in SWITCHES:
            if not isinstance(getattr(self, name), bool):
                raise RulesError(f"{name} is on or off, not {quoted(getattr(self, name))}")
        if reason := self._contradiction():
            raise RulesError(reason)

    def _contradiction(self) -> str | None:
        if self.face_down and self.cover_pair:
            return "a card cannot pair with one lying on it while covered cards lie face down (P14)"
        if self.reserve and self.columns:
            return (
                "a reserve cannot go with columns: both are dealt from the cards after the pyramid (P10, P11)"
            )
        if self.stock_size < 0:
            spare = 52 * self.packs - self.places
            return f"{self.rows} rows leave {spare} cards, too few to deal {spare - self.stock_size} more"
        if not self.stock_size:
            for field in fields(self):
                if field.name in _ABOUT_THE_STOCK and getattr(self, field.name) != field.default:
                    return f"there is no stock here, so there is no rule about {_ABOUT_THE_STOCK[field.name]}"
        if self.wastes > 1 and self.draw != self.wastes:
            return f"a draw deals a card to each waste, so it turns {self.wastes} cards (P13)"
        if self.wastes > 1 and self.face_up_stock:
            return "a face-up stock needs a single waste for its card to be drawn to (P13)"
        if self.wastes > 1 and self.waste_pairing:
            return "cards pair within a single waste only: the top cards of several pair already (P13)"
        return None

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
        return 52 * self.packs - self.places - self.reserve - COLUMN_DEPTH * self.columns

    @property
    def piles(self) -> tuple[PileRule, ...]:
        """Every pile beside the pyramid: the stock and the wastes if there are any, then the others."""
        return _piles(self)

    @property
    def side_piles(self) -> tuple[PileRule, ...]:
        """The piles other than "stock" and "waste", as `Position.side_piles` lists them."""
        if not (self.reserve or self.columns or self.wastes > 1):
            return ()
        return _piles(self)[2 if self.stock_size else 0 :]

    @property
    def allows_fresh_pair(self) -> bool:
        """Whether P6 applies: neither a face-up stock nor a draw of several cards has taken its place."""
        return self.fresh_pair and not self.face_up_stock and self.draw == 1 and self.stock_size > 0

    @property
    def preset(self) -> str:
        """The name of the preset that needs the fewest house rules to become these rules."""

        def distance(name: str) -> tuple[int, int]:
            changes = self._changes_from(PRESETS[name])
            return len(changes.keys() & _TELLING), len(changes)

        return min(PRESETS, key=distance)

    def describe(self) -> str:
        """The rules in a player's words."""
        passes = {1: "one pass", None: "unlimited passes"}.get(self.passes, f"{self.passes} passes")
        clauses = {
            f"two packs in {self.rows} rows": self.packs == 2,
            f"{self.rows} rows": self.packs == 1 and self.rows != 7,
            f"{passes} through the stock": self.stock_size > 0,
            "no stock": not self.stock_size,
            f"a reserve of {counted(self.reserve, 'face-up card')}": self.reserve,
            f"{counted(self.columns, 'face-up column')} of three": self.columns,
            f"draw {self.draw} at a time": self.draw > self.wastes,
            f"a draw deals a card to each of {self.wastes} wastes": self.wastes > 1,
            "covered cards lie face down": self.face_down,
            "clear every card" if self.goal == "all" else "clear the pyramid": True,
            "played for the score": self.for_score,
            "the stock's top card is face up and in play": self.face_up_stock,
            "the top two waste cards may always pair": self.waste_pairing,
            "no drawing while a pyramid card can go": self.must_play,
            "a card may pair with the last card lying on it": self.cover_pair,
            "a drawn card does not pair with the one that it lands on": not self.fresh_pair,
        }
        return "; ".join(clause for clause, applies in clauses.items() if applies).capitalize() + "."

    def _changes_from(self, other: "Rules") -> dict[str, Any]:
        mine = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in mine.items() if value != getattr(other, name)}

    def spelled(self, preset: str) -> str:
        """These rules as text that starts from a given preset, such as "relaxed,passes=1"."""
        return ",".join([preset, *starmap(_written, self._changes_from(PRESETS[preset]).items())])

    def __str__(self) -> str:
        return self.spelled(self.preset)

    def __repr__(self) -> str:
        return f"Rules.parse({str(self)!r})"


def _written(name: str, value: object) -> str:
    if name in SWITCHES:
        return name if value else f"no_{name}"
    return f"{name}={'unlimited' if value is None else value}"


RulesLike: TypeAlias = Rules | str

PRESETS = {
    "standard": Rules(),
    "relaxed": Rules(passes=3),
    "relaxed-pairing": Rules(waste_pairing=True),
    "double": Rules(packs=2, rows=9),
    "tuts-tomb": Rules(goal="pyramid", for_score=True),
    "microsoft": Rules(passes=3, goal="pyramid", face_up_stock=True),
    "reserve": Rules(reserve=7),
    "giza": Rules(columns=8),
    "king-tut": Rules(passes=None, goal="pyramid", draw=3),
    "apophis": Rules(passes=3, draw=3, wastes=3),
    "thirteen": Rules(face_down=True, face_up_stock=True),
}


@lru_cache(maxsize=256)
def _piles(rules: Rules) -> tuple[PileRule, ...]:
    pack = 52 * rules.packs
    stock = range(pack - rules.stock_size, pack)
    piles = []
    if stock:
        shows: Literal["top", "none"] = "top" if rules.face_up_stock else "none"
        piles.append(PileRule("stock", "stock", "Stock", tuple(reversed(stock)), shows))
        piles.append(PileRule("waste", "waste", "Waste" if rules.wastes == 1 else "Waste 1", (), "top"))
        piles += [PileRule(f"waste{n}", "waste", f"Waste {n}", (), "top") for n in range(2, rules.wastes + 1)]
    # The cards between the pyramid and the stock are dealt in rows, each from left to right.
    kind, across = ("column", rules.columns) if rules.columns else ("reserve", rules.reserve)
    for n in range(1, across + 1):
        dealt = tuple(range(rules.places + n - 1, stock.start, across))
        piles.append(PileRule(f"{kind}{n}", "reserve", f"{kind.title()} {n}", dealt, "all"))
    return tuple(piles)


@lru_cache(maxsize=64)
def _parse(text: str) -> Rules:
    text = re.sub("tut['’]?s tomb", "tuts-tomb", text.lower()).replace("double pyramid", "double")
    text = text.replace("relaxed pairing", "relaxed-pairing").replace("king tut", "king-tut")
    words = re.findall(r"[^\s,+]+", "=".join(map(str.strip, text.split("="))))
    preset = PRESETS.get(words[0].replace("_", "-")) if words else None
    changes: dict[str, Any] = {}
    for word in words[1:] if preset else words:
        name, _, value = word.replace("-", "_").partition("=")
        if name in (*COUNTS, "goal"):
            is_number = re.fullmatch("[0-9]{1,9}", value)
            changes[name] = int(value) if is_number else None if value == "unlimited" else value
        elif name.removeprefix("no_") in SWITCHES and not value:
            changes[name.removeprefix("no_")] = name in SWITCHES
        else:
            raise RulesError(
                f"{quoted(word)} is not a rule. Start with one of {', '.join(PRESETS)}; then add any of "
                "passes=N, passes=unlimited, goal=all, goal=pyramid, reserve=N, draw=N, waste_pairing, "
                "must_play, cover_pair, face_down, no_fresh_pair"
            )
    return replace(preset or PRESETS["standard"], **changes)
