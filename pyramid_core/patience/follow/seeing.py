"""Takes in a view: of a new deal, of a table that was watched, or of one that was not."""

from dataclasses import replace
from itertools import product

from pyramid_core.cards import KING, Card
from pyramid_core.errors import InputError
from pyramid_core.patience.follow import events, spots
from pyramid_core.patience.follow.events import GameEvent, Question
from pyramid_core.patience.follow.evidence import (
    CardReading,
    Trust,
    admitted,
    certain,
    certain_rank,
    is_placed,
    plain,
    trust_in,
    trust_of,
    with_reading,
    without,
)
from pyramid_core.patience.follow.gaps import NOT_SEEN, TableChange
from pyramid_core.patience.follow.memory import Memory, Outcome, certain_position
from pyramid_core.patience.follow.record import (
    THROWN_KING,
    Gap,
    Record,
    StockCount,
    TableMove,
    laid_out,
    only_kings_left,
    with_cards_back,
    with_count,
    with_found_cards,
)
from pyramid_core.patience.follow.search import (
    Hypothesis,
    best_explanation,
    returned_spots,
)
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.follow.view import HIDDEN, Glimpse, TableView
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


def see(memory: Memory, view: TableView) -> Outcome | None:
    """None if the view cannot be believed until the hands are done."""
    if memory.game is None:
        return _open(memory, view) if view.steady else None
    record = memory.record
    as_read, names = view, reserve_names(view, record.start)
    view = replace(view, piles={names.get(name, name): pile for name, pile in view.piles.items()})
    if view.is_photo:
        view = placed_by_name(view, record.position)
    if _is_dealt_again(memory, view):
        return _open(memory, as_read) if view.steady else None
    if is_another_deal(view, record.start) or _is_growing(memory, view):
        return _see_other_cards(memory, as_read) if view.steady else None
    if memory.swaps:
        return _see_swaps(memory, view) if view.steady else None
    return _see_the_game(memory, view)


def _see_swaps(memory: Memory, view: TableView) -> Outcome:
    """Under a camera, cards that are lifted meanwhile are no moves. A photo may come after some play."""
    outcome = Outcome(memory)
    for one, other in memory.swaps:
        now = outcome.memory.position
        pairs = [(view.pyramid[at], now.card_at(source)) for at, source in ((one, other), (other, one))]
        arrived = [bool(card and seen.rank == card.rank) for seen, card in pairs if seen]
        if all(arrived) and len(arrived) >= (1 if view.is_photo else 2):
            outcome = outcome.then(outcome.memory.swapping((one, other)))
    later = _see_the_game(outcome.memory, view) if view.is_photo else None
    return outcome.then(later) if later else outcome


def _see_the_game(memory: Memory, view: TableView) -> Outcome | None:
    record = memory.record
    view = memory.overrides.applied_to(view, record.position)
    if found := _found_spots(record, view):
        memory = memory.with_record(with_found_cards(record, found))
    if view.continuous:
        return see_watched(memory, view)
    if not view.steady or (not view.is_photo and _is_half_made(memory, view)):
        return None
    if not record.has_moves and events.opened(memory.position).kind == "deal":  # a retake of a new deal
        explanation = best_explanation(memory.record, memory.evidence, view, fouls=False)
        if explanation and not (explanation.moves or explanation.takes_back):
            return accept(memory, explanation, view)
    return see_after_a_gap(memory, _without_a_false_pyramid(view, memory.position))


def carry_on(memory: Memory) -> Outcome:
    """Takes the table as it lies, foul and all."""
    if memory.pending is None:
        told = (events.opened(memory.position),) if memory.is_dealing else ()
        return Outcome(replace(memory, is_dealing=False), told)
    question, view = memory.pending
    if question.kind == "other-deal":
        return _open(memory, view, is_asked_to=True)
    return accept_as_it_lies(memory, question, view)


def excuse(memory: Memory) -> Outcome:
    """What looked like a foul was fair play, with cards that the camera did not see."""
    if memory.pending is None or memory.pending.question.kind != "hand":
        raise InputError("Nothing is in question that cards from the hand could explain.")
    return accept_as_fair(memory, memory.pending.view)


