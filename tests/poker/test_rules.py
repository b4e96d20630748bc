"""One test or more for each numbered rule of seeds/rulebooks/poker.md."""

import pytest

from pyramid_core import InputError
from pyramid_core.poker import Game, IllegalAction, Rules, Seat, rank, settle
from pyramid_core.poker.actions import (
    AllowRebuys,
    Arrange,
    Bet,
    Call,
    Check,
    Deal,
    End,
    Flip,
    Fold,
    Forfeit,
    Join,
    Leave,
    Paid,
    Raise,
    Rebuy,
    Show,
    SitIn,
    SitOut,
    Void,
    Winners,
)

BEST = "As / Kd Kc / 2c 3c 4c"
GOOD = "Qs / 9d 9c / 5h 6d 7s"
POOR = "8s / Jd 2h / Th 3d 5s"
TWINS = ("Ac / Kc Qc / 2c 5d 9d", "Ah / Kh Qh / 2h 5s 9s")


def scored(stacks=None, **rules):
    """A hand with no cards, just dealt by the last player named."""
    game = Game(stacks or {"Ann": 20, "Bo": 20, "Cy": 20}, Rules(**rules))
    game.play(Deal())
    return game


def laid(stacks=None):
    """Ann, Bo and Cy with their pyramids laid, best to worst, and nothing flipped."""
    pyramids = {"Ann": BEST, "Bo": GOOD, "Cy": POOR}
    game = Game(stacks or dict.fromkeys(pyramids, 20))
    game.play(Deal(pyramids), *(Arrange(name, cards) for name, cards in pyramids.items()))
    return game


def options(game):
    return [action.do for action in game.legal_actions()]


def check_down(game):
    while game.hand and game.hand.turn:
        game.play(game.legal_actions()[0])


def winners(*pyramids):
    ruling = settle([Seat(name, cards) for name, cards in zip("ABC", pyramids, strict=False)], pot=18)
    return ["".join(third.winners) for third in ruling.pots[0].thirds]


def test_k1_everyone_antes():
    game = scored(ante=2)
    assert game.hand.pot == 6
    assert set(game.table.stacks.values()) == {18}


@pytest.mark.parametrize(("deal", "most"), [(6, 8), (7, 7), (8, 6)])
def test_k1_each_variant_has_its_largest_table(deal, most):
    game = Game({f"P{seat}": 5 for seat in range(most)}, Rules(deal=deal))
    game.play(game.table.shuffled_deal(seed=1))
    assert len({card for seat in game.hand.seats for card in seat.dealt}) == deal * most
    with pytest.raises(InputError, match=f"takes 2 to {most} players"):
        Game({f"P{seat}": 5 for seat in range(most + 1)}, Rules(deal=deal))


def test_k1_burnt_cards_stay_hidden():
    game = Game({"Ann": 5, "Bo": 5}, Rules(deal=7))
    game.play(Deal({"Ann": f"{BEST} Jh", "Bo": f"{GOOD} Ts"}), Arrange("Ann", BEST), Arrange("Bo", GOOD))
    check_down(game)
    story = " ".join(game.history())
    assert "Ann lays a pyramid and burns 1." in story
    assert "A♠" in story
    assert "J♥" not in story


def test_k2_no_row_need_beat_another():
    game = laid()
    game.play(Arrange("Ann", "2c / Kd Kc / As 3c 4c"))
    assert str(game.hand.seat("Ann").pyramid) == "2c / Kd Kc / As 3c 4c"


def test_k2_first_flip_locks_every_pyramid():
    game = laid()
    game.play(Flip("Ann", 0))
    with pytest.raises(IllegalAction, match="locked"):
        game.play(Arrange("Bo", "9d / Qs 9c / 5h 6d 7s"))


def test_k2_only_the_cards_dealt_can_be_laid():
    with pytest.raises(IllegalAction, match="Ann was not dealt Ah"):
        laid().play(Arrange("Ann", "Ah / Kd Kc / 2c 3c 4c"))


@pytest.mark.parametrize(("deal", "ways"), [(6, 60), (7, 420), (8, 1680)])
def test_k2_ways_to_burn_and_lay(deal, ways):
    game = Game({"Ann": 5, "Bo": 5}, Rules(deal=deal))
    game.play(game.table.shuffled_deal(seed=1))
    assert len(set(game.legal_actions())) == ways


