"""/api/v1, and docs/http.md, which is its contract."""

import json
import re
import shlex
from pathlib import Path

import pytest

from companion.web import searches
from pyramid_core import patience
from tests.vision import samples

ROOT = Path(__file__).parents[2]
DEAL = patience.numbered_deal(30).one_line()


def manual():
    return (ROOT / "docs" / "http.md").read_text(encoding="utf-8")


def ask(client, name, **body):
    return client.post(f"/api/v1/{name}", json=body)


def test_a_hint_follows_the_moves_so_far(client):
    answer = ask(client, "hint", deal=samples.PYRAMID, rules="relaxed", moves=["Jd+2s", "draw 4h"]).json
    game = patience.Game(answer["position"])
    assert (game.score, str(game.position.waste_top), game.rules.passes) == (2, "4h", 3)
    assert {option["move"] for option in answer["ranked"]} == set(map(str, game.legal_moves()))
    assert answer["move"] == answer["ranked"][0]["move"]


def test_the_solver_gives_a_line_that_wins(client):
    game = patience.Game(DEAL)
    for move in ask(client, "solve", deal=DEAL).json["moves"]:
        game.play(move)
    assert game.is_won


def test_a_search_that_runs_out_of_time_is_undecided(client, monkeypatch):
    monkeypatch.setattr(searches, "SOLVE_SECONDS", 0.001)
    deal = patience.numbered_deal(1, "double,passes=3").one_line()
    assert ask(client, "solve", deal=deal, objective="shortest").json["winnable"] is None


def test_what_is_read_from_a_picture_can_be_given_to_hint(client):
    picture = (samples.FOLDER / "patience.jpg").read_bytes()
    table = client.post("/api/v1/read?kind=patience", data=picture, content_type="image/jpeg").json
    assert [seen["card"] for seen in table["pyramid"]] == samples.PYRAMID.split()
    assert ask(client, "hint", deal=table["position"]).json["estimate"]


def test_a_side_pot_is_settled(client):
    seats = [
        {"name": "Ann", "pyramid": "As / Kd Kc / 2c 3c 4c", "paid": 2},
        {"name": "Bo", "pyramid": "Qh / 9d 9s / 6h 7h 9h", "paid": 5},
        {"name": "Cy", "pyramid": None, "paid": 4},
    ]
    assert ask(client, "settle", seats=seats).json["payouts"] == {"Ann": 6, "Bo": 5, "Cy": 0}


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("hint", {}, "The request needs the field 'deal'."),
        ("hint", {"deal": DEAL, "rule": "relaxed"}, "The request has no field 'rule'"),
        ("hint", {"deal": 5}, "'deal' must be text."),
        ("hint", {"deal": DEAL, "moves": ["draw", "Kh"]}, "Move 2: Kh is still covered by 5h and As (P3)."),
        ("solve", {"deal": samples.PYRAMID}, "Use hint"),
        ("settle", {"seats": [{"name": "Ann", "paid": 1.5}]}, "'paid' must be a whole number."),
        ("settle", {"seats": ["Ann"]}, "A seat must be a JSON object"),
        ("arrange", {"cards": "As Kd", "players": 4}, "six, seven or eight cards, not 2"),
    ],
)
def test_a_mistake_is_named(client, name, body, message):
    answer = ask(client, name, **body)
    assert answer.status_code == 400
    assert message in answer.json["error"]


def test_broken_json_is_named_with_its_place(client):
    assert "line 2 column 1" in client.post("/api/v1/hint", data='{"deal": "Ks",\n?}').json["error"]


def routes(app):
    """Every route but the forms' posts, as the manual writes it, with its view."""
    return {
        f"{method} " + re.sub(r"<[^>]*:", "<", rule.rule): app.view_functions[rule.endpoint]
        for rule in app.url_map.iter_rules()
        for method in rule.methods & ({"GET", "POST"} if rule.rule.startswith("/api/") else {"GET"})
        if rule.endpoint != "static"
    }


def test_every_route_is_documented_and_no_other(app):
    assert set(re.findall(r"^\| `((?:GET|POST) /.*?)`", manual(), re.MULTILINE)) == routes(app).keys()


def test_the_manual_says_which_routes_are_open_to_guests(app):
    open_to_guests = {route for route, view in routes(app).items() if hasattr(view, "open_to_guests")}
    assert set(re.findall(r"^\| `(.*?)` \| yes", manual(), re.MULTILINE)) == open_to_guests


def holds(answer, shown):
    """Whether the answer has what the manual shows, which may leave fields out."""
    if isinstance(shown, dict):
        return all(holds(answer[name], value) for name, value in shown.items())
    return answer == shown


def test_the_manuals_examples_run(client):
    examples = re.findall(r"```console\n\$ (curl .*?)\n(\{.*?)```", manual(), re.DOTALL)
    assert len(examples) == 6
    for command, shown in examples:
        _, address, option, data = shlex.split(command)
        if option == "-F":
            field, _, path = data.partition("=@")
            data = {field: (ROOT / path).open("rb")}
        answer = client.post(address.removeprefix("http://127.0.0.1:8013"), data=data)
        assert holds(answer.json, json.loads(shown)), answer.text


def test_settle_up_asks_what_it_cannot_tell_and_takes_the_answers(client):
    def ask(**answers):
        return client.post(
            "/api/v1/settle-up", json={"books": "Name,Raus,In\nAnn,30,20\nBo,10,20\nTisch 7", **answers}
        )

    assert (ask().status_code, ask().json["question"]["about"], ask().json["question"]["number"]) == (
        400,
        "column",
        2,
    )
    assert ask(columns={"Raus": "cash-out"}).json["question"] == {
        "about": "line",
        "number": 4,
        "choices": ["skip"],
    }
    assert ask(columns={"2": "cash-out"}, skip=[4]).json["nets"] == {"Ann": 10, "Bo": -10}
    assert [ask(**wrong).status_code for wrong in ({"columns": {"2": [1]}}, {"skip": ["4"]})] == [400, 400]