def _is_dealt_again(memory: Memory, view: TableView) -> bool:
    """Whether a whole deal follows the end of a game. It may be the same deal, for another try."""
    rules = memory.rules
    is_whole = all(map(view.at, spots.all_spots(rules))) and not any(map(view.top, spots.wastes(rules)))
    return is_whole and memory.record.has_moves and certain_position(memory).is_over


def _is_growing(memory: Memory, view: TableView) -> bool:
    """Before the first move, cards that arrive are still being dealt."""
    if view.is_photo or memory.record.has_moves:
        return False
    held = spots.dealt_cards(memory.position)
    new = [
        spot
        for spot in spots.all_spots(memory.rules)
        if spot not in held and (at := view.at(spot)) and at.cards
    ]
    return len(set(new) - memory.overrides.empty) > (0 if memory.is_dealing else 1)


def _see_other_cards(memory: Memory, view: TableView) -> Outcome:
    is_dealt = len(spots.all_spots(memory.rules)) - len(held_spots(view, memory.rules)) <= 1
    is_over = memory.position.is_over
    if not memory.record.has_moves or (is_over if view.is_photo else is_dealt):
        return _open(memory, view)
    return Outcome(memory) if is_over else memory.asking(events.OTHER_DEAL, view)


def _open(memory: Memory, view: TableView, *, is_asked_to: bool = False) -> Outcome:
    rules = memory.rules
    if not is_legible(view, rules):
        return Outcome(memory)
    position = laid_out(rules, dict.fromkeys(held_spots(view, rules)), {})
    is_dealing = is_half_dealt(view, rules) and not (is_asked_to or view.is_photo)
    new = Memory(rules, Record.starting_at(position), is_dealing=is_dealing, deals=memory.deals + 1)
    new = weigh_dealt_cards(new, view).memory
    tops = {
        name: admitted(new.position, top.cards, serial, trust_of(top)) if top.cards else None
        for serial, (name, top) in enumerate(view.tops(spots.face_up_talon(rules)), new.evidence.next_serial)
    }
    start = laid_out(rules, spots.dealt_cards(new.position), dict(tops))
    new = weigh_tops(new.with_record(Record.starting_at(start)), view).memory
    return Outcome(new, () if is_dealing else (events.opened(new.position),))


def _found_spots(record: Record, view: TableView) -> set[Spot]:
    """Those taken for empty from the first, where a card not seen elsewhere now shows clearly."""
    dealt, held = spots.dealt_cards(record.start), spots.dealt_cards(record.position)
    return {
        spot
        for spot in spots.all_spots(record.start.rules)
        if spot not in dealt
        and (glimpse := view.at(spot))
        and glimpse.sure
        and not is_placed(record.position, glimpse.cards[0])
        and all(under in held or under not in dealt for under in spots.spots_under(spot))
    }


# Taking up a game from a single view


MOST_UNREAD = 3  # cards in a frame of video. With more, a better frame is awaited.
FEWEST_TO_TELL_A_DEAL = 3  # cards
FEWEST_TO_PLACE_THEMSELVES = 7  # cards. Fewer show too little of the pyramid's shape to be placed by it.


def held_spots(view: TableView, rules: Rules) -> set[Spot]:
    """A covered card is not a removed card."""
    return spots.with_spots_under(spot for spot in spots.all_spots(rules) if view.at(spot))


def is_legible(view: TableView, rules: Rules) -> bool:
    blank = laid_out(rules, dict.fromkeys(held_spots(view, rules)), {})
    held, exposed = spots.dealt_cards(blank), blank.exposed()
    face_up = [
        view.at(spot) for spot in held if not rules.face_down or isinstance(spot, tuple) or spot in exposed
    ]
    unread = sum(not (glimpse and glimpse.cards) for glimpse in face_up)
    return any(view.pyramid) and (view.is_photo or unread <= min(MOST_UNREAD, len(face_up) / 3))


def is_half_dealt(view: TableView, rules: Rules) -> bool:
    """Whether the cards stop short as they do during a deal, which goes row by row from the apex."""
    dealt = len(view.pyramid) - view.pyramid.count(None)
    is_short = not all(map(view.at, spots.all_spots(rules)))
    return is_short and all(view.pyramid[:dealt]) and not any(map(view.top, spots.wastes(rules)))


