import random
from dataclasses import replace

import pytest

from pyramid_core.cards import parse_card, parse_cards
from pyramid_core.errors import InputError
from pyramid_core.patience import PRESETS, Game
from pyramid_core.patience.analysis.swaps import swapped
from pyramid_core.patience.follow import Follower, Glimpse
from pyramid_core.patience.follow.view import HIDDEN
from tests.patience.real_table import DEAL, PYRAMID, RealTable, clear, doubtful, shuffled, told

UNREAD = Glimpse()


def dealt(rules="standard", deal=DEAL, instead=None):
    table = RealTable(deal, rules)
    assert table.look(instead) == ["deal"]
    return table


def ranks(cards):
    return [getattr(card, "rank", None) for card in cards]


def eager_move(position, chance):
    removals = [move for move in position.legal_moves() if move.kind == "remove"]
    return chance.choice(removals if removals and chance.random() < 0.85 else position.legal_moves())


@pytest.mark.parametrize("rules", [*PRESETS, "standard,cover_pair", "relaxed,must_play"])
@pytest.mark.parametrize("seed", range(2))
def test_every_move_of_a_whole_game_is_followed(rules, seed):
    table, chance = dealt(rules, shuffled(seed, rules)), random.Random(seed)
    while not table.position.is_over:
        move, before = eager_move(table.position, chance), table.position
        events = table.follower.see(table.play(move).view())
        if (
            rules == "double"
            and before.waste_top
            and before.waste_top in (*before.stock[:1], *before.waste[-2:-1])
        ):
            return  # a card on its twin cannot be told from one card
        assert [(e.move.kind, e.move.places) for e in events if e.move] == [(move.kind, move.places)]
    assert events[-1].kind == "over" or table.position.rules.draw > 1  # buried cards were never seen
    assert table.follower.game().score == table.position.score


@pytest.mark.parametrize("rules", ["standard", "relaxed"])
@pytest.mark.parametrize("seed", range(4))
def test_every_pair_is_followed_when_drawn_cards_are_played_from_the_hand(rules, seed):
    table, chance = dealt(rules, shuffled(seed)), random.Random(seed)
    wanted, seen = [], []
    while not table.position.is_over:
        move = eager_move(table.position, chance)
        table.play(move)
        from_hand = [move for move in table.position.legal_moves() if "waste" in move.places]
        if move.kind == "draw" and from_hand:
            table.play(move := from_hand[0])
        wanted += [sorted(ranks(move.cards))] * (len(move.cards) == 2)
        events = table.follower.see(table.view())
        assert not {"foul", "lost", "undo"} & {event.kind for event in events}
        seen += [sorted(ranks(e.move.cards)) for e in events if e.move and len(e.move.cards) == 2]
        fewest, most = table.follower.stock_range
        assert fewest <= len(table.position.stock) <= most
    assert seen == wanted


def test_a_view_that_shows_nothing_new_tells_nothing():
    table = dealt()
    table.watched("Ks", "draw")
    assert table.look() == []


def test_a_card_that_leaves_alone_implies_a_draw_of_its_partners_rank():
    table = dealt()
    table.watched("draw", "draw")
    events = table.follower.see(table.play("draw", "5s+8c").view())
    assert [(str(event.move), event.seen) for event in events] == [("draw 5", False), ("8c+5", True)]


def test_p6_a_waste_card_that_leaves_alone_was_paired_from_the_hand():
    table = dealt()
    table.watched(*["draw"] * 4)
    assert table.play("draw", "As+Qh").look() == ["draw A", "A+Qh"]


def test_a_king_thrown_away_unseen_leaves_the_stock_uncertain_until_the_redeal():
    table = dealt("relaxed")
    table.watched(*["draw"] * 5)
    assert table.play("draw", "Kd").look() == []
    assert table.follower.stock_range == (17, 19)
    table.watched(*["draw"] * 18)
    assert table.watched("redeal", "draw") == ["draw K", "K", "redeal", "draw 3c"]
    assert table.follower.position.stock == table.position.stock


