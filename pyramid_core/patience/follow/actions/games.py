"""Between a followed game and a plain `Game`, which has no gaps, fouls or doubt."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from pyramid_core.cards import Card
from pyramid_core.errors import InputError
from pyramid_core.patience.follow.gaps.gap import NOT_SEEN
from pyramid_core.patience.follow.history import opening, rewriting
from pyramid_core.patience.follow.history.record import Count, Gap, Record, Step, removal_at
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.evidence import Evidence
from pyramid_core.patience.follow.seen.readings import Reading, Trust, plain
from pyramid_core.patience.follow.state import facts
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.game import Game
from pyramid_core.patience.rules import Rules


def memory_of(game: Game) -> Memory:
    serials = count()

    def numbered(card: Card) -> Reading:
        return Reading.of(card, next(serials), Trust.SURE)

    record = Record.starting_at(spots.with_each_card(game.start, numbered))
    for move in game.moves:
        cards = (
            removal_at(record.position, *move.places).cards
            if move.kind == "remove"
            else map(numbered, move.cards)
        )
        record = record.extended([Step(replace(move, cards=tuple(cards)))])
    return Memory(game.rules, record, Evidence(next_serial=next(serials)), deals=1)


def game_of(record: Record) -> Game | None:
    game = None
    for at, entry in enumerate(record.entries):
        before, after = (facts.plainly(standing.position) for standing in record.standings[at : at + 2])
        if isinstance(entry, Count) and before == after:
            continue
        try:
            if not isinstance(entry, Step) or entry.foul:
                raise InputError("not a move")
            game = game or Game(before)
            move = entry.move
            game.play(
                before.move_at(*move.places)
                if move.kind == "remove"
                else replace(move, cards=tuple(map(plain, move.cards)))
            )
        except InputError:
            game = None
    with suppress(InputError):
        return game or Game(facts.plainly(record.position))
    return None


def under_other_rules(memory: Memory, rules: Rules) -> Outcome:
    """The same looks, moves and corrections, which have to be as fair under the new rules as they were."""
    told = (Event("correction", f"The rules are now {rules}."),)
    if memory.game is None:
        return Outcome(replace(memory, rules=rules), told)
    old, start = memory.record, memory.record.start
    if (rules.rows, rules.packs, rules.side_piles) != (
        memory.rules.rows,
        memory.rules.packs,
        memory.rules.side_piles,
    ):
        raise InputError(f"The rules {rules} lay the cards out differently. Start a new game with them.")
    if rewriting.says_more_than_a_look(start):
        start = replace(start, rules=rules)
    else:
        tops = rewriting.top_cards(rewriting.tops_of(start))
        if rules.face_up_stock != memory.rules.face_up_stock:
            tops = {name: top for name, top in tops.items() if name != "stock"} | (
                {"stock": None} if rules.face_up_stock else {}
            )
        start = opening.laid_out(rules, spots.dealt_cards(start), tops)
    record = Record.starting_at(start)
    for entry in old.entries:
        if isinstance(entry, Gap):
            seen = {name: entry.change.tops.get(name, NOT_SEEN) for name in spots.face_up_talon(rules)}
            was_fair, entry = entry.is_fair, record.gap_to(entry.change._replace(tops=seen))
            if was_fair and not entry.is_fair:
                raise InputError(f"Under the rules {rules}, no fair moves lead from one picture to the next.")
        elif isinstance(entry, Step) and not entry.foul and entry.move.kind != "show":
            position = replace(facts.plainly(record.position), fresh=record.may_be_fresh)
            try:
                if entry.move.places:
                    position.move_at(*entry.move.places)
                else:
                    position.resolve(entry.move.kind)
            except InputError as error:
                raise InputError(f"The game so far does not fit the rules {rules}: {error}") from None
        record = record.extended([entry])
    if (record.position.passes_left or 0) < 0:
        raise InputError(f"The rules {rules} have no pass {record.position.pass_number}.")
    return Outcome(replace(memory, rules=rules, game=record), told)
