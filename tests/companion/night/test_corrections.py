import threading

import pytest

from companion.night import corrections
from companion.store.nights import StaleError
from pyramid_core.poker.showdown import settlement
from tests.companion.night.host import numbered, pyramids, winners, words

FIVE_EACH = numbered("paid", "555")
SIX_EACH = numbered("paid", "666")


@pytest.fixture
def host(host):
    """Ann took the first hand, and Bo the second."""
    host.start(["Ann", "Bo", "Cy"], rebuys="on").hand("5", "Ann")
    host.hand("2", "Bo")
    return host


def test_a_correction_carries_through_the_later_hands_and_the_one_being_played(host):
    host.do("rename", player="Cy", name="Cyd")
    host.tap("deal", "bet")
    host.do("hands/1", **FIVE_EACH, **winners("Cy"))
    assert host.night.table.nets == {"Ann": -7, "Bo": -1, "Cyd": 8}
    assert host.night.table.hand.pot == 4
    assert "Corrected: Cy takes $15." in host.see("/history")


def test_one_who_has_left_is_owed_the_corrected_stack(host):
    host.do("leave", player="Cy")
    host.do("hands/1", **FIVE_EACH, **winners("Cy"))
    assert (host.ledger[-1].summary, host.night.table.nets["Cy"]) == ("Cy leaves with $28.", 8)


def test_a_correction_is_appended_and_can_be_undone(host, database):
    def entries():
        with database.read() as sql:
            return list(map(tuple, sql.execute("SELECT * FROM night_entries")))

    before, ledger = entries(), host.ledger
    host.do("hands/1/void")
    assert host.stacks == [18, 24, 18]
    assert entries()[: len(before)] == before
    host.do("undo")
    assert host.ledger == ledger


def test_other_amounts_give_the_showdown_for_their_own_pots_and_save_nothing_yet(host):
    before = host.night
    page = host.send("hands/1/correction", **numbered("paid", "772"), folded_2="on")
    assert "Pot: $16 top Ann Bo middle" in words(page)
    assert host.night == before
    cards = pyramids("As / Kd Kc / 2c 3c 4c", "Qh / Ad Ah / 5s 7d 9h")
    host.do("hands/1", **numbered("paid", "772"), folded_2="on", owner=["Ann", "Bo"], **cards)
    assert host.ledger[1].result.payouts == {"Ann": 11, "Bo": 5, "Cy": 0}


def test_a_void_hand_can_be_entered_again(host):
    host.do("hands/1/void")
    assert "Pot: $3" in host.see("/hands/1/correction")
    host.do("hands/1", **FIVE_EACH, **winners("Ann"))
    assert host.stacks == [28, 19, 13]


def short_game(host):
    """Bo is all in for $4 in hand 2, having won nothing in hand 1."""
    host.start(["Ann", "Bo", "Cy"], buy_in="10").hand("6", "Ann", "Ann", "Cy")
    host.hand("6", "Cy")
    return host


def test_a_later_hand_that_could_not_have_been_played_stands_with_an_adjustment(host):
    played = short_game(host).ledger[2].result
    host.do("hands/1", **SIX_EACH, **winners("Bo", "Ann", "Cy"))
    assert (host.ledger[3].result, host.stacks) == (played, [10, 0, 20])
    assert host.night.table.nets == {"Ann": -6, "Bo": -4, "Cy": 10}
    history = host.see("/history")
    assert (
        "hand 2 stands as played, with the stacks of the time. Carried to the settling up: Ann -$6, Bo +$6."
        in history
    )
    assert "Bo $10 $0 +$6 −$4" in history
    assert "Step through it" in host.see("/hands/2")
    host.do("adjustments")
    assert (host.stacks, host.night.table.nets["Bo"]) == ([4, 6, 20], -4)


def test_correcting_a_hand_back_leaves_no_adjustment(host):
    table = short_game(host).night.table
    host.do("hands/1/void")
    assert host.night.table.nets == {"Ann": -6, "Bo": -4, "Cy": 10}
    host.do("hands/1", **SIX_EACH, **winners("Ann", "Ann", "Cy"))
    assert (host.night.table, len(host.ledger)) == (table, 3)


def test_a_correction_that_would_have_ended_the_game_leaves_debts_to_settle(host):
    host.do("hands/1", **numbered("paid", ["20"] * 3), **winners("Ann"))
    assert host.night.table.nets == {"Ann": 38, "Bo": -16, "Cy": -22}
    assert "Cy owes $15 but has only $13" in host.refused("adjustments")