def test_the_player_can_say_that_the_stock_is_empty():
    table = dealt()
    table.watched(*["draw"] * 5)
    table.play("draw", "Kd").watched(*["draw"] * 18)
    assert told(table.follower.count_stock(0)) == ["draw K", "K", "correction"]
    assert table.follower.stock_range == (0, 0)


def test_draws_missed_on_the_first_pass_do_not_stop_a_redeal():
    table = dealt("relaxed")
    table.play("draw", "draw").watched(*["draw"] * 22)
    assert table.watched("redeal", "draw", "draw")[-3:] == ["redeal", "draw 3c", "draw 3d"]
    assert table.follower.stock_range[0] <= 22 <= table.follower.stock_range[1]


def test_draws_missed_on_a_later_pass_are_known_from_the_first():
    table = dealt("relaxed")
    table.watched(*["draw"] * 24, "redeal")
    assert table.play(*["draw"] * 4).look() == ["draw 3c", "draw 3d", "draw 5s", "draw Qh"]


def test_several_moves_between_two_views_come_in_an_order_that_is_legal():
    table = dealt()
    moves = table.play("Ks", "6d+7c", "4c+9d", "5h+8c", "7h+6s", "draw").look()
    assert (len(moves), moves[-1]) == (6, "draw 3c")
    assert table.follower.position.pyramid == table.position.pyramid
    assert table.follower.game().start.score == 0


def test_photos_may_be_a_dozen_moves_apart_but_frames_may_not():
    moves = ["Ks", "6d+7c", "4c+9d", "5h+8c", "7h+6s", "draw", "3c+Td", "draw", "draw", "draw", "Qh+Ac"]
    moves += ["draw", "draw", "Kd", "draw", "draw", "2s+Jd"]
    assert dealt().play(*moves).look() == ["lost"]
    table = dealt()
    table.play(*moves).photo()
    assert table.follower.position.pyramid == table.position.pyramid


def test_a_covered_card_is_not_a_removed_card():
    table = dealt()
    assert table.look({"Ks": HIDDEN, "6d": HIDDEN, "7c": HIDDEN}, steady=False) == []
    assert table.follower.position.score == 0


def test_a_plain_move_is_followed_though_a_hand_rests_elsewhere():
    assert dealt().play("Ks").look({"8c": HIDDEN}, steady=False) == ["Ks"]


def test_half_a_pair_waits_for_the_hand_to_finish():
    table = dealt()
    assert table.take("6d").look(steady=False) == []
    assert table.follower.is_waiting
    assert table.take("7c").look() == ["6d+7c"]


def test_the_wastes_last_card_lifted_for_a_pair_is_no_redeal():
    table = RealTable(
        "Pyramid: 9c Qd 2d" + " --" * 25 + "; Stock: empty; Waste: As ...", "tuts-tomb,passes=2"
    )
    table.position = replace(table.position, waste_counted=True)
    table.look()
    assert table.take("As").look(steady=False) == []
    assert table.take("Qd").look() == ["Qd+As"]


def test_a_pair_picked_up_one_card_at_a_time_withdraws_the_implied_draw():
    table = dealt()
    assert table.take("6d").look() == ["draw 7", "6d+7"]
    assert table.take("7c").look() == ["undo", "undo", "6d+7c"]
    assert table.follower.stock_range[1] == 24


def test_a_card_drawn_onto_its_own_rank_is_told_by_its_looks():
    table = dealt()
    table.watched("draw")
    assert table.play("draw").look({"3d": doubtful("3c 3d")}) == ["draw"]
    assert (table.follower.doubts["waste"][0].rank, len(table.follower.position.waste)) == (3, 2)


