"""The Solve pages, through their forms."""

import html
import io
import random
import re
from itertools import takewhile
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from companion.web import searches
from companion.web.solve import steps
from pyramid_core import Card, patience
from pyramid_core.patience.entry import DealEntry
from pyramid_core.patience.points import Challenge
from pyramid_core.patience.solver.reasons import why_lost
from tests.vision.screens import random_style, screenshot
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
    assert "It cannot be won Rules: Standard." in page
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
    given = address(client.post("/patience/solve/typed", data=given | {"stock": words(WINNABLE.stock[:-1])}))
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
    assert address(send(deal.after("2d+Jc")))["deck"].split().count("--") == 2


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
        ("/typed", {"stock": "2 " * 25}, "the stock holds 24"),
        (
            "",
            {"deck": words(WINNABLE.deck[:-2]), "waste": str(WINNABLE.deck[-2]), "aim": "score"},
            "still in play",
        ),
        ("/stock", {}, "No picture"),
    ],
)
def test_a_mistake_is_named(client, path, form, message):
    assert message in client.post(f"/patience/solve{path}", data=form, headers=JSON).json["error"]


def test_solve_asks_which_app_once_and_remembers(client):
    assert "Which app are you playing? " in text(client.get("/patience/solve"))
    client.get("/patience/solve?rules=microsoft")
    assert "Rules: Microsoft Solitaire Collection" in text(
        client.get("/patience/solve", follow_redirects=True)
    )
    client.set_cookie("solve_rules", "nonsense", path="/patience/solve")
    assert "Which app" in text(client.get("/patience/solve"))


def test_a_loss_offers_the_rules_that_would_win_and_swaps(client):
    deal = next(
        deal
        for deal in map(patience.numbered_deal, range(1, 99))
        if not patience.solve(deal) and patience.solve(deal, rules="microsoft")
    )
    answer = solved(client, deal)
    switch = html.unescape(re.search(r'href="([^"]+)">Use Microsoft', answer.text)[1])
    assert re.search(
        r"It can be won in \d+ moves Rules: Microsoft Solitaire Collection", text(client.get(switch))
    )
    after = client.get(link(answer, "swap"))
    assert re.search(r"After \d swaps?, it can be won .* Swap the .* Fewer swaps would not do", text(after))
    assert "That wins the game" in text(client.get(after.request.url.replace("step=0", "step=999")))


def test_a_pyramid_that_is_lost_on_sight_needs_no_stock(client):
    view = next(view for number in range(1, 99) if why_lost(view := patience.numbered_deal(number).view()))
    answer = client.post("/patience/solve", data={"deck": words(view.pyramid)})
    assert f"whatever the stock holds {why_lost(view)[0].upper()}{why_lost(view)[1:]}" in text(answer)
    assert re.search(r'data-blamed="\d', answer.text)


def test_moves_are_numbered_as_the_verdict_counts_them_and_go_on_after_a_stray(client):
    query = {"deal": words(WINNABLE.deck), "rules": "microsoft", "played": "draw,draw", "back": "/patience/7"}
    answer = client.get("/patience/solve/steps", query_string=query)
    more = len(patience.solve(WINNABLE.after("draw").after("draw"), "shortest").moves)
    assert re.search(rf"in {more} moves from here.*Moves? 3( to \d+)? of {more + 2}", text(answer))
    assert link(client.get(link(answer, "next")), "back") == "/patience/7"
    assert not link(
        client.get("/patience/solve/steps", query_string=query | {"back": "//example.org"}), "back"
    )


def test_a_challenge_shows_its_running_count(client):
    answer = solved(client, WINNABLE, aim="points", target=3000, earned=500)
    assert "So far: 500 of 3,000 points" in text(answer)
    assert re.search(r"So far: 5(?!00)\d\d of 3,000", text(client.get(f"{answer.request.url}&step=6")))


def test_a_typed_stock_may_leave_out_the_face_up_card_that_was_given(client):
    form = {"rules": "microsoft", "deck": words(WINNABLE.deck[:29]), "stock": words(WINNABLE.stock[1:])}
    assert address(client.post("/patience/solve/typed", data=form))["deck"] == words(WINNABLE.deck)


def outcome_from_a_screenshot(client, seed):
    """ "won" if the steps win the true deal, and "asked" if Solve would not go on without a question."""
    chance, rules = random.Random(seed), ["relaxed", "microsoft", "standard"][seed % 3]
    game = patience.Game(patience.numbered_deal(patience.winnable_deal(rules, 1000 * seed + 1), rules))
    first_pass = list(takewhile(lambda move: move.kind != "redeal", patience.solve(game).moves))
    for move in first_pass[: chance.randrange(len(first_pass))]:
        game.play(move)
    true, picture = game.position, jpeg(screenshot(game.position, random_style(np.random.default_rng(seed))))
    form = {"rules": rules, "picture": (io.BytesIO(picture), "a.jpg")}
    answer = client.post("/patience/solve/table", data=form, headers=JSON)
    if answer.status_code == 400:
        return "asked"
    form, truth = address(answer), DealEntry.of_position(true).cards
    given = [*[*form.get("deck", "").split(), *["_"] * 52][:52], *form.get("waste", "").split()]
    for at in map(int, form.pop("check", "").split()):  # the player mends the cards that are marked
        given[at] = str(truth[at] or "_")
    form |= {"deck": words(given[:52]), "waste": words(given[52:])}
    if rest := words(Card(card.rank) for card in true.stock[true.rules.face_up_stock :]):
        answer = client.post("/patience/solve/typed", data=form | {"stock": rest}, headers=JSON)
        if answer.status_code == 400:
            return "asked"
        form = address(answer)
    form |= {"fresh": "on"} if true.fresh else {}
    if len(true.waste) > 1:  # the cards under the waste's top are neither dropped nor moved to the stock
        assert client.post("/patience/solve", data=form, headers=JSON).status_code == 400
        form["waste"] = words([form.get("waste") or "_", *(Card(card.rank) for card in true.waste[-2::-1])])
    answer = client.post("/patience/solve?confirmed=yes", data=form, headers=JSON, follow_redirects=True)
    if answer.status_code == 400:
        return "asked"
    assert "It can be won" in text(answer)
    for move in patience.solve(answer.request.args["deal"], "shortest", rules=rules).moves:
        game.play(game.position.move_at(*move.places) if move.cards else move)
    assert game.is_won
    return "won"


@pytest.mark.parametrize("seeds", [range(5), pytest.param(range(5, 35), marks=pytest.mark.slow)])
def test_from_a_screenshot_at_any_point_of_the_first_pass_the_steps_win_or_solve_asked(client, seeds):
    outcomes = [outcome_from_a_screenshot(client, seed) for seed in seeds]
    assert outcomes.count("won") >= len(seeds) / 3
