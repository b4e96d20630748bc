"""The players, their stacks and the button (K11). A table is immutable: each action gives a new one."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pyramid_core.cards import DECK
from pyramid_core.errors import InputError, require
from pyramid_core.poker.actions import (
    Action,
    Adjust,
    AllowRebuys,
    Count,
    Deal,
    End,
    IllegalAction,
    Join,
    Leave,
    Paid,
    PlayerAction,
    Rebuy,
    Rename,
    Settled,
    SitIn,
    SitOut,
    Void,
)
from pyramid_core.poker.money import whole_chips
from pyramid_core.poker.play import narration, roster
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.roster import Player, Players
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.ranking.pack import check_players
from pyramid_core.poker.showdown.names import check_new_names


@dataclass(frozen=True, slots=True)
class Table:
    """Everything about a game at one moment. Players are listed clockwise."""

    rules: Rules
    players: Players
    button: str  # the seat that it lies at; see `dealer`
    hands_played: int = 0
    ended: bool = False
    hand: Hand | None = None
    last_hand: Hand | None = field(default=None, compare=False, repr=False)

    @classmethod
    def start(
        cls, stacks: Mapping[str, int], rules: Rules | None = None, *, dealer: str | None = None
    ) -> "Table":
        """A table before its first hand. Unless told otherwise, the last player named deals."""
        rules = rules or Rules()
        require(stacks, Mapping, "the players' stacks")
        require(rules, Rules, "rules")
        check_players(len(stacks), rules.deal)
        check_new_names(stacks)
        bought = {name: whole_chips(chips, f"{name}'s stack", least=1) for name, chips in stacks.items()}
        players = roster.checked(tuple(Player(name, chips, chips) for name, chips in bought.items()), rules)
        return cls(rules, players, players[-1].name if dealer is None else roster.find(players, dealer).name)

    @property
    def stacks(self) -> dict[str, int]:
        return {player.name: player.stack for player in self.players}

    @property
    def nets(self) -> dict[str, int]:
        """What each player is up or down. Chips in the pot count as their payer's, so the nets cancel."""
        in_pot = {seat.name: seat.paid for seat in self.hand.seats} if self.hand else {}
        return {player.name: player.net + in_pot.get(player.name, 0) for player in self.players}

    @property
    def dealt_in(self) -> tuple[str, ...]:
        """Who is in this hand, or will be in the next, from the dealer's left."""
        if self.hand:
            return tuple(seat.name for seat in self.hand.seats)
        return self._from_dealers_left()

    @property
    def dealer(self) -> str:
        """Who deals this hand, or the next: the button passes over a seat that is not in the game."""
        return (self.button, *self._from_dealers_left())[-1]

    @property
    def winner(self) -> str | None:
        """The last player with chips, once there is only one."""
        with_chips = [player.name for player in self.players if player.stack]
        return with_chips[0] if len(with_chips) == 1 and not self.hand else None

    @property
    def is_over(self) -> bool:
        """With rebuys, a game goes on until it is ended."""
        return self.ended or (self.winner is not None and not self.rules.rebuys)

    def legal_actions(self) -> list[Action]:
        """What moves the game on: the choices of the player on turn, or else the next deal."""
        if self.hand:
            return self.hand.legal_actions()
        return [Deal()] if len(self.dealt_in) > 1 and not self.is_over else []

    def shuffled_deal(self, seed: int | None = None) -> Deal:
        """The action that deals the next hand from a shuffled pack."""
        pack, each = random.Random(seed).sample(DECK, len(DECK)), self.rules.deal
        return Deal({name: pack[seat * each : (seat + 1) * each] for seat, name in enumerate(self.dealt_in)})

    def apply(self, action: Action) -> "Table":
        """The table after an action. An illegal one is refused, with the reason."""
        if not isinstance(action, Action):
            raise IllegalAction(f"{action!r} is not an action")
        if self.hand is None:
            return self._between_hands(action)
        if isinstance(action, Void):
            stacks = {seat.name: seat.stack + seat.paid for seat in self.hand.seats}
            return replace(self, players=roster.restacked(self.players, stacks), hand=None)
        return self._with_hand(self.hand.apply(action))

    def narrate(self, action: Action) -> str:
        """What an action would do here, in words that give away no hidden card."""
        after = self.apply(action)
        hand = after.hand or after.last_hand
        if self.hand and hand and isinstance(action, PlayerAction):
            sentences = [narration.turn(self.hand, action, hand)]
        else:
            number = self.hands_played + 1
            sentences = [
                narration.table_action(
                    action, self.rules, self.stacks, dealer=self.dealer, hand_number=number
                )
            ]
        if after.hands_played > self.hands_played and hand and hand.ruling:
            sentences.append(narration.takings(hand.ruling))
        if after.winner and after.is_over and not self.is_over:
            sentences.append(f"{after.winner} wins the game.")
        return " ".join(sentences)

    def to_json(self) -> dict[str, Any]:
        """A snapshot between hands. A hand in progress is its opening snapshot and its actions."""
        if self.hand:
            raise InputError("a table can be written down only between hands")
        return {
            "rules": self.rules.to_json(),
            "players": [player.to_json() for player in self.players],
            "button": self.button,
            "hands_played": self.hands_played,
            "ended": self.ended,
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Table":
        try:
            rules = Rules.from_json(fields["rules"])
            players = roster.checked(tuple(Player(**player) for player in fields["players"]), rules)
            button = roster.find(players, fields["button"]).name
            played = whole_chips(fields["hands_played"], "the number of hands")
            return cls(rules, players, button, played, bool(fields["ended"]))
        except (KeyError, TypeError) as error:
            raise InputError("this is not a snapshot of a poker table") from error

    def _between_hands(self, action: Action) -> "Table":
        if isinstance(action, Adjust) and not self.ended:  # it may give chips to one who had none
            return replace(self, players=roster.adjusted(self.players, action.changes, self.rules))
        if isinstance(action, AllowRebuys) and not self.ended:
            return replace(self, rules=replace(self.rules, rebuys=True))
        if self.is_over and not isinstance(action, Rename):
            raise IllegalAction("the game is over (K11)")
        match action:
            case Deal():
                return self._with_hand(Hand.start(self._stacks_dealt_in(), self.rules, action))
            case Paid():
                return self.apply(Deal()).apply(action)
            case Settled():
                return self._after_hand(self._settled_stacks(action), None)
            case End():
                return replace(self, ended=True)
            case Rename():
                button = action.name if action.player == self.button else self.button
                return replace(self, players=roster.after(self.players, action, self.rules), button=button)
            case Rebuy() | Join() | SitOut() | SitIn() | Leave() | Count():
                # One who comes back may take another seat, and must not carry the button to it.
                returning = isinstance(action, Join) and action.player == self.button
                players = roster.after(self.players, action, self.rules)
                return replace(self, players=players, button=self.dealer if returning else self.button)
        raise IllegalAction("no hand is being played: deal first")

    def _from_dealers_left(self) -> tuple[str, ...]:
        """Those who are in and have chips, be they in the pot."""
        playing = {seat.name for seat in self.hand.seats} if self.hand else set()
        first = self.players.index(roster.find(self.players, self.button))
        from_button = self.players[first:] + self.players[:first]
        names = [p.name for p in from_button if p.status == "in" and (p.stack or p.name in playing)]
        return (*names[1:], *names[:1])

    def _stacks_dealt_in(self) -> dict[str, int]:
        stacks, dealt_in = self.stacks, self.dealt_in
        if len(dealt_in) < 2:
            raise IllegalAction("a hand needs two players with chips (K1)")
        return {name: stacks[name] for name in dealt_in}

    def _settled_stacks(self, action: Settled) -> dict[str, int]:
        stacks, amount = self._stacks_dealt_in(), self.rules.money.format
        for name in (*action.paid, *action.payouts):
            if name not in stacks:
                raise IllegalAction(f"{name} was not dealt into this hand")
            if action.paid.get(name, 0) > stacks[name]:
                paid = amount(action.paid[name])
                raise IllegalAction(
                    f"{name} had only {amount(stacks[name])}, so cannot have paid {paid} (K9)"
                )
        pot, paid_out = sum(action.paid.values()), sum(action.payouts.values())
        if pot != paid_out:
            raise IllegalAction(f"{amount(pot)} went into the pot, but {amount(paid_out)} came out")
        return {
            name: stacks[name] - action.paid.get(name, 0) + action.payouts.get(name, 0) for name in stacks
        }

    def _with_hand(self, hand: Hand) -> "Table":
        behind = {seat.name: seat.stack for seat in hand.seats}
        if hand.ruling is None:
            return replace(self, players=roster.restacked(self.players, behind), hand=hand, last_hand=None)
        return self._after_hand({name: behind[name] + hand.ruling.payouts[name] for name in behind}, hand)

    def _after_hand(self, stacks: Mapping[str, int], hand: Hand | None) -> "Table":
        names = list(self.stacks)
        return replace(
            self,
            players=roster.restacked(self.players, stacks),
            button=names[(names.index(self.dealer) + 1) % len(names)],
            hands_played=self.hands_played + 1,
            hand=None,
            last_hand=hand,
        )