def test_a_nudged_waste_is_no_draw():
    table = dealt()
    table.watched("draw")
    view = table.view()
    assert table.follower.see(view.with_top("waste", replace(view.top("waste"), changed=True))) == []


def test_the_rules_decide_between_readings():
    table = dealt(instead={"5h": doubtful("3h 5h")})
    assert table.follower.doubts.keys() == {24}
    assert table.watched("5h+8c") == ["5h+8c"]
    assert table.follower.game().start.pyramid[24].rank == 5


def test_a_fifth_card_of_a_rank_shows_that_another_was_misread():
    table = dealt(instead={"Js": Glimpse((parse_card("3c"),), sure=True, rank_sure=True)})
    table.follower.correct(0, parse_card("3h"))
    table.follower.correct(1, parse_card("3d"))
    assert table.play("draw").look({"9c": UNREAD, "Qd": UNREAD}) == ["draw 3c", "correction"]
    assert str(table.follower.position.pyramid[4]) == "Js"


def test_evidence_is_gathered_over_views():
    table = dealt(instead={"Qd": doubtful("Jh Qd")})
    assert table.look() == ["correction"]
    table.look()
    assert table.follower.position.pyramid == table.position.pyramid
    assert table.follower.doubts == {}
    assert table.look({"Qd": doubtful("Jh")}) == []


def test_an_unreadable_draw_is_asked_about_and_its_partner_gives_it_away():
    table = dealt()
    table.watched("draw", "draw")
    assert table.play("draw").look({"5s": UNREAD}) == ["draw"]
    assert (table.follower.doubts, table.follower.question.places) == ({"waste": []}, ("waste",))
    assert table.watched("5s+8c") == ["8c+5"]


def test_the_players_word_outweighs_the_camera():
    misread = {"5h": Glimpse((parse_card("3h"),), sure=True, rank_sure=True)}
    table = dealt(instead=misread)
    assert told(table.follower.correct(24, parse_card("5h"))) == ["correction"]
    assert table.look(misread) + table.look(misread) == []
    assert table.follower.position.pyramid == table.position.pyramid


def test_a_correction_settles_a_question_that_was_a_misreading():
    table = dealt(instead={"5h": Glimpse((parse_card("3h"),), sure=True, rank_sure=True)})
    assert table.watched("5h+8c") == ["question"]
    assert told(table.follower.correct(24, parse_card("5h"))) == ["correction", "5h+8c"]


@pytest.mark.parametrize(("place", "card"), [("waste2", "3c"), (99, "3c"), ("stock", "3c")])
def test_only_a_face_up_card_can_be_corrected(place, card):
    with pytest.raises(InputError, match="no face-up card"):
        dealt().follower.correct(place, parse_card(card))


@pytest.mark.parametrize("moves", [["6d+7c"], ["Ks", "4c+9d"], ["draw", "draw", "draw", "5s+8c"]])
def test_a_move_taken_back(moves):
    table = dealt()
    table.watched(*moves)
    assert table.take_back().look() == ["undo"]
    assert table.follower.position.pyramid == table.position.pyramid
    assert table.follower.position.waste == table.position.waste


def test_a_draw_taken_back_is_mended_when_the_card_comes_again():
    table = dealt()
    table.watched("draw", "draw", "draw")
    table.take_back().look()
    assert table.watched("draw") == ["undo", "undo"]
    assert table.follower.position.waste == table.position.waste


def test_p3_a_card_pulled_from_under_another_is_named_and_can_be_put_back():
    table = dealt()
    table.watched("5h+8c")
    (foul,) = table.follower.see(table.take("7h", "6d").view())
    assert foul.text.startswith("7♥ was still half covered")
    assert "(P3)" in foul.text
    assert table.look() == []
    assert table.take_back().look() == ["resume"]
    assert table.follower.position.score == 2