def test_k3_lead_moves_one_seat_a_round_through_the_dealer():
    game = laid()
    check_down(game)
    flippers = "".join(action.player[0] for action in game.actions if isinstance(action, Flip))
    assert flippers == "ABC BCA CAB ABC BCA CAB".replace(" ", "")


def test_k3_folded_seat_passes_the_lead_and_still_counts():
    game = scored()
    game.play(Bet("Ann"), Fold("Bo"), Call("Cy"))
    leads = []
    while game.hand.turn:
        leads.append(game.hand.lead)
        game.play(*game.hand.checks_round())
    assert leads == ["Cy", "Cy", "Ann", "Cy"]


def test_k3_a_card_is_flipped_once():
    game = laid()
    game.play(Flip("Ann", 0), Flip("Bo", 0), Flip("Cy", 0))
    game.play(*game.hand.checks_round())
    with pytest.raises(IllegalAction, match="already face up"):
        game.play(Flip("Bo", 0))


def test_k4_no_betting_after_the_sixth_reveal():
    game = laid()
    check_down(game)
    assert sum(isinstance(action, Check) for action in game.actions) == 5 * 3
    assert isinstance(game.actions[-1], Flip)


def test_k4_one_bet_and_three_raises_heads_up_too():
    game = scored({"Ann": 20, "Bo": 20})
    game.play(Bet("Ann"), Raise("Bo"), Raise("Ann"), Raise("Bo"))
    assert (options(game), game.hand.raises_left) == (["call", "fold"], 0)
    with pytest.raises(IllegalAction, match="capped"):
        game.play(Raise("Ann"))
    game.play(Call("Ann"))
    assert (game.hand.pot, game.hand.round, game.hand.turn) == (10, 2, "Bo")


def test_k4_check_raising_is_allowed():
    game = scored()
    game.play(Check("Ann"), Bet("Bo"), Call("Cy"), Raise("Ann"))
    assert (game.hand.turn, game.hand.to_call) == ("Bo", 1)


def test_k4_all_in_lead_leaves_the_first_word_to_the_next_able():
    game = scored({"Ann": 1, "Bo": 9, "Cy": 9})
    assert (game.hand.lead, game.hand.turn) == ("Ann", "Bo")


@pytest.mark.parametrize("cap", [0, 1, 5])
def test_k4_a_table_may_choose_another_cap(cap):
    game = scored(raises=cap)
    game.play(Bet(game.hand.turn))
    for left in range(cap, 0, -1):
        assert game.hand.raises_left == left
        game.play(Raise(game.hand.turn))
    assert (game.hand.raises_left, options(game)) == (0, ["call", "fold"])


def test_k4_the_bet_may_double_from_the_fourth_round():
    game, costs = scored(bet=2, double_bet=True), []
    for _ in range(5):
        game.play(Bet(game.hand.turn))
        costs.append(game.hand.to_call)
        game.play(*game.hand.everyone_calls())
    assert costs == [2, 2, 2, 4, 4]


def test_k4_with_no_ante_a_hand_may_have_no_pot():
    game = scored(ante=0)
    check_down(game)
    game.play(Winners([]))
    assert (game.table.hands_played, set(game.table.nets.values())) == (1, {0})
    assert game.history()[-1] == "The showdown. Nothing was bet, so nothing is won."
    assert Game.from_json(game.to_json()).table == game.table


def test_k4_raises_left_is_right_after_an_opening_all_in_of_under_half_a_bet():
    game = scored({"Ann": 2, "Bo": 50, "Cy": 50}, bet=4)
    game.play(Bet("Ann"))
    for left in (4, 3, 2, 1):
        assert game.hand.raises_left == left
        game.play(Raise(game.hand.turn))
    assert (game.hand.raises_left, options(game)) == (0, ["call", "fold"])


def test_k5_each_row_takes_a_third():
    pyramids = {"A": "As / 7d 2c / 9h 5d 3s", "B": "Ks / Qd Qc / 9c 5s 2d", "C": "4s / 8d 2h / 6h 6d 6s"}
    ruling = settle([Seat(name, cards) for name, cards in pyramids.items()], pot=12)
    assert ruling.payouts == {"A": 4, "B": 4, "C": 4}


