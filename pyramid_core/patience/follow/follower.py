"""Follows one table through view after view, and deal after deal."""

from dataclasses import replace

from pyramid_core.cards import KING, Card
from pyramid_core.errors import InputError
from pyramid_core.patience.follow import events
from pyramid_core.patience.follow.accounts import Account, best_account
from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.evidence import Evidence
from pyramid_core.patience.follow.opening import is_another_pyramid, is_half_dealt, opening
from pyramid_core.patience.follow.record import STOCK_EMPTY, Origin, Record, Step, fitting, is_placed
from pyramid_core.patience.follow.search import only_kings_left, thrown_king
from pyramid_core.patience.follow.view import Glimpse, View
from pyramid_core.patience.game import Game
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


class Follower:
    def __init__(self, rules: Rules, resume: Game | None = None) -> None:
        self.rules = rules
        self.record = Record.of(resume) if resume else None
        self.question: Event | None = None
        """What the player has to settle, by mending the table or by carrying on."""
        self.is_waiting = False
        """The last view needs the hands to be done before it can be believed."""
        self.is_dealing = False
        self.deals = 0
        """Goes up whenever the record stops being of the same cards."""
        self._evidence = Evidence()
        self._view: View | None = None
        self._foul: Account | None = None
        self._lost_at: View | None = None
        self._waste_in_step = resume is None

    @property
    def position(self) -> Position | None:
        return self.record.position if self.record else None

    def game(self) -> Game | None:
        """The game so far, or since the rules were last broken; None while the table is no legal position."""
        return self.record.game() if self.record else None

    def see(self, view: View) -> list[Event]:
        """Takes in a view, and returns whatever is new."""
        if view.waste and not self._waste_in_step:
            # It was compared with a look that the record has not taken in.
            view = replace(view, waste=replace(view.waste, changed=None))
        self._view, self.is_waiting = view, False
        if not (view.waste and (view.waste.hidden or view.waste.changed is False)):
            self._waste_in_step = False
        record = self.record
        if record is None or is_another_pyramid(view, record.positions[0]) or self._is_growing(record, view):
            return self._see_other_cards(view) if view.steady else self._wait()
        record = self.record = self._with_found_cards(record, view)
        account = best_account(record, self._evidence, view)
        if not view.steady and not (account and account.is_plain):
            return self._wait()
        if account and not account.foul:
            return self._accept(account, view)
        if record.position.is_over:
            return []  # the cards are being gathered up
        if account is None:
            return self._ask_for_help(events.lost(record.position, view), view)
        if self._has_played_on(account):
            return self._accept(account, view)
        return self._ask(events.fouled(account.foul), account) if account.foul else []

    # The player's answers

    def carry_on(self) -> list[Event]:
        """Takes the table as it lies, foul and all."""
        if self._view is None or not (self.question or self.is_dealing):
            return []
        if self._foul:
            return self._accept(self._foul, self._view)
        return self._take_as_it_lies(self._view)

    def innocent_account(self) -> Account | None:
        """How the foul in question could have been fair play, with cards paired from the hand."""
        if not (self._foul and self.record and self._view):
            return None
        return best_account(self.record, self._evidence, self._view, fouls=False)

    def excuse(self) -> list[Event]:
        account = self.innocent_account()
        return self._accept(account, self._view) if account and self._view else []

    def correct(self, place: Place, card: Card) -> list[Event]:
        """The player says what a card is."""
        if self.record and place == self.record.position.asks:
            self.record = self.record.extended(
                [Step(self.record.position.resolve(Move("show", (card,), (place,))))]
            )
        origin = self.record.origins().get(place) if self.record else None
        if self.record is None or origin is None or not self.record.position.card_at(place):
            raise InputError("There is no face-up card there to correct.")
        was = self.record.card_of(origin)
        if not (was and was.rank == card.rank) and not fitting(self.record.position, [card]):
            raise InputError(f"Every {Card(card.rank).pretty} is somewhere else. Correct one of those first.")
        if card != was and is_placed(self.record.position, card):
            card = Card(card.rank)
        self._evidence.insist(origin, card)
        self.record = self.record.renamed(origin, card)
        told = [Event("correction", f"That card is {card.pretty}.", places=(place,))]
        return told + (self.see(self._view) if self._view and self.question else [])

    def stock_is_empty(self) -> list[Event]:
        """The player says so: the cards that we expected were thrown away, or drawn out of sight."""
        if self.record is None or (not self.record.position.stock and self.record.position.stock_counted):
            return []
        position = self.record.position
        steps = thrown_king() * len(position.stock) if only_kings_left(position) else (Step(STOCK_EMPTY),)
        return self._accept(Account(self.record, steps), None)

    # What is uncertain

    def doubts(self) -> list[Place]:
        """The face-up cards whose rank is not certain."""
        if self.record is None:
            return []
        position = self.record.position
        doubtful: list[Place] = [
            place
            for place, origin in self.record.origins().items()
            if place != "under"
            and (card := position.card_at(place))
            and self._evidence.is_doubtful(origin, card)
        ]
        return [*doubtful, position.asks] if position.asks else doubtful

    def readings(self, place: Place) -> list[Card]:
        """What the card there has been read as, likeliest first."""
        origin = self.record.origins().get(place) if self.record else None
        return [] if origin is None else self._evidence.candidates(origin)

    def unread(self) -> list[Place]:
        """The face-up cards of which nothing at all is known."""
        return [
            place
            for place in self.doubts()
            if (self._evidence.is_unread(place) if isinstance(place, int) else self._is_asked(place))
        ]

    def stock_range(self) -> tuple[int, int] | None:
        """The fewest and the most cards that the stock can hold; None if it was never counted."""
        position = self.position
        if position is None or not position.stock_counted:
            return None
        kings = sum(card.rank == KING for card in position.unseen()) if None in position.stock else 0
        kings += sum(card.rank == KING for card in position.stock if card)
        return max(len(position.stock) - (0 if self.rules.face_up_stock else kings), 0), len(position.stock)

    def _is_asked(self, place: Place) -> bool:
        return self.position is not None and self.position.asks == place

    # Deals

    def _is_growing(self, record: Record, view: View) -> bool:
        """Before the first move, cards that arrive are still being dealt."""
        places = zip(view.pyramid, record.position.pyramid, strict=True)
        return not record.has_moves and any(
            glimpse and glimpse.cards and not card for glimpse, card in places
        )

    def _see_other_cards(self, view: View) -> list[Event]:
        is_dealt = view.pyramid.count(None) <= 1  # one card may be hard to see
        if self.record is None or not self.record.has_moves or is_dealt:
            return self._open(view)
        if self.record.position.is_over:
            return []
        return self._ask_for_help(events.OTHER_CARDS, view)

    def _take_as_it_lies(self, view: View) -> list[Event]:
        is_same_game = (
            self.record and not self.is_dealing and not is_another_pyramid(view, self.record.positions[0])
        )
        return self._open(view, self.position if is_same_game else None, is_asked_to=True)

    def _open(self, view: View, earlier: Position | None = None, *, is_asked_to: bool = False) -> list[Event]:
        record = opening(view, self.rules, earlier)
        if record is None:
            return []
        self._settle(record)
        self.is_dealing = is_half_dealt(view) and not is_asked_to
        self._evidence = Evidence()
        for place, origin in record.origins().items():
            self._evidence.add(origin, view.at(place) or Glimpse())
        if earlier:
            return [Event("resume", "Carrying on from the cards as they lie.")]
        self.deals += 1
        if not record.position.score and not view.waste:
            return [events.DEALT]
        return [] if self.is_dealing else [events.joined(record.position)]

    def _with_found_cards(self, record: Record, view: View) -> Record:
        """A place that we took for empty from the first may hold a card that was only hard to see."""
        for place, glimpse in enumerate(view.pyramid):
            if glimpse and glimpse.sure and not record.positions[0].pyramid[place]:
                card = fitting(record.position, glimpse.cards[:1])
                if card == glimpse.cards[0] and record.renamed(place, card).game():
                    record = record.renamed(place, card)
        return record

    # Play

    def _wait(self) -> list[Event]:
        self.is_waiting = True
        return []

    def _settle(self, record: Record) -> None:
        self.record, self._waste_in_step = record, True
        self.question = self._foul = self._lost_at = None

    def _ask(self, question: Event, foul: Account | None = None) -> list[Event]:
        """Tells of each foul, but only once of being lost."""
        asked, self.question, self._foul = self.question, question, foul
        return [] if asked and (asked == question or asked.kind == question.kind == "lost") else [question]

    def _ask_for_help(self, question: Event, view: View) -> list[Event]:
        """Lost. A fair removal from the table as it lay is the player's answer: they are carrying on."""
        before, self._lost_at = self._lost_at, view
        if before and (record := opening(before, self.rules)):
            account = best_account(record, Evidence(), view, fouls=False)
            if (
                account
                and account.is_plain
                and record.extended(account.steps).position.score > record.position.score
            ):
                return self._take_as_it_lies(before) + self.see(view)
        return self._ask(question)

    def _has_played_on(self, account: Account) -> bool:
        """Another move on top of the foul is the player's answer."""
        earlier = self._foul
        return bool(earlier and account.foul == earlier.foul and len(account.steps) > len(earlier.steps))

    def _accept(self, account: Account, view: View | None) -> list[Event]:
        was_over = self.position is not None and self.position.is_over
        told = [events.undone(step) for step in reversed(account.taken_back) if step.move.kind != "show"]
        self._evidence.forget_from(self.rules.places + len(account.base.steps))
        if account.reread:
            self._evidence.insist(*account.reread)
        record = account.base.extended(account.steps)
        afterwards = record.positions[len(account.base.positions) :]
        for step, after in zip(account.steps, afterwards, strict=True):
            if step.move.kind != "show":
                told.append(events.moved(step, after))
        if self.is_dealing and told:
            self.is_dealing, told = False, [events.joined(account.base.position), *told]
        if self.question and not told:
            told.append(Event("resume", "The table makes sense again."))
        self._settle(record)
        if view:
            told += self._weigh(record, view, known_before=self.rules.places + len(account.base.steps))
        if view and record.plays_from_hand and _is_bare_but_for_kings(record.position):
            return told + self.stock_is_empty()
        if record.position.is_over and not was_over:
            told.append(events.ended(record.position))
        return told

    def _weigh(self, record: Record, view: View, known_before: Origin) -> list[Event]:
        """Adds the view to the evidence, and renames each card that the evidence has turned against."""
        told = []
        for place, origin in record.origins().items():
            card = record.position.card_at(place)
            if place == "under" or card is None or (glimpse := view.at(place)) is None:
                continue
            self._evidence.add(origin, glimpse, trusted=card if origin < known_before else None)
            readings = self._evidence.readings(origin)
            if not readings or readings[0] == card:
                continue
            if readings[0].rank != card.rank:
                if better := fitting(record.position, readings):
                    record = record.renamed(origin, better)
                    told.append(
                        Event("correction", f"On a closer look, that is {better.pretty}.", places=(place,))
                    )
            elif readings[0].suit and not is_placed(record.position, readings[0]):
                record = record.renamed(origin, readings[0])
        self.record = record
        return told


def _is_bare_but_for_kings(position: Position) -> bool:
    """Whether the game is as good as won, and its end may never show on the table."""
    return not (any(position.pyramid) or position.waste or position.is_won) and only_kings_left(position)