def test_after_a_foul_the_player_can_carry_on():
    table = dealt()
    table.watched("5h+8c")
    table.take("7h", "6d").look()
    assert told(table.follower.carry_on()) == ["7h+6d"]
    assert table.follower.game() is None
    assert table.watched("4c+9d", "Ks") == ["9d+4c", "Ks"]
    assert table.follower.game().score == 7


def test_playing_on_after_a_foul_is_carrying_on():
    table = dealt()
    table.watched("5h+8c")
    assert table.take("7h", "6d").look() == ["foul"]
    assert table.take("Ks").look() == ["7h+6d", "Ks"]
    assert table.follower.question is None


def test_a_wrong_sum_that_could_be_fair_play_is_a_question_and_no_foul():
    table = dealt()
    assert table.take("5h", "9d").look() == ["question"]
    assert (table.follower.question.kind, "make 14" in table.follower.question.text) == ("hand", True)
    assert told(table.follower.carry_on()) == ["5h+9d"]
    assert table.follower.question is None


def test_a_wrong_sum_may_be_excused_as_two_pairs_from_the_hand():
    table = dealt()
    table.take("5h", "9d").look()
    assert sorted(told(table.follower.excuse())) == ["5h+8", "9d+4", "draw 4", "draw 8"]


def test_p5_a_draw_against_must_play_is_a_foul():
    table = dealt("standard,must_play")
    table.position = table.position.apply(Game(DEAL).legal_moves()[-1])
    assert table.look() == ["foul"]
    assert "(P5)" in table.follower.question.text


def test_p7_a_redeal_with_no_pass_left_is_a_foul():
    table = dealt()
    table.watched(*["draw"] * 24)
    table.position = replace(table.position, stock=table.position.waste, waste=())
    assert table.look() == ["foul"]
    assert "(P7)" in table.follower.question.text
    assert told(table.follower.carry_on()) == ["redeal"]
    assert table.watched("draw") == ["draw 3c"]


def test_when_lost_it_asks_and_invents_nothing():
    table = dealt()
    table.watched("Ks")
    table.position = replace(table.position, pyramid=table.position.pyramid[:10] + (None,) * 18)
    assert table.look() + table.look() == ["lost"]
    assert table.follower.position.score == 1
    assert told(table.follower.carry_on()) == ["catch-up"]
    assert table.watched("Kc") == ["Kc"]


def test_fair_play_after_being_lost_is_carrying_on_and_the_discards_are_still_known():
    table = dealt()
    table.watched("Ks")
    table.position = replace(table.position, pyramid=table.position.pyramid[:10] + (None,) * 18)
    assert table.look() == ["lost"]
    assert table.watched("Th+3s") == ["catch-up", "Th+3s"]
    assert len(table.follower.position.discards) >= 20


def test_gathering_the_cards_up_is_not_play():
    table, seen = dealt(), []
    table.watched("Ks")
    for left in (12, 7, 2, 0):
        table.position = replace(
            table.position, pyramid=table.position.pyramid[:left] + (None,) * (28 - left)
        )
        seen += table.look()
    assert seen == ["lost"]
    assert table.follower.question.text.startswith("I cannot see the pyramid")
    assert table.follower.position.score == 1


def test_a_game_whose_last_kings_were_thrown_away_unseen_is_won():
    table = RealTable(rules="standard")
    table.position = Game("Pyramid: 9c" + " --" * 27 + "; Stock: 4d Kh").position
    gone = tuple(card for card in parse_cards(DEAL) if str(card) not in ("9c", "4d", "Kh"))
    known = replace(table.position, stock=(None, None), discards=gone)
    table.follower = Follower.from_game(known)
    assert table.play("draw", "9c+4d").look() == ["draw 4", "9c+4", "draw K", "K", "over"]
    assert table.follower.position.is_won


def test_a_reading_that_is_only_remembered_settles_no_doubt():
    table = dealt(instead={"5h": doubtful("5h")})
    for _ in range(20):
        table.look({"5h": replace(doubtful("5h"), remembered=True)})
    assert table.follower.doubts.keys() == {24}