def test_k6_bottom_rows_in_order():
    ladder = ["Ah Kh Qh", "Ah 2h 3h", "Ac Ad Ah", "2c 2d 2h", "Ac Kd Qh", "2c 3d 4h", "Ac 2d 3h", "Ah Kh Jh"]
    ladder += ["5h 3h 2h", "Ac Ad Kh", "Ac Ad 2h", "2c 2d Ah", "Ac Kd Jh", "Kc Ad 2h", "5c 3d 2h"]
    ranks = [rank(row) for row in ladder]
    assert ranks == sorted(set(ranks), reverse=True)


def test_k6_king_ace_two_is_no_straight():
    assert rank("Kc Ad 2h").category == "high card"


def test_k6_middle_has_no_straights_or_flushes():
    assert rank("Ah Kh") == rank("Ac Kd") < rank("2c 2d")
    assert rank("9h 8h") < rank("Tc 2d")


def test_k6_suits_never_break_ties():
    assert rank("As") == rank("Ac")
    assert rank("Ks 9s 4s") == rank("Kd 9d 4d")


def test_k7_tie_on_top_goes_to_the_middle():
    seats = [Seat("Ann", "As / Kd 9c / 2c 3c 4c"), Seat("Bo", "Ah / 4d 4h / Js 8h 5d")]
    assert settle(seats, pot=12).pots[0].thirds[0].reason == (
        "Top: Ann and Bo tie on aces; Bo's middle, pair of fours, beats king-nine (K7). $4 to Bo."
    )


def test_k7_tie_on_top_and_middle_goes_to_the_bottom():
    assert winners("As / Kd 9c / 2c 3c 4c", "Ah / Kh 9h / Js 8h 5d") == ["A", "A", "A"]


def test_k7_only_those_still_tied_go_on():
    assert winners("As / Kd 9c / 2c 7d 4c", "Ah / Qh 9h / Js 8h 5d", "2s / 6c 6d / Tc Td Th") == [
        "A",
        "C",
        "C",
    ]


def test_k7_tie_never_wraps_upward():
    assert winners("As / Kd Kc / 2c 5d 9d", "3h / 4h 7h / 2h 5s 9s") == ["A", "A", "AB"]
    assert winners("As / Kd Qc / 2c 5d 9d", "3h / Kh Qh / 2h 5s 9s") == ["A", "AB", "AB"]


@pytest.mark.parametrize(
    ("pot", "thirds"), [(9, [3, 3, 3]), (10, [3, 3, 4]), (11, [3, 4, 4]), (1, [0, 0, 1])]
)
def test_k8_first_odd_chip_goes_with_the_bottom_and_second_with_the_middle(pot, thirds):
    ruling = settle([Seat("Ann", BEST), Seat("Bo", GOOD)], pot=pot)
    assert [third.chips for third in ruling.pots[0].thirds] == thirds
    assert ("with the odd chip" in str(ruling)) == bool(pot % 3)


@pytest.mark.parametrize(
    ("pot", "payouts"), [(12, [4, 4, 4]), (13, [5, 4, 4]), (14, [5, 5, 4]), (3, [1, 1, 1])]
)
def test_k8_level_hands_never_differ_by_more_than_a_chip(pot, payouts):
    level = ("Ks / Qd 8c / 3c 6d Th", "Kh / Qc 8d / 3d 6h Ts", "Kd / Qs 8h / 3h 6s Tc")
    ruling = settle([Seat(name, cards) for name, cards in zip("ABC", level, strict=True)], pot)
    assert (list(ruling.payouts.values()), ruling.depends_on_dealer) == (payouts, pot % 3 > 0)
    assert all(sum(third.payouts.values()) == third.chips for third in ruling.pots[0].thirds)
    assert f"With the top and middle, that is ${pot}: " in str(ruling)


def test_k8_odd_chips_of_a_split_go_from_the_dealers_left():
    ruling = settle([Seat("Bo", TWINS[0]), Seat("Ann", TWINS[1])], pot=9)
    assert ruling.payouts == {"Bo": 5, "Ann": 4}
    assert ruling.depends_on_dealer
    assert not settle([Seat("Bo", TWINS[0]), Seat("Ann", TWINS[1])], pot=12).depends_on_dealer