def is_another_deal(view: TableView, start: Position) -> bool:
    """Whether most of the cards in view are not those that were dealt to their spots."""
    pairs = ((view.at(spot), card) for spot, card in spots.dealt_cards(start).items())
    agree = [glimpse.rank == card.rank for glimpse, card in pairs if glimpse and glimpse.cards and card]
    return len(agree) >= FEWEST_TO_TELL_A_DEAL and sum(agree) < len(agree) / 2


def reserve_names(view: TableView, start: Position) -> dict[PileName, PileName]:
    """The game's name for each reserve pile of a view. One picture cannot tell which have been emptied."""
    names, dealt = spots.reserves(start.rules), spots.dealt_cards(start)

    def likeness(seen_as: PileName, name: PileName) -> float:
        pairs = (
            (seen.cards[:1], dealt.get((name, at))) for at, seen in enumerate(view.piles.get(seen_as, ()))
        )
        agree = sum((read[0].rank == card.rank) + (read[0] == card) for read, card in pairs if read and card)
        return agree + (seen_as == name) / 2

    renamed: dict[PileName, PileName] = {}
    for seen_as, name in sorted(
        product(names, names), key=lambda pair: (-likeness(*pair), not view.top(pair[0]))
    ):
        if seen_as not in renamed and name not in renamed.values():
            renamed[seen_as] = name
    return renamed


def placed_by_name(view: TableView, position: Position) -> TableView:
    """A photo's last few cards, each in the place that it was dealt to. One left over is the waste's top."""
    rules, waste = position.rules, view.top("waste")
    seen = [glimpse for glimpse in (*view.pyramid, waste) if glimpse]
    if len(seen) > FEWEST_TO_PLACE_THEMSELVES or spots.face_up_talon(rules) != ("waste",) or rules.face_down:
        return view
    if rules.packs > 1 or not all(glimpse.sure for glimpse in seen):
        return view
    places = {card: at for at, card in enumerate(position.pyramid) if isinstance(card, Card)}
    if (
        not all(card.suit and certain_rank(card) for card in places)
        or len(places) + position.score < rules.places
    ):
        return view
    pyramid: list[Glimpse | None] = [None] * rules.places
    others = []
    for glimpse in seen:
        if glimpse.cards[0] in places:
            pyramid[places[glimpse.cards[0]]] = glimpse
        elif glimpse.cards[0] in position.discards:
            return view  # a move taken back, or the heap of discards
        else:
            others.append(glimpse)
    placed = replace(view, pyramid=tuple(pyramid)).with_top("waste", others[0] if others else None)
    is_whole = all(map(placed.at, held_spots(placed, rules)))
    return placed if is_whole and len(others) <= 1 else view


# A table that was not watched: a photo, or a camera that has come back


def _without_a_false_pyramid(view: TableView, position: Position) -> TableView:
    """A card or two that are not the game's last are a pile that was taken for the pyramid."""
    pairs = [(seen, position.card_at(at)) for at, seen in enumerate(view.pyramid) if seen]
    if not 0 < len(pairs) < FEWEST_TO_TELL_A_DEAL:
        return view
    if not all(seen.cards and card and certain(card) and seen.rank != card.rank for seen, card in pairs):
        return view
    piles = dict.fromkeys(spots.face_up_talon(position.rules), (HIDDEN,))
    return replace(view, pyramid=(None,) * len(view.pyramid), piles={**view.piles, **piles})


def see_after_a_gap(
    memory: Memory, view: TableView, *, is_asked_to: bool = False, may_end_fresh: bool = True
) -> Outcome:
    before, asked = memory.record, memory
    if back := returned_spots(before, view):
        if not is_asked_to:
            return memory.asking(events.returned_question(before.start, back), view)
        memory = memory.with_record(with_cards_back(before, back))
    kept = len(memory.record.entries)
    memory, corrections = weigh_dealt_cards(memory, view)
    change = change_in(memory, view)._replace(may_end_fresh=may_end_fresh)
    gap = memory.record.gap_to(change) if is_asked_to else _fair_gap(memory.record, change)
    if not is_asked_to:
        if before.position.is_over and (before.position.is_won or not any(view.pyramid) or not gap.is_fair):
            return Outcome(asked)
        if question := _about_the_end(before.position, view):
            return asked.asking(question, view)
        if not gap.is_fair:
            return asked.asking(events.lost_question(before.position, view), view)
        if unread := _may_have_gone_unseen(memory, change, view):
            return asked.asking(events.unread_question(before.position, unread), view)
    memory = replace(
        memory.settled_on(memory.record.extended([gap]), view), is_dealing=False, may_throw_kings=False
    )
    for name, top in gap.change.tops.items():
        view = view.with_top(name, None) if top == NOT_SEEN else view
    memory, more = weigh_tops(memory, view)
    return Outcome(
        memory, (*events.undone(before, kept), *events.told(memory.record, kept), *corrections, *more)
    )


