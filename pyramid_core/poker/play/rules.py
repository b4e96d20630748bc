"""What a table agrees on before the first hand."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from pyramid_core.errors import InputError, require
from pyramid_core.poker.money import Money, whole_chips
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, check_players

ROUNDS = 6  # K3
FIRST_DOUBLE_ROUND = 4  # K4
MAX_RAISES = 20  # far more than a limit game uses


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The stakes in chips, the variant, and what players may do between hands (K11)."""

    ante: int = 1  # 0 for none
    bet: int = 1
    raises: int = 3  # the cap on them in one round (K4)
    double_bet: bool = False  # from the fourth round (K4)
    deal: int = 6
    money: Money = field(default_factory=Money)
    rebuys: bool = False
    joining: bool = False
    leaving: bool = False  # sitting out too

    def __post_init__(self) -> None:
        object.__setattr__(self, "ante", whole_chips(self.ante, "the ante"))
        object.__setattr__(self, "bet", whole_chips(self.bet, "the bet", least=1))
        check_players(2, self.deal)
        if type(self.raises) is not int or not 0 <= self.raises <= MAX_RAISES:
            raise InputError(f"the cap on raises is a whole number from 0 to {MAX_RAISES} (K4)")
        require(self.double_bet, bool, "double_bet")

    @property
    def max_players(self) -> int:
        return MAX_PLAYERS[self.deal]

    def bet_in(self, round: int) -> int:
        """The size of a bet or a raise in round 1 to 5 (K4)."""
        return 2 * self.bet if self.double_bet and round >= FIRST_DOUBLE_ROUND else self.bet

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Rules":
        try:
            return cls(**{**fields, "money": Money(**fields["money"])})
        except (KeyError, TypeError) as error:
            raise InputError("these are not the rules of a poker table") from error
