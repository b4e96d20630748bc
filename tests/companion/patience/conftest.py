"""A player who uses the patience pages through their forms, and a reader whose answers are known."""

import functools
import html
import io
import re

import pytest
from PIL import Image

from companion.store.patience_games import PatienceGames
from companion.table.photos import Crop, Shot
from companion.web import create_app
from pyramid_core import patience
from pyramid_core.patience import UNKNOWN
from pyramid_core.patience.follow import Glimpse, TableView

OF_A_SAVED_GAME = ("delete", "reopen", "retry", "solve")
with io.BytesIO() as file:
    Image.new("RGB", (64, 64)).save(file, "PNG")
    ANY_PICTURE = file.getvalue()


class Player:
    def __init__(self, client, database):
        self.client, self.database, self.games = client, database, PatienceGames(database)
        self.address = self.html = None

    @property
    def text(self):
        """The page as it reads."""
        words = html.unescape(re.sub(r"<[^>]+>", "", self.html.partition("<main")[2].partition(">")[2]))
        return " ".join(words.replace("\ufe0e", "").split())

    @property
    def saved(self):
        """The game that the page shows."""
        found = re.search(r"/games/(\d+)", self.address) or re.search(r"/games/(\d+)/delete", self.html)
        return self.games.get(int(found[1]))

    @property
    def game(self):
        """The address of that game."""
        return f"/patience/games/{self.saved.id}"

    def open(self, address):
        self._arrive(self.client.get(address, follow_redirects=True))

    def post(self, address, **fields):
        self._arrive(self._send(address, fields))

    def refused(self, address, status=400, **fields):
        """The message that a post is refused with."""
        answer = self._send(address, fields, headers={"Accept": "application/json"})
        assert answer.status_code == status
        return answer.json["error"]

    def deal(self, number, rules="standard"):
        self.post("/patience/deals", number=number, rules=rules)

    def play(self, *moves):
        for move in moves:
            self.post("play", move=str(move))

    def photograph(self, picture=ANY_PICTURE, **fields):
        """With `rules`, it begins another game."""
        self.post("/patience/pictures", picture=upload(picture), **fields)

    def restart(self):
        cache = self.client.application.jinja_env.bytecode_cache
        app = create_app(self.database)
        app.testing, app.jinja_env.bytecode_cache = True, cache
        self.client = app.test_client()
        self.open(self.address)

    @property
    def question(self):
        """The kind of the question on the page, and the place that it asks about."""
        kind = re.search(r'id="question" data-kind="([\w-]+)"', self.html)
        place = re.search(r'id="tell" data-place="(\w+)"', self.html)
        if number := not kind and re.search(r'asked" id="(count|pass)"', self.html):
            return {"count": "stock", "pass": "pass"}[number[1]], None
        return kind and kind[1], place and (int(place[1]) if place[1].isdigit() else place[1])

    def known_cards(self):
        """By place, the cards that the board shows with no mark of doubt."""
        cards = re.findall(
            r'id="place-(\w+)"[^>]*><span[^<]*</span><span class="([^"]*)" data-card="(\w+)"', self.html
        )
        return {int(at) if at.isdigit() else at: card for at, state, card in cards if "doubtful" not in state}

    def _send(self, address, fields, **options):
        if not address.startswith("/"):
            base = re.search(r'data-address="([^"]+)"', self.html)
            is_of_the_game = base and address in OF_A_SAVED_GAME
            address = f"{self.game if is_of_the_game else base[1] if base else self.address}/{address}"
        fields = dict(re.findall(r'name="(revision|game)" value="(\d+)"', self.html or "")) | fields
        return self.client.post(address, data=fields, follow_redirects=True, **options)

    def _arrive(self, answer):
        self.address, self.html = answer.headers.get("Content-Location", answer.request.path), answer.text
        assert answer.status_code == 200, self.text


def upload(picture):
    return io.BytesIO(picture), "table.jpg"


@pytest.fixture
def player(client, database):
    return Player(client, database)


@pytest.fixture(autouse=True)
def quick_hints(monkeypatch):
    quick = functools.partial(patience.hint, effort=0.02)
    monkeypatch.setattr(patience, "hint", quick)
    monkeypatch.setattr("pyramid_core.patience.follow.follower.hint", quick)
    monkeypatch.setattr("pyramid_core.patience.analysis.endings.hint", quick)


@pytest.fixture
def reader_sees(monkeypatch):
    """Every picture now reads as this position, but for the glimpses that are given by their places."""

    def see(position, instead=None, advice=()):
        outlines = dict.fromkeys(
            [*range(position.rules.places), *position.piles], ((0, 0), (8, 0), (8, 8), (0, 8))
        )
        shot = Shot(view_of(position, instead or {}), Crop(0, 0, 8, 8), outlines, advice)
        monkeypatch.setattr("companion.web.patience.table.read_apart", lambda *_: shot)

    return see


def view_of(position, instead):
    def glimpse(card, place=None):
        return instead.get(place, Glimpse((card,), sure=True, rank_sure=True))

    shown, piles = position.view(), {}
    for rule in position.rules.piles:
        if rule.shows != "none" and (cards := position.pile(rule.name).cards):
            under = map(glimpse, cards[:-1] if rule.shows == "all" else ())
            piles[rule.name] = tuple(filter(None, [*under, glimpse(cards[-1], rule.name)]))
    pyramid = [
        Glimpse() if card is UNKNOWN else card and glimpse(card, at) for at, card in enumerate(shown.pyramid)
    ]
    return TableView(tuple(pyramid), piles, continuous=False, is_photo=True)