def _may_have_gone_unseen(memory: Memory, change: TableChange, view: TableView) -> set[Spot]:
    """Known cards whose places are neither read nor bare. A hand looks the same with the card gone."""
    cards = spots.dealt_cards(memory.position)
    held = cards.keys() - change.gone
    exposed = held.difference(*map(spots.spots_under, held)) - memory.overrides.missed
    unread = {spot for spot in exposed if cards[spot] and (seen := view.at(spot)) and not seen.cards}
    if view.continuous or not unread:
        return set()
    changes = (change._replace(gone=change.gone | gone) for gone in (unread, *({spot} for spot in unread)))
    return unread if any(_fair_gap(memory.record, each).is_fair for each in changes) else set()


def _about_the_end(position: Position, view: TableView) -> Question | None:
    """A picture of nothing proves nothing, and a card by itself may be the top of the discards."""
    apex, *others = view.pyramid
    if any(others):
        return None
    if apex:
        card = position.card_at(0)
        return events.last_card_question(card) if card and apex.cards and not apex.rank_sure else None
    shows_a_card = any(seen.cards for pile in view.piles.values() for seen in pile)
    return None if shows_a_card and not any(position.pyramid) else events.CLEARED


def _fair_gap(record: Record, change: TableChange) -> Gap:
    """A pile that cannot be as it looks is likely misread, or the discards, and is left unknown."""
    gap = record.gap_to(change)
    if gap.is_fair or change.stock_size is not None:
        return gap
    unseen = record.gap_to(change._replace(tops=dict.fromkeys(change.tops, NOT_SEEN)))
    return unseen if unseen.is_fair else gap


def change_in(memory: Memory, view: TableView, *, covered_stay: bool = True) -> TableChange:
    held = spots.dealt_cards(memory.position).keys()
    there = {spot for spot in held if view.at(spot)}
    names = enumerate(spots.face_up_talon(memory.rules), memory.evidence.next_serial)
    return TableChange(
        frozenset(held - (spots.with_spots_under(there) if covered_stay else there)),
        {name: _top(view.top(name), serial) for serial, name in names},
        0 if view.stock_is_gone else None,
    )


def _top(glimpse: Glimpse | None, serial: int) -> Pile:
    if glimpse is None or glimpse.hidden:
        return NOT_SEEN if glimpse else Pile()
    return Pile(
        (CardReading.of(glimpse.cards[0], serial, trust_of(glimpse)) if glimpse.cards else None,),
        counted=False,
    )


# A table that was watched since the last view


def see_watched(memory: Memory, view: TableView) -> Outcome | None:
    if _is_half_made(memory, view) or _has_lifted_a_top(memory.record, view):
        return None
    explanation = best_explanation(memory.record, memory.evidence, view)
    if not view.steady and not (explanation and explanation.is_plain):
        return None
    if explanation and explanation.takes_back and _may_be_on_its_way(memory, explanation):
        return None
    if explanation and not explanation.foul:
        if (buried := _drawn_on_the_unknown(memory, explanation)) is not None:
            return _see_a_draw_or_an_uncovering(memory, explanation, view, buried)
        if _may_have_paired_beneath(memory, explanation):
            return see_after_a_gap(memory, view, may_end_fresh=False)
        return accept(memory, explanation, view)
    if memory.position.is_over:
        return Outcome(memory)  # the cards are being gathered up
    if played_on := _played_on(memory, view):
        return played_on
    if explanation is None or explanation.foul is None or not _is_sure(memory, explanation.foul, view):
        return memory.asking(events.lost_question(memory.position, view), view)
    takes_dealt_cards = not all(map(view.at, spots.dealt_cards(memory.position)))
    may_be_fair = best_explanation(memory.record, memory.evidence, view, fouls=False) is not None or (
        takes_dealt_cards and memory.record.gap_to(change_in(memory, view, covered_stay=False)).is_fair
    )
    return memory.asking(events.foul_question(explanation.foul, may_be_fair=may_be_fair), view)