def test_the_hand_being_played_stands_too(host):
    short_game(host).tap("deal", "bet")
    host.do("hands/2", **numbered("paid", "466"), **winners("Bo"), **winners("Cy", pot=1))
    assert (host.night.table.dealt_in, host.night.table.hand.pot) == (("Ann", "Cy"), 3)
    assert host.night.table.nets == {"Ann": 0, "Bo": 2, "Cy": -2}


def test_a_finished_freezeout_stays_finished_unless_its_last_hand_is_corrected(host):
    host.start(["Ann", "Bo"], buy_in="10", stack_1="30").hand("5", "Bo")
    host.hand("5", "Bo")
    host.do("hands/2/void")
    assert not host.night.table.is_over
    host.do("undo")
    host.do("hands/1/void")
    assert (host.night.table.is_over, host.night.payments) == (True, (("Ann", "Bo", 5, False),))


def test_a_preview_says_what_changes_for_whom_and_saves_nothing(host):
    before = short_game(host).night
    page = words(host.send("hands/1", **SIX_EACH, **winners("Bo", "Ann", "Cy"), preview="on"))
    assert "Ann Net $0 −$6 Adjustment $0 −$6 Bo Net −$10 −$4 Adjustment $0 +$6 New in" in page
    assert host.night == before


def test_amounts_that_make_other_pots_ask_for_the_showdown_again(host):
    before, form = host.night, {**numbered("paid", "772"), "folded-2": "on", **winners("Cy")}
    assert "change who is in the pots" in words(host.send("hands/1", **form, pots="012", preview="on"))
    assert host.night == before


def test_a_payment_that_is_unticked_after_its_hand_is_void_is_gone(host):
    host.start(["Ann", "Bo"]).hand("5", "Ann")
    host.do("end")
    host.do("payments", payment=0)
    host.do("hands/1/void")
    assert host.night.payments == (("Bo", "Ann", 5, True), ("Ann", "Bo", 5, False))
    host.do("payments", payment=0)
    assert "Nobody owes anything." in host.see()


@pytest.fixture
def final_stacks(host):
    """Bo's rebuy is a mistake."""
    host.start(["Ann", "Bo", "Cy"], scoring="stacks", rebuys="on", chip="1")
    host.do("rebuy", player="Bo", chips="20")
    return host


@pytest.mark.parametrize(
    ("left_with", "rest", "nets"), [(10, (45, 5), [25, -15, -10]), (70, (0, 0), [-20, -30, 50])]
)
def test_a_rebuy_can_be_struck_out_after_somebody_has_left(final_stacks, left_with, rest, nets):
    final_stacks.do("leave", player="Cy", chips=left_with)
    final_stacks.do("strike", entry=1)
    final_stacks.do("count", **numbered("stack", rest))
    assert list(final_stacks.night.table.nets.values()) == nets


def test_a_count_that_no_longer_adds_up_opens_the_night_and_is_offered_again(final_stacks, client):
    final_stacks.do("count", **numbered("stack", (45, 5, 30)))
    final_stacks.do("strike", entry=1)
    assert "$20 too much, so the night is open again" in final_stacks.see("/history")
    assert 'name="stack-0" value="45"' in client.get(final_stacks.address).text


def test_a_shared_difference_goes_with_the_rebuy_that_caused_it(final_stacks):
    final_stacks.do("count", **numbered("stack", (31, 7, 22)), share="on")
    final_stacks.do("strike", entry=1)
    assert (final_stacks.stacks, final_stacks.night.table.is_over) == ([31, 7, 22], True)


def test_later_hands_are_not_written_again(host, database):
    for _ in range(6):
        host.hand("1", "Ann", "Bo", "Cy")
    host.do("hands/1/void")
    with database.read() as sql:
        assert sql.execute("SELECT count(*) FROM night_entries WHERE event || books = ''").fetchone()[0] == 6
    assert [entry.table.stacks["Bo"] for entry in host.ledger] == [20, 20] + [24] * 7


def test_working_a_correction_out_blocks_nothing(host):
    def decide(night):
        tap = threading.Thread(target=host.tap, args=["deal"])
        tap.start()
        tap.join(30)
        return corrections.void_hand(night, host.nights.ledger(night), 1)

    with pytest.raises(StaleError):
        host.nights.change(host.night.id, host.night.version, decide)
    assert host.night.table.hand


