import pytest

from tests.companion.night.host import AS_JSON, numbered, pyramids, words

ANN, BO = "As / Kd Kc / 2c 3c 4c", "Qh / Ad Ah / 5s 7d 9h"
TIED = ("As / Kd Kc / 2c 3d 4h", "Ah / Ks Kh / 2d 3h 4s", "5c / 6d 8h / 9s Jd Qc")


@pytest.fixture
def rule(client):
    def rule(*texts, **form):
        names = numbered("name", ("Ann", "Bo", "Cy")[: len(texts)])
        data = {"currency": "$", **names, **pyramids(*texts), **form}
        answer = client.post("/poker/pot", data=data, headers=AS_JSON)
        return words(answer) if answer.status_code == 200 else answer.json["error"]

    return rule


@pytest.mark.parametrize(
    ("form", "takings"),
    [
        ({"pot": "12"}, "Ann $8, Bo $4"),
        ({"pot": " $12 "}, "Ann $8, Bo $4"),
        ({"pot": "12,50"}, "Ann $8.50, Bo $4"),
        ({"pot": "12.50 €"}, "Ann €8.50, Bo €4"),
        ({"pot": "1,200"}, "Ann $800, Bo $400"),
        ({"pot": "12", "currency": "CHF"}, "Ann 8 CHF, Bo 4 CHF"),
        ({"pot": "10", "chip": "0.25"}, "Ann $6.75, Bo $3.25"),
        ({"pot": "100", "chip": "5"}, "Ann $65, Bo $35"),
    ],
)
def test_a_pot_is_ruled_on_however_it_is_typed(rule, form, takings):
    assert f"In all {takings}." in rule(ANN, BO, **form)


def test_k9_an_all_in_makes_a_side_pot_and_folded_chips_stay_in(rule):
    ruling = rule(
        ANN, BO, TIED[2], **{"all-in": "on"}, **numbered("paid", (2, 5, 5, 3)), **{"folded-3": "on"}
    )
    assert "Main pot of $8" in ruling
    assert "Side pot of $7, between Bo and Cy" in ruling


def test_k8_the_dealer_is_asked_for_only_when_an_odd_chip_depends_on_it(rule):
    assert "In all Ann $6, Bo $6." in rule(*TIED, pot="12")
    assert "Who dealt?" in rule(*TIED, pot="9")
    assert "In all Ann $5, Bo $4." in rule(*TIED, pot="9", dealer=2)
    assert "In all Bo $5, Ann $4." in rule(*TIED, pot="9", dealer=0)


def test_a_name_left_from_the_last_pot_is_left_out_and_said_to_be(rule):
    assert "Left out, with no cards: Cy." in rule(ANN, BO, None, pot="12")


def test_k10_the_last_player_in_need_not_show(rule):
    assert "without showing" in rule(None, BO, pot="5", **{"folded-1": "on"})


@pytest.mark.parametrize(
    ("texts", "form", "complaint"),
    [
        ((ANN,), {"pot": "5"}, "at least two pyramids"),
        ((ANN, None), {"pot": "5"}, "Bo has no cards yet"),
        ((ANN, BO), {"pot": "5", "players": "Ann, Bo", "name-1": ""}, "Say whose each pyramid is"),
        ((ANN, "Qh Ad"), {"pot": "5"}, "Bo: a pyramid has six cards, not 2"),
        ((ANN, ANN), {"pot": "5"}, "appears twice"),
        ((ANN, BO), {}, "The pot is needed"),
        ((ANN, BO), {"pot": "1O"}, "The pot: 1O is not an amount"),
        ((ANN, BO), {"pot": "9" * 30}, "cannot be more than"),
        ((ANN, BO), {"pot": "12", "chip": "5"}, "cannot be made of chips worth $5"),
        ((ANN, BO), {"pot": "12", "chip": "0"}, "must be worth from 0.01"),
        ((ANN, BO), {"all-in": "on", "paid-0": "3"}, "What Bo paid is needed"),
        ((ANN, BO), {"pot": "5", "name-1": "ann"}, "Two players are called ann"),
        ((ANN, BO), {"pot": "5", "folded-0": "on", "folded-1": "on"}, "Everyone folded"),
    ],
)
def test_a_mistake_is_named(rule, texts, form, complaint):
    assert complaint in rule(*texts, **form)


@pytest.mark.parametrize("body", [b"", b"not a picture"])
def test_what_is_not_a_picture_is_refused(client, body):
    answer = client.post("/poker/pot/read", data=body, headers=AS_JSON)
    assert (answer.status_code, "picture" in answer.json["error"]) == (400, True)