def _is_sure(memory: Memory, foul: TableMove, view: TableView) -> bool:
    """A foul is called only if its cards, and any that could have been their partners, were read clearly."""
    position, names = memory.position, spots.face_up_talon(memory.rules)
    cards = [*foul.move.cards, *(position.pile(name).top for name in names if position.pile(name).cards)]
    return all(map(certain, cards)) and all(top.rank_sure for _, top in view.tops(names))


def hides_its_second(position: Position, waste: PileName) -> bool:
    """Whether an unknown card may lie under a waste's known top, where a draw adds only one."""
    pile, rules = position.pile(waste), position.rules
    is_unknown = pile.cards[-2] is None if len(pile.cards) > 1 else not pile.counted
    return is_unknown and pile.top is not None and rules.draw == rules.wastes


def _drawn_on_the_unknown(memory: Memory, explanation: Hypothesis) -> PileName | None:
    """A waste that is taken to have grown, or lost a king, though what lay under its top is not known."""
    for name in spots.wastes(memory.rules) if not explanation.takes_back else ():
        old, new = memory.position.pile(name), explanation.record.position.pile(name)
        if hides_its_second(memory.position, name) and new.cards and new.top is not old.top:
            is_a_king = certain_rank(old.top) == KING and not _has_lain_on(memory.record, name, new.top)
            if is_a_king or any(card is old.top for card in new.cards):
                return name
    return None


def _see_a_draw_or_an_uncovering(
    memory: Memory, explanation: Hypothesis, view: TableView, waste: PileName
) -> Outcome | None:
    """The old top may instead have gone: as a king, with the card under it, or with a partner yet to go."""
    record, rules, position = memory.record, memory.rules, memory.position
    old, new = certain_rank(position.pile(waste).top), explanation.record.position.pile(waste).top
    is_no_draw = _has_lain_on(record, waste, new)
    may_pair_under = record.may_be_fresh and (rules.allows_fresh_pair or rules.waste_pairing)
    if any(waste in move.places and len(move.places) == 2 for move in position.legal_moves()):
        return memory.asking(events.DRAWN, view) if view.steady and not is_no_draw else None
    if not (old == KING or may_pair_under or is_no_draw):
        return accept(memory, explanation, view)
    if not view.steady:
        return None
    return see_after_a_gap(memory, view, may_end_fresh=not (old and certain_rank(new) not in (0, KING - old)))


def _may_have_paired_beneath(memory: Memory, explanation: Hypothesis) -> bool:
    """Whether what passes for a pair from the hand may have been the waste's top and its unknown second."""
    is_from_the_hand = any(not step.seen for step in explanation.moves) and any(
        "under" in step.move.places for step in explanation.moves
    )
    return is_from_the_hand and memory.record.may_be_fresh and hides_its_second(memory.position, "waste")


def _has_lain_on(record: Record, waste: PileName, card: Card | None) -> bool:
    """Whether this very card is known to have been drawn already, in this pass."""
    now, earlier = record.position, (standing.position for standing in record.standings)
    if not (card and card.suit and now.pass_known and now.rules.packs == 1):
        return False
    return any(each.pass_number == now.pass_number and card in each.pile(waste).cards for each in earlier)


def _is_half_made(memory: Memory, view: TableView) -> bool:
    """Whether a card has been laid on its partner, for both to be lifted together."""
    position, wastes = memory.position, spots.wastes(memory.rules)
    held = spots.dealt_cards(position)
    covered = {
        under for spot in held if view.continuous or view.at(spot) for under in spots.spots_under(spot)
    }
    lifted = [card for spot, card in held.items() if card and not view.at(spot)]
    for name, top in view.tops(wastes):
        under = position.pile(name).top
        if under and top.rank == KING - under.rank and any(map(top.cards[0].could_be, lifted)):
            return True
        if not view.continuous and top.sure and memory.rules.packs == 1 and top.cards[0] in lifted:
            return True  # Its partner was drawn in the gap.
    tops = ((position.pile(name).top, view.top(name)) for name in spots.face_up_talon(memory.rules))
    lifted += [card for card, now in tops if card and not (now and now.rank == card.rank)]
    for spot, card in held.items():
        now = view.at(spot)
        if card and now and now.rank == KING - card.rank and (isinstance(spot, tuple) or spot not in covered):
            is_from_the_hand = trust_in(card) is Trust.SURE and (now.rank_sure or now.changed)
            if is_from_the_hand or any(other.rank == now.rank for other in lifted):
                return True
    return False


