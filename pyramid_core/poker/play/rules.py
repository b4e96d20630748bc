"""What a table agrees on before the first hand."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from pyramid_core.errors import InputError
from pyramid_core.poker.money import Money, whole_chips
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, check_players

ROUNDS = 6  # K3
MAX_BETS = 4  # one bet and three raises (K4)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The stakes in chips, the variant, and what players may do between hands (K11)."""

    ante: int = 1
    bet: int = 1
    deal: int = 6
    money: Money = field(default_factory=Money)
    rebuys: bool = False
    joining: bool = False
    leaving: bool = False  # sitting out too

    def __post_init__(self) -> None:
        object.__setattr__(self, "ante", whole_chips(self.ante, "the ante", least=1))
        object.__setattr__(self, "bet", whole_chips(self.bet, "the bet", least=1))
        check_players(2, self.deal)

    @property
    def max_players(self) -> int:
        return MAX_PLAYERS[self.deal]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Rules":
        try:
            return cls(**{**fields, "money": Money(**fields["money"])})
        except (KeyError, TypeError) as error:
            raise InputError("these are not the rules of a poker table") from error