def test_joining_mid_game_learns_the_waste_as_it_is_uncovered():
    table = RealTable().play("Ks", "draw", "draw", "draw")
    assert table.look() == ["join"]
    assert table.watched("5s+8c") == ["8c+5s"]
    assert str(table.follower.position.waste_top) == "3d"
    assert table.watched("draw") == ["draw Qh"]


def test_an_unreadable_draw_from_a_stock_that_was_never_counted():
    table = RealTable().play("Ks", "draw")
    table.look()
    table.watched("draw")
    assert table.play("draw").look({"5s": UNREAD}) == ["draw"]
    assert table.look() == []
    assert str(table.follower.position.waste_top) == "5s"


def test_a_card_missed_at_the_deal_is_found_later():
    table = RealTable()
    assert table.look({"8c": None}) == []
    assert table.play("Ks").look({"8c": None}) == ["join", "Ks"]
    assert table.look() + table.watched("5h+8c") == ["5h+8c"]


def test_a_new_deal_is_noticed_once_it_is_all_there():
    table = dealt()
    table.watched("Ks")
    whole = Game(shuffled(1)).position
    seen = []
    for count in (0, 6, 15, 21, 28):
        table.position = replace(whole, pyramid=whole.pyramid[:count] + (None,) * (28 - count))
        seen += table.look()
    assert seen == ["lost", "deal"]
    assert table.follower.position.pyramid == whole.pyramid


def test_cards_being_dealt_are_no_game_yet():
    table, whole = RealTable(), Game(PYRAMID).position
    for count in (6, 15):
        table.position = replace(whole, pyramid=whole.pyramid[:count] + (None,) * (28 - count))
        assert table.look() == []
    assert table.follower.is_dealing
    table.position = whole
    assert table.look() == ["deal"]
    assert not table.follower.is_dealing


def test_a_saved_game_resumes_and_can_still_be_taken_back():
    table = dealt()
    table.watched("Ks", "draw", "6d+7c")
    table.follower = Follower.from_game(table.follower.game())
    assert table.look() == []
    assert table.take_back().look() == ["undo"]
    assert table.watched("draw") == ["draw 3d"]


@pytest.mark.parametrize(
    ("moves", "lifted", "partner", "pair"),
    [
        ([], "6d", "7c", "6d+7c"),
        (["draw", "draw", "draw"], "8c", "5s", "8c+5s"),
        (["draw", "draw", "draw"], "5s", "8c", "8c+5s"),
    ],
)
def test_a_card_that_lies_on_its_partner_is_a_move_half_made(moves, lifted, partner, pair):
    table = dealt()
    table.watched(*moves)
    assert table.take(lifted).look({partner: clear(lifted)}) == []
    assert table.take(partner).look() == [pair]


def test_a_fan_names_every_card_of_the_draw():
    table = dealt("king-tut")
    view = table.play("draw").view()
    table.follower.see(replace(view, piles={"waste": tuple(map(clear, ["3c", "3d", "5s"]))}))
    assert table.follower.position.waste == table.position.waste


def test_a_camera_that_comes_back_to_a_changed_table_claims_no_moves():
    table = dealt()
    table.watched("draw")
    assert table.restart().look(continuous=False) == ["catch-up"]  # a drawn pair leaves no trace
    assert table.play("draw", "draw").look(continuous=False, steady=False) == []
    assert table.look() == ["catch-up"]
    assert table.follower.stock_range[0] <= 21 <= table.follower.stock_range[1]


def after_a_gap(*moves):
    table = dealt()
    assert table.play(*moves).restart().look(continuous=False) == ["catch-up"]
    return table


def test_a_card_that_a_half_made_move_uncovers_after_a_gap_is_no_draw():
    table = after_a_gap("Ks", "draw", "draw", "draw")
    assert table.take("5s").look(steady=False) == []
    assert table.take("8c").look() == ["8c+5s"]
    assert table.follower.position.waste == table.position.waste[-1:]