def _has_lifted_a_top(record: Record, view: TableView) -> bool:
    """Whether the waste has lost its top card, while a partner of that is still on the table.

    After a gap, that would pass for a pair from the hand, or for a redeal and a draw.
    """
    position, top = record.position, view.top("waste")
    if (position.stock_counted and not record.is_after_a_gap) or position.rules.wastes > 1:
        return False
    under = certain(position.card_at("under"))
    is_lifted = top.sure and under == top.cards[0] if top else len(position.waste) == 1
    if not (is_lifted and all(map(view.at, spots.dealt_cards(position)))):
        return False
    pairs = (move.places for move in position.legal_moves() if "waste" in move.places)
    return position.rules.packs == 1 and any(
        isinstance(at, int) or at == "under" for places in pairs for at in places
    )


def _may_be_on_its_way(memory: Memory, explanation: Hypothesis) -> bool:
    """A card with a partner that has left the waste is likelier half played than put back."""
    now, then = memory.position, explanation.record.position
    lifted = {
        name for name in spots.wastes(memory.rules) if then.pile(name).cards == now.pile(name).cards[:-1]
    }
    is_pairable = any(
        len(move.places) == 2 and lifted.intersection(move.places) for move in now.legal_moves()
    )
    return is_pairable and not explanation.moves and spots.dealt_cards(now) == spots.dealt_cards(then)


def _played_on(memory: Memory, view: TableView) -> Outcome | None:
    """A fair removal from the table as it lay when we asked is the player's answer: they are carrying on."""
    if memory.pending is None or memory.pending.question.kind == "other-deal":
        return None
    question, asked_at = memory.pending
    is_fair = question.kind == "hand"
    taken = accept_as_fair(memory, asked_at) if is_fair else accept_as_it_lies(memory, question, asked_at)
    view = view.uncompared(spots.wastes(memory.rules))
    found = best_explanation(taken.memory.record, taken.memory.evidence, view, fouls=False)
    if not (found and found.is_plain and found.moves):
        return None
    is_removal = found.record.position.score > taken.memory.position.score
    return taken.then(accept(taken.memory, found, view)) if is_removal or question.kind != "lost" else None


def accept_as_it_lies(memory: Memory, question: Question, view: TableView) -> Outcome:
    is_watched = question.kind in ("foul", "hand", "drawn")
    found = best_explanation(memory.record, memory.evidence, view) if is_watched else None
    return accept(memory, found, view) if found else see_after_a_gap(memory, view, is_asked_to=True)


def accept_as_fair(memory: Memory, view: TableView) -> Outcome:
    found = best_explanation(memory.record, memory.evidence, view, fouls=False)
    return accept(memory, found, view) if found else see_after_a_gap(memory, view, is_asked_to=True)


def accept(memory: Memory, explanation: Hypothesis, view: TableView) -> Outcome:
    before, kept = memory.record, len(explanation.base.entries)
    record = explanation.record
    if explanation.reread:
        memory = replace(memory, evidence=memory.evidence.without(explanation.reread))
    if (view.stock_is_gone or record.plays_from_hand) and _is_bare_but_for_kings(record):
        record = record.extended(THROWN_KING * len(record.position.stock))
    elif view.stock_is_gone and not record.position.is_won and not record.position.cards_in_play():
        record = with_count(record, StockCount(0))
    outcome = weigh_tops(memory.settled_on(record, view), view)
    outcome = outcome.then(weigh_dealt_cards(_with_fan(outcome.memory, view), view))
    told = [*events.undone(before, kept), *events.told(outcome.memory.record, kept)]
    if memory.is_dealing and told:
        told.insert(0, events.opened(before.position))
    if memory.pending and not told:
        told.append(GameEvent("resume", "The table makes sense again."))
    after = replace(outcome.memory, is_dealing=memory.is_dealing and not told)
    return Outcome(
        replace(after, may_throw_kings=after.may_throw_kings or view.continuous), (*told, *outcome.events)
    )


