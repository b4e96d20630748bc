"""Who is at the table with how many chips, and how that changes between hands (K11)."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pyramid_core.poker.actions import Count, IllegalAction, Join, Leave, Rebuy, Rename, SitIn, SitOut
from pyramid_core.poker.money import MAX_CHIPS, whole_chips
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.showdown.names import check_names
from pyramid_core.poker.showdown.payments import MAX_PEOPLE


@dataclass(frozen=True, slots=True)
class Player:
    """`bought` is every buy-in together, and `cashed` what was taken off the table on leaving.

    `adjustment` counts in the net but is not in the stack: what a correction left them owed, or owing.
    """

    name: str
    stack: int
    bought: int
    cashed: int = 0
    status: Literal["in", "away", "left"] = "in"
    adjustment: int = 0

    @property
    def net(self) -> int:
        return self.stack + self.cashed + self.adjustment - self.bought

    @property
    def holding(self) -> int:
        """The stack or, for one who has left, what they left with."""
        return self.cashed if self.status == "left" else self.stack

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


Players = tuple[Player, ...]


def find(players: Players, name: str) -> Player:
    for player in players:
        if player.name == name:
            return player
    raise IllegalAction(f"nobody here is called {name}")


def restacked(players: Players, stacks: Mapping[str, int]) -> Players:
    return tuple(
        Player(
            each.name,
            stacks.get(each.name, each.stack),
            each.bought,
            each.cashed,
            each.status,
            each.adjustment,
        )
        for each in players
    )


def adjusted(players: Players, changes: Mapping[str, int], rules: Rules) -> Players:
    for name, chips in changes.items():
        player = find(players, name)
        changed = replace(player, adjustment=player.adjustment - chips)
        if player.status == "left":
            changed = replace(changed, cashed=player.cashed + chips)
        else:
            changed = replace(changed, stack=player.stack + chips)
        players = tuple(changed if each is player else each for each in players)
    return checked(players, rules)


def checked(players: Players, rules: Rules) -> Players:
    """The players, if they can all be at one table and their chips add up."""
    check_names(player.name for player in players)
    for player in players:
        for chips in (player.stack, player.bought, player.cashed):
            whole_chips(chips, f"{player.name}'s money")
        whole_chips(player.adjustment, f"{player.name}'s adjustment", least=-MAX_CHIPS)
        if player.status not in ("in", "away", "left"):
            raise IllegalAction(f"{player.name} must be in, away or left")
    if len(players) > MAX_PEOPLE:
        raise IllegalAction(f"a game has at most {MAX_PEOPLE} people, counting those who left")
    if sum(player.stack > 0 for player in players) > rules.max_players:
        raise IllegalAction(
            f"the table is full: a deal of {rules.deal} takes {rules.max_players} players (K1)"
        )
    bought = whole_chips(sum(player.bought for player in players), "all the buy-ins together")
    if gap := sum(player.net for player in players):
        amount = rules.money.format
        raise IllegalAction(
            f"the chips add up to {amount(bought + gap)}, but {amount(bought)} was bought: "
            f"{amount(abs(gap))} {'too much' if gap > 0 else 'is missing'}"
        )
    return players


def after(
    players: Players, action: Rebuy | Join | SitOut | SitIn | Leave | Rename | Count, rules: Rules
) -> Players:
    if isinstance(action, Join):
        return checked(_joined(players, action, rules), rules)
    if isinstance(action, Count):
        return checked(
            restacked(players, {_seated(players, n).name: c for n, c in action.stacks.items()}), rules
        )
    if isinstance(action, Rename):
        changed = replace(find(players, action.player), name=action.name)
    else:
        changed = _changed(_seated(players, action.player), action, rules)
    return checked(tuple(changed if player.name == action.player else player for player in players), rules)


def _seated(players: Players, name: str) -> Player:
    player = find(players, name)
    if player.status == "left":
        raise IllegalAction(f"{name} has left the game")
    return player


def _changed(player: Player, action: Rebuy | SitOut | SitIn | Leave, rules: Rules) -> Player:
    if isinstance(action, Rebuy):
        if not rules.rebuys:
            raise IllegalAction("this game is a freezeout: there are no rebuys (K11)")
        return replace(player, stack=player.stack + action.chips, bought=player.bought + action.chips)
    if not rules.leaving:
        raise IllegalAction("in this game nobody sits out or leaves, though it can be ended early (K11)")
    if isinstance(action, Leave):
        return replace(player, stack=0, cashed=player.cashed + player.stack, status="left")
    away = isinstance(action, SitOut)
    if away == (player.status == "away"):
        raise IllegalAction(f"{player.name} is {'already' if away else 'not'} sitting out")
    return replace(player, status="away" if away else "in")


def _joined(players: Players, action: Join, rules: Rules) -> Players:
    if not rules.joining:
        raise IllegalAction("nobody can join this game once it has begun (K11)")
    before = next((p for p in players if p.name == action.player and p.status == "left"), None)
    if before and not rules.rebuys and (before.cashed == 0 or action.chips > before.cashed):
        raise IllegalAction(f"with no rebuys, {before.name} can bring back only what they left with (K11)")
    others = tuple(player for player in players if player is not before)
    before = before or Player(action.player, 0, 0)
    seat = len(others) if action.after is None else others.index(find(others, action.after)) + 1
    brought_back = min(action.chips, before.cashed)
    bought = before.bought + action.chips - brought_back
    joiner = Player(
        action.player, action.chips, bought, before.cashed - brought_back, "in", before.adjustment
    )
    return (*others[:seat], joiner, *others[seat:])
