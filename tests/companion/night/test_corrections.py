import pytest

from pyramid_core.poker import showdown
from tests.companion.night.host import numbered, pyramids, winners, words

FIVE_EACH = numbered("paid", "555")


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


def test_a_later_hand_that_could_not_have_been_played_is_named(host):
    conflict = host.refused("hands/1", **numbered("paid", ["20"] * 3), **winners("Ann"))
    assert "conflicts with hand 2: Bo and Cy would have had no chips" in conflict
    conflict = host.refused("hands/1", **numbered("paid", ["19"] * 3), **winners("Ann"))
    assert "conflicts with hand 2: Bo had only $1, so cannot have paid $2" in conflict


def test_a_later_all_in_is_recomputed_for_the_new_stack(host):
    host.tap("deal", *["checks-round"] * 4, "bet", "raise", "everyone-calls")
    host.do("showdown", **winners("Bo"))
    host.do("hands/1", **numbered("paid", ["16"] * 3), **winners("Ann", "Ann", "Bo"))
    assert host.ledger[3].result.paid == {"Cy": 2, "Ann": 3, "Bo": 3}
    assert host.ledger[3].summary == "Recomputed: Bo takes $8."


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
    monkeypatch.setattr(showdown, "third_of", lambda chips, row: chips * (row == 0))
    host.do("hands/1/void")
    assert host.ledger[3].result.payouts == payouts == {"Cy": 3, "Ann": 3, "Bo": 3}
    assert "takes $9" not in host.see("/hands/3")


def test_a_hand_s_page_tells_it_round_by_round(host):
    host.tap("deal", "checks-round", "bet", "fold", "fold")
    page = host.see("/hands/3")
    assert "Round 1 Cy checks. Ann checks. Bo checks. Round 2 Ann bets $1. Bo folds. Cy folds." in page
    assert "Ann $2 $4 +$2 $30" in page
