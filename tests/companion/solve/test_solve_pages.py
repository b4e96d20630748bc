"""The Solve pages, through their forms."""

import html
import io
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from companion.web import searches
from companion.web.solve import steps
from pyramid_core import Card, patience
from pyramid_core.patience.points import Challenge
from tests.vision.staging import jpeg, photograph, table_of

JSON = {"Accept": "application/json"}
WINNABLE = patience.numbered_deal(patience.winnable_deal("microsoft", 30), "microsoft")


def words(cards):
    return " ".join(map(str, cards))


def text(answer):
    assert answer.status_code == 200, answer.text
    plain = html.unescape(re.sub(r"<[^>]+>", "", answer.text.partition("<main")[2]))
    return " ".join(plain.replace("\ufe0e", "").split())


def link(answer, name):
    found = re.search(rf'id="{name}"[^>]* href="([^"]+)"', answer.text)
    return found and html.unescape(found[1])


def address(answer):
    return {
        name: value for name, (value,) in parse_qs(urlsplit(answer.headers["Content-Location"]).query).items()
    }


def solved(client, deal, **goal):
    form = {"deck": words(deal.deck), "rules": str(deal.rules), **goal}
    return client.post("/patience/solve", data=form, follow_redirects=True)


def to_the_end(client, answer):
    for _ in range(200):
        if not (following := link(answer, "next")):
            return answer
        answer = client.get(following)
    raise AssertionError("the steps never end")


@pytest.mark.parametrize("rules", [name for name in patience.PRESETS if name not in ("double", "apophis")])
def test_the_steps_of_the_shortest_win_end_in_a_win(client, rules):
    deal = patience.numbered_deal(patience.winnable_deal(rules), rules)
    answer = solved(client, deal, aim="win")
    assert f"It can be won in {len(patience.solve(deal, 'shortest').moves)} moves" in text(answer)
    assert "That wins the game" in text(client.get(f"{answer.request.url}&step=999"))


def test_a_lost_deal_gets_its_reason_and_the_best_score(client):
    deal = next(deal for deal in map(patience.numbered_deal, range(1, 9)) if not patience.solve(deal))
    page = text(solved(client, deal))
    assert "It cannot be won" in page
    assert patience.solve(deal).reason[1:] in page
    assert f"The best score is {patience.solve(deal, 'score').score} of 28" in text(
        solved(client, deal, aim="score")
    )


def test_a_search_that_is_cut_short_proves_nothing(client, monkeypatch):
    monkeypatch.setattr(searches, "SOLVE_SECONDS", 1e-6)
    assert "Undecided" in text(solved(client, patience.numbered_deal(2, "double,passes=3")))
    steps._solved.cache_clear()


def test_a_move_of_ones_own_is_solved_from_and_can_be_taken_back(client):
    first = solved(client, WINNABLE)
    stray = next(
        move for move in WINNABLE.legal_moves() if move != patience.solve(WINNABLE, "shortest").moves[0]
    )
    answer = client.post(first.request.url, data={"move": str(stray)}, follow_redirects=True)
    assert "from here" in text(answer)
    assert text(client.get(link(answer, "take-back"))) == text(first)
    refusal = client.post(first.request.url, data={"place": [0, 27]}, headers=JSON)
    assert re.search(r"\(P[34]\)", refusal.json["error"])


def test_a_challenge_carries_on_to_the_next_deal(client):
    end = to_the_end(client, solved(client, WINNABLE, aim="points", target="3,000", earned=500, deals=2))
    most = patience.solve(WINNABLE, "points").value
    assert f"{500 + most:,} of 3,000 points, with 2 deals left" in text(end)
    assert f"Your challenge: {500 + most:,} of 3,000 points" in text(client.get(link(end, "next-deal")))


def test_a_challenge_is_not_called_lost_while_its_board_is_in_play(client):
    deal = next(deal for deal in map(patience.numbered_deal, range(1, 9)) if not patience.solve(deal))
    assert "If you stop this board here, the challenge is lost" in text(
        solved(client, deal, target=1, deals=1)
    )


@pytest.mark.parametrize("aim", ["score", "points"])
def test_the_best_that_is_left_after_straying_is_not_called_the_best_of_the_deal(client, aim):
    query = {"deal": words(patience.numbered_deal(30).deck), "played": "draw,draw,draw", "aim": aim}
    assert re.search(
        'id="verdict">[^<]*[Ff]rom here', client.get("/patience/solve/steps", query_string=query).text
    )


def test_p15_a_board_that_is_not_cleared_uses_up_a_deal():
    after = Challenge(of="boards", target=2, earned=1, deals=1).after(WINNABLE)
    assert (after.earned, after.is_failed) == (1, True)


def test_both_lines_are_offered_where_more_cards_and_a_win_conflict(client):
    deals = (patience.numbered_deal(number, "microsoft") for number in range(1, 200))
    deal = next(each for each in deals if patience.solve(each, "cards", rank="A").clearing is not None)
    best = patience.solve(deal, "cards", rank="A")
    answer = solved(client, deal, aim="cards", rank="A")
    assert re.search(rf"{best.value} aces? in .*no win {best.clearing.value} aces? and a win", text(answer))
    assert "That wins the game" in text(client.get(f"{answer.request.url}&line=win&step=999"))


def test_the_last_card_of_a_typed_stock_is_filled_in_and_marked(client):
    given = address(client.post("/patience/solve/typed", data={"cards": words(WINNABLE.pyramid)}))
    given = address(
        client.post("/patience/solve/typed-stock", data=given | {"stock": words(WINNABLE.stock[:-1])})
    )
    assert (given["deck"], given["check"]) == (words(WINNABLE.deck), "51")


def test_a_picture_gives_the_pyramid_and_keeps_the_stock(client):
    def send(position):
        picture = io.BytesIO(jpeg(photograph(table_of(position))))
        form = {"deck": words(["_"] * 28 + [*deal.stock]), "picture": (picture, "table.jpg")}
        return client.post("/patience/solve/table", data=form, headers=JSON)

    deal = patience.numbered_deal(30)
    assert [card[0] for card in address(send(deal))["deck"].split()] == [
        str(Card(card.rank)) for card in deal.deck
    ]
    assert "not a whole deal" in send(deal.after("2d+Jc")).json["error"]


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        ("", {"deck": words(WINNABLE.pyramid)}, "24 in the stock"),
        ("", {"deck": "As As"}, "As appears twice"),
        ("", {"deck": "Zz"}, "not a card"),
        ("", {"deck": words(WINNABLE.deck), "aim": "luck"}, "The goal is"),
        ("", {"deck": words(WINNABLE.deck), "aim": "points", "target": "lots"}, "whole number"),
        ("", {"deck": words(WINNABLE.deck), "aim": "points", "earned": "300"}, "target too"),
        ("", {"deck": words(WINNABLE.deck), "aim": "points", "target": "9", "deals": "0"}, "Count this deal"),
        ("/typed-stock", {"stock": "2 " * 25}, "the stock holds 24"),
        ("/typed", {"cards": str(WINNABLE.after("draw").view())}, "every card given"),
        ("/stock", {}, "No picture"),
    ],
)
def test_a_mistake_is_named(client, path, form, message):
    assert message in client.post(f"/patience/solve{path}", data=form, headers=JSON).json["error"]