def _with_fan(memory: Memory, view: TableView) -> Memory:
    """A draw of several cards that is left fanned out shows them all."""
    record, fan = memory.record, view.piles.get("waste", ())
    last = record.entries[-1] if record.entries else None
    if not (isinstance(last, TableMove) and last.move.kind == "draw" and len(last.move.cards) == 1):
        return memory
    before = record.up_to(len(record.entries) - 1)
    if not 1 < len(fan) == len(before.position.stock[: memory.rules.draw]) or memory.rules.wastes > 1:
        return memory
    if any(not seen.sure or is_placed(record.position, seen.cards[0]) for seen in fan[:-1]):
        return memory
    serials = enumerate(fan[:-1], memory.evidence.next_serial)
    under = [admitted(record.position, seen.cards, serial, trust_of(seen)) for serial, seen in serials]
    draw = last._replace(move=Move("draw", (*under, *last.move.cards)))
    return memory.reserving(len(under)).with_record(before.extended([draw]))


def _is_bare_but_for_kings(record: Record) -> bool:
    """Whether the game is as good as won, and its end may never show on the table."""
    position = record.position
    return (
        not position.is_won
        and only_kings_left(position)
        and len(position.cards_in_play()) == len(position.stock)
    )


# Adding a view to the evidence, and reading each card again as the evidence now has it


def weigh_dealt_cards(memory: Memory, view: TableView) -> Outcome:
    held = spots.dealt_cards(memory.position)
    seen = {spot: glimpse for spot in held if (glimpse := view.at(spot)) and glimpse.cards}
    looks = [(spots.place_of(spot), held[spot], glimpse) for spot, glimpse in seen.items()]
    memory, events = _weigh(memory, looks)
    return Outcome(
        _with_first_readings(memory, {spot: seen[spot] for spot in seen if not held[spot]}), events
    )


def weigh_tops(memory: Memory, view: TableView) -> Outcome:
    """The view has been explained, so each pile's top card is the one that it shows."""
    names = spots.face_up_talon(memory.rules)
    memory, events = _weigh(
        memory, [(name, memory.position.pile(name).top, top) for name, top in view.tops(names)]
    )
    return Outcome(memory.reserving(len(names)), events)


def _with_first_readings(memory: Memory, seen: dict[Spot, Glimpse]) -> Memory:
    """Names dealt cards that were unknown, the clearest first."""
    if not seen:
        return memory
    record, position, evidence = memory.record, memory.position, memory.evidence
    named: dict[Spot, Card | None] = {}
    for spot, glimpse in sorted(seen.items(), key=lambda item: -trust_of(item[1])):
        named[spot] = card = admitted(position, glimpse.cards, evidence.next_serial, trust_of(glimpse))
        evidence = replace(evidence.with_look(card, glimpse), next_serial=card.serial + 1)
        position = spots.with_dealt_cards(position, spots.dealt_cards(position) | named)
    start = spots.with_dealt_cards(record.start, spots.dealt_cards(record.start) | named)
    return replace(memory, game=record.with_start(start), evidence=evidence)


def _weigh(memory: Memory, looks: list[tuple[Place, Card | None, Glimpse]]) -> Outcome:
    evidence, position = memory.evidence, memory.position
    readings, events = [], []
    for place, card, glimpse in looks:
        if not isinstance(card, CardReading) or card.trust is Trust.TOLD:
            continue
        evidence = evidence.with_look(card, glimpse)
        best, trust = evidence.candidates(card)[0], evidence.trust(card)
        if (best, trust) == (card, card.trust):
            continue
        better = admitted(without(position, card), (best,), card.serial, trust)
        if (better, better.trust) != (card, card.trust):
            readings.append(better)
            position = with_reading(position, better)
            if better.trust and (better.rank != card.rank or not card.trust):
                events.append(
                    GameEvent(
                        "correction", f"On a closer look, that is {plain(better).pretty}.", places=(place,)
                    )
                )
    return Outcome(replace(memory, game=memory.record.reread(readings), evidence=evidence), tuple(events))