@pytest.mark.parametrize("pot", [12.0, 12.5, "12", True])
def test_k8_money_is_whole_chips(pot):
    with pytest.raises(InputError, match="whole number of chips"):
        settle([Seat("Ann", BEST), Seat("Bo", GOOD)], pot=pot)


def test_k9_short_player_plays_for_what_they_matched():
    ruling = settle([Seat("Ann", BEST, 2), Seat("Bo", GOOD, 6), Seat("Cy", POOR, 6)])
    assert ruling.payouts == {"Ann": 6, "Bo": 8, "Cy": 0}
    assert [(pot.name, pot.chips) for pot in ruling.pots] == [("Main pot", 6), ("Side pot", 8)]


def test_k9_layers_with_the_same_contenders_are_one_pot():
    ruling = settle([Seat("Ann", BEST, 5), Seat("Bo", GOOD, 5), Seat("Cy", None, 2), Seat("Di", None, 3)])
    assert [pot.chips for pot in ruling.pots] == [15]


def test_k9_uncalled_bet_goes_back():
    ruling = settle([Seat("Ann", BEST, 3), Seat("Bo", GOOD, 5)])
    assert (ruling.returned, ruling.payouts) == ({"Bo": 2}, {"Ann": 6, "Bo": 2})


def test_k9_player_short_of_the_ante_keeps_flipping():
    game = Game({"Ann": 1, "Bo": 9}, Rules(ante=3))
    game.play(Deal({"Ann": BEST, "Bo": GOOD}), Arrange("Ann", BEST), Arrange("Bo", GOOD))
    check_down(game)
    assert [action.do for action in game.actions[3:]] == ["flip"] * 12
    assert game.table.stacks == {"Ann": 2, "Bo": 8}


def test_k9_all_in_for_half_a_bet_reopens_and_counts_toward_the_cap():
    game = scored({"Ann": 50, "Bo": 50, "Cy": 7}, bet=4)
    game.play(Bet("Ann"), Call("Bo"), Raise("Cy"))
    assert (options(game), game.hand.to_call, game.hand.raises_left) == (["call", "raise", "fold"], 2, 2)


def test_k9_all_in_for_less_does_not_reopen():
    game = scored({"Ann": 50, "Bo": 50, "Cy": 6}, bet=4)
    game.play(Bet("Ann"), Call("Bo"), Raise("Cy"))
    assert (options(game), game.hand.to_call, game.hand.raises_left) == (["call", "fold"], 1, 3)
    with pytest.raises(IllegalAction, match="does not reopen"):
        game.play(Raise("Ann"))


def test_k9_betting_stops_when_one_player_has_chips():
    game = scored({"Ann": 2, "Bo": 9})
    game.play(Bet("Ann"))
    assert options(game) == ["call", "fold"]
    game.play(Call("Bo"))
    assert game.hand.phase == "showdown"


def test_k10_last_player_in_takes_everything_without_showing():
    game = scored()
    game.play(Bet("Ann"), Call("Bo"), Raise("Cy"), Fold("Ann"), Fold("Bo"))
    assert game.table.stacks == {"Ann": 18, "Bo": 18, "Cy": 24}
    assert "without showing" in str(game.table.last_hand.ruling)


def test_k10_folded_player_cannot_have_paid_most():
    with pytest.raises(InputError, match=r"Cy folded, so cannot have paid \$6"):
        settle([Seat("Ann", BEST, 5), Seat("Bo", GOOD, 5), Seat("Cy", None, 6)])


def test_k10_everyone_cannot_fold():
    with pytest.raises(InputError, match="everyone folded"):
        settle([Seat("Ann", None), Seat("Bo", None)], pot=4)


def test_k11_button_moves_on_and_passes_over_a_player_who_is_out():
    game = Game({"Ann": 1, "Bo": 9, "Cy": 9})
    game.play(Paid({"Ann": 1, "Bo": 1, "Cy": 1}), Winners([("Bo", "Bo", "Cy")]))
    assert (game.table.dealer, game.table.dealt_in) == ("Bo", ("Cy", "Bo"))


