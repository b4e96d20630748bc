"""The log of results, and Tut's Tomb series."""

import re


def play_series(player, *scores):
    player.post("/patience/series", deals=len(scores))
    for begun, score in enumerate(scores):
        player.post("scores", score=score, deals_begun=begun)


def test_each_rule_set_has_its_own_log(player):
    for rules, moves in [("standard", []), ("standard", ["2d+Jc"]), ("standard,cover_pair", ["2d+Jc"])]:
        player.deal(30, rules)
        player.play(*moves)
        player.post("end")
    player.deal(30)  # Unfinished, so it is not counted.
    player.open("/patience/results?rules=standard")
    assert "Played2 Won0% Mean score1.0" in player.text
    player.open("/patience/results")
    assert "Standard (cover pair) Played1 Won0% Mean score2.0" in player.text


def test_a_long_log_comes_in_pages(player):
    play_series(player, *[7] * 30, 9)
    player.open("/patience/results")
    assert player.text.count("Score only") == 30
    assert re.search(r'href="/patience/results\?skip=30&amp;rules=[\w-]+">Older', player.html)
    player.open("/patience/results?skip=30")
    assert player.text.count("Score only") == 1


def test_a_series_is_played_against_the_personal_best(player):
    play_series(player, 10, 20)
    assert "A new personal best" in player.text
    play_series(player, 28, 28, 28)  # Of another length, so no rival.
    play_series(player, 12, 14)
    assert "4 short of your best" in player.text
    assert "This series 26 Best before it 30" in player.text
    player.open("/patience/series")
    assert "Personal best30 of 56 Series played2" in player.text
    assert "Your totals" in player.text


def test_a_deal_left_unfinished_counts_as_it_stands_once_the_player_has_agreed(player, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 29)
    player.post("/patience/series", deals=2)
    series = player.address
    player.post("/patience/deals", rules="tuts-tomb")
    player.play("2d+Jc")
    asked = player.refused("/patience/deals", 409, rules="tuts-tomb")
    assert asked == "Deal 1 of your series is still in play. End it, with its score of 2?"
    assert not player.saved.ended
    player.post("/patience/deals?confirmed=yes", rules="tuts-tomb")
    assert "Deal 2 of 2" in player.text
    player.post("end")
    assert "part of a series" in player.refused("reopen")
    player.open(series)
    assert "A new personal best Total2" in player.text


def test_a_picked_deal_and_other_rules_stay_out_of_the_series(player):
    player.post("/patience/series", deals=2)
    for fields in ({"number": 30}, {"winnable": ""}, {"passes": 2}):
        if "passes" not in fields:
            assert "does not count in your series" in player.refused(
                "/patience/deals", rules="tuts-tomb", **fields
            )
        player.post("/patience/deals?confirmed", rules="tuts-tomb", **fields)
        assert player.saved.series is None


def test_a_mistyped_score_can_be_struck_out_until_the_next_series(player):
    play_series(player, 10, 2)
    player.post(f"/patience/games/{player.games.latest().id}/delete")
    player.post("scores", score=20, deals_begun=1)
    assert "Total30" in player.text
    last = player.games.latest().id
    player.post("/patience/series", deals=2)
    assert "earlier series" in player.refused(f"/patience/games/{last}/delete")


def test_a_series_refuses_what_cannot_be(player):
    assert "from 1 to 50" in player.refused("/patience/series", deals=51)
    player.post("/patience/series", deals=1)
    assert "under way" in player.refused("/patience/series", deals=1)
    assert "0 to 28 (P9)" in player.refused("scores", score=29, deals_begun=0)
    player.post("scores", score=5, deals_begun=0)
    assert "moved on" in player.refused("scores", 409, score=5, deals_begun=0)


def test_deleting_a_series_keeps_its_games(player):
    play_series(player, 10, 28)
    player.post("delete")
    player.open("/patience/results")
    assert "Played2 Won50% Mean score19.0" in player.text