def test_a_payment_that_was_made_survives_a_correction(host):
    host.do("end")
    made = host.night.payments[-1]
    host.do("payments", payment=len(host.night.payments) - 1)
    host.do("hands/1", **FIVE_EACH, **winners("Cy"))
    assert host.night.payments[0] == made._replace(made=True)
    owed = host.night.table.nets
    for payer, payee, chips, _ in host.night.payments:
        owed[payer], owed[payee] = owed[payer] + chips, owed[payee] - chips
    assert not any(owed.values())


def test_a_rebuy_can_be_struck_out(host):
    host.do("rebuy", player="Cy", chips="10")
    host.hand("1", "Ann")
    assert "Only a rebuy" in host.refused("strike", entry=1)
    host.do("strike", entry=3)
    assert host.stacks == [30, 18, 12]


def test_a_later_version_that_rules_otherwise_changes_no_stored_payout(host, client, monkeypatch):
    host.hand("3", "Ann", "Bo", "Cy")
    payouts = host.ledger[3].result.payouts
    monkeypatch.setattr(settlement, "third_of", lambda chips, row: chips * (row == 0))
    host.do("hands/1/void")
    assert host.ledger[3].result.payouts == payouts == {"Cy": 3, "Ann": 3, "Bo": 3}
    assert "takes $9" not in host.see("/hands/3")


def test_a_hand_s_page_tells_it_round_by_round(host):
    host.tap("deal", "checks-round", "bet", "fold", "fold")
    page = host.see("/hands/3")
    assert "Round 1 Cy checks. Ann checks. Bo checks. Round 2 Ann bets $1. Bo folds. Cy folds." in page
    assert "Ann $2 $4 +$2 $30" in page


@pytest.mark.parametrize("absent", [0, 2], ids=["the lead", "the dealer"])
def test_somebody_who_was_not_in_a_hand_can_be_left_out_of_it_and_put_back(host, client, absent):
    table, name = host.night.table, ["Ann", "Bo", "Cy"][absent]
    host.do("hands/1", **FIVE_EACH, **{f"absent-{absent}": "absent"}, **winners("Bo"))
    assert (name in host.ledger[1].result.paid, host.night.table.nets[name]) == (False, -2)
    assert (host.night.table.button, len(host.ledger)) == (table.button, 3)
    assert f"without {name}" in host.see("/hands/1")
    assert (
        f'name="absent-{absent}" value="absent" checked'
        in client.get(f"{host.address}/hands/1/correction").text
    )
    assert "needs two players" in host.refused("hands/1", **FIVE_EACH, absent_0="on", absent_1="on")
    host.do("hands/1", **FIVE_EACH, **winners("Ann"))
    assert host.night.table == table


def test_a_newcomer_s_buy_in_and_a_rebuy_can_be_mended_after_later_hands(host):
    host.do("join", name="Di", chips="50")
    host.do("rebuy", player="Cy", chips="10")
    host.hand("4", "Di")
    assert "Di Bought $50 $5 Has $62 $17" in words(host.send("mend", entry=3, chips="5", preview="on"))
    host.do("mend", entry=3, chips="5")
    host.do("mend", entry=4, chips="20")
    assert [player.bought for player in host.night.table.players] == [20, 20, 40, 5]
    assert host.night.table.nets["Di"] == 12
    assert "has an amount to mend" in host.refused("mend", entry=1, chips="5")


def test_what_somebody_left_with_can_be_mended_unless_later_departures_rule_it_out(final_stacks):
    final_stacks.do("leave", player="Cy", chips="3")
    final_stacks.do("leave", player="Bo", chips="40")
    assert "Bo cannot leave with $40: only $30" in final_stacks.refused("mend", entry=2, chips="50")
    final_stacks.do("mend", entry=2, chips="30")
    final_stacks.do("count", stack_0="10")
    assert final_stacks.night.table.nets == {"Ann": -10, "Bo": 0, "Cy": 10}


def test_one_who_is_owed_an_adjustment_is_not_shown_as_out_and_only_a_possible_move_is_offered(host):
    host.do("hands/1", **numbered("paid", ["20"] * 3), **winners("Ann"))
    assert "Move the adjustments" not in host.see()
    short_game(host).do("hands/1", **SIX_EACH, **winners("Bo", "Ann", "Cy"))
    assert "Bo $0 is owed $6" in host.see()
    assert "Move the adjustments" in host.see()