def test_cards_that_go_by_while_such_a_move_is_awaited_make_another_gap():
    table = after_a_gap("Ks", "draw", "draw", "draw")
    assert table.play("draw").look(steady=False) == []
    assert table.play("draw").look() == ["catch-up"]


@pytest.mark.parametrize(("draws", "move"), [(5, "As+Qh"), (6, "Kd")], ids=["a fresh pair", "a king"])
def test_a_top_card_that_may_have_gone_after_a_gap_is_not_said_to_be_drawn_on(draws, move):
    table = after_a_gap("Ks", *["draw"] * draws)
    assert table.watched(move) == ["catch-up"]
    assert table.follower.position.waste == table.position.waste[-1:]


def test_draws_are_told_again_once_no_fresh_pair_can_be_left():
    assert after_a_gap("Ks", "draw").watched("draw", "draw") == ["catch-up", "draw 5s"]


def test_no_foul_is_called_while_a_possible_partner_is_in_doubt():
    table = dealt()
    table.watched("5h+8c")
    table.play("draw").look({"3c": doubtful("3c 8h")})
    assert table.take("7h", "6d").look({"3c": doubtful("3c 8h")}) == ["lost"]


def test_the_same_deal_laid_again_after_its_end_is_a_new_game():
    table = dealt()
    table.follower.clear(every_card=True)
    assert (table.photo(), table.follower.deals, table.follower.position.score) == (["deal"], 2, 0)


def test_a_lifted_waste_card_is_no_redeal_though_the_stock_may_be_empty():
    table = dealt("relaxed")
    table.play("Ks", "draw").look(continuous=False)
    table.watched("draw", "draw")
    assert table.take("5s").look(steady=False) == []
    assert table.take("8c").look() == ["8c+5s"]


def test_swaps_are_confirmed_by_the_camera_and_are_no_foul_and_no_new_deal():
    table = dealt(
        deal=next(
            deal for deal in map(shuffled, range(99)) if dealt(deal=deal).follower.deal_quality.needs_swaps
        )
    )
    table.follower.plan_swaps()
    for swap in table.follower.swaps:
        whole = table.position
        assert table.take(str(whole.pyramid[swap[0]])).look() == []
        table.position = swapped(whole, [swap])
        assert table.restart().look() == ["correction"]
    assert (table.follower.position.pyramid, table.follower.deals) == (table.position.pyramid, 1)
    assert table.follower.is_helped
    assert table.watched("draw")[0].startswith("draw")
    assert table.follower.is_whole


@pytest.mark.parametrize("is_a_draw", [False, True])
def test_a_new_top_card_is_asked_about_while_the_old_one_may_be_half_played(is_a_draw):
    table = after_a_gap("Ks", "draw", "draw", "draw")
    assert (table.play("draw") if is_a_draw else table.take("5s")).look() == ["question"]
    answer = told(table.follower.carry_on()) if is_a_draw else table.take("8c").look()
    assert answer == ["draw Qh" if is_a_draw else "8c+5s"]


def test_a_fresh_pair_that_was_drawn_before_a_restart_is_no_foul():
    table = dealt()
    table.watched(*["draw"] * 5)
    table.restart().look({"As": doubtful("As")}, continuous=False)
    table.look()
    assert table.watched("As+Qh") in (["As+Qh"], ["catch-up"])


def test_a_waste_that_vanishes_after_a_gap_is_not_said_to_have_paired_with_the_hand():
    table = dealt(deal=DEAL.replace("3c 3d 5s Qh As", "Qh As 3c 3d 5s"))
    table.play("Ks", "draw", "draw").look(continuous=False)
    assert table.watched("As+Qh") == ["catch-up"]
    assert table.follower.stock_range[1] >= len(table.position.stock)