def test_k11_last_player_with_chips_wins():
    game = laid({"Ann": 9, "Bo": 1, "Cy": 1})
    check_down(game)
    assert (game.table.winner, game.legal_actions()) == ("Ann", [])
    with pytest.raises(IllegalAction, match="the game is over"):
        game.play(Deal())


@pytest.mark.parametrize("action", [Rebuy("Ann", 5), Join("Di", 5), SitOut("Ann"), Leave("Ann")])
def test_k11_changes_between_hands_are_table_options(action):
    with pytest.raises(IllegalAction, match="K11"):
        Game({"Ann": 9, "Bo": 9}).play(action)
    with pytest.raises(IllegalAction, match="must wait"):
        scored(rebuys=True, joining=True, leaving=True).play(action)


def test_k11_rebuying_joining_sitting_out_and_leaving():
    game = Game({"Ann": 9, "Bo": 9, "Cy": 9}, Rules(rebuys=True, joining=True, leaving=True))
    game.play(Rebuy("Ann", 5), Join("Di", 7, after="Ann"), SitOut("Bo"))
    assert game.table.dealt_in == ("Ann", "Di", "Cy")
    game.play(Deal(), Bet("Ann"), Fold("Di"), Fold("Cy"), SitIn("Bo"), Leave("Di"))
    assert game.table.dealt_in == ("Bo", "Cy", "Ann")
    assert game.table.nets == {"Ann": 2, "Di": -1, "Bo": 0, "Cy": -1}


def test_k11_game_can_end_early_at_the_present_stacks():
    game = scored()
    game.play(Bet("Ann"), Fold("Bo"), Fold("Cy"), End())
    assert game.table.is_over
    assert game.table.nets == {"Ann": 2, "Bo": -1, "Cy": -1}


def test_k12_misdeal_is_void_and_the_button_stays():
    game = Game({"Ann": 9, "Bo": 9, "Cy": 9})
    before = game.table
    game.play(Deal(), Bet("Ann"), Raise("Bo"), Void())
    assert game.table == before


def test_k12_cards_speak():
    game = scored({"Ann": 1, "Bo": 1})
    game.play(Flip("Bo", 0, "Ah"), Show({"Ann": BEST, "Bo": GOOD}))
    assert game.table.winner == "Ann"


def test_k12_card_flipped_early_is_that_players_next_flip():
    game = laid()
    game.play(Flip("Bo", 3, early=True), Flip("Ann", 0))
    assert game.hand.turn == "Cy"
    assert str(game.hand.seat("Bo").face_up[3]) == "5h"


def test_k12_action_out_of_turn_is_taken_back():
    game = scored()
    with pytest.raises(IllegalAction, match="it is Bo's turn"):
        game.play(Bet("Ann"), Call("Cy"))
    assert game.actions == (Deal(),)


def test_k12_rearranged_pyramid_is_folded():
    game = laid()
    game.play(Flip("Ann", 0), Forfeit("Ann"))
    check_down(game)
    assert game.table.stacks == {"Ann": 19, "Bo": 22, "Cy": 19}


@pytest.mark.parametrize("absent", ["Ann", "Cy"])
def test_k11_one_who_misses_a_hand_pays_nothing_and_the_button_moves_as_usual(absent):
    game = Game({"Ann": 9, "Bo": 9, "Cy": 9}, dealer="Cy")
    game.play(Deal(without=[absent]))
    game.play(Fold(game.hand.turn))
    assert (game.table.nets[absent], game.table.dealer) == (0, "Ann")
    assert f"without {absent}" in game.history()[0]
    for without, complaint in ((["Ann", "Bo"], "two players"), (["Di"], "not among those")):
        with pytest.raises(IllegalAction, match=complaint):
            game.play(Deal(without=without))


def test_k11_rebuys_can_be_allowed_until_the_game_is_ended():
    game = Game({"Ann": 1, "Bo": 1})
    game.play(Deal(), Winners([["Ann"] * 3]))
    assert game.table.is_over
    game.play(AllowRebuys(), Rebuy("Bo", 5), End())
    with pytest.raises(IllegalAction, match="over"):
        game.play(AllowRebuys())
