"""A player who uses the patience pages through their forms, and a reader whose answers are known."""

import functools
import html
import io
import re

import pytest

from companion.store.patience_games import PatienceGames
from pyramid_core import patience
from tests.vision import samples

SAMPLE = samples.FOLDER / "patience.jpg"


class Player:
    def __init__(self, client, database):
        self.client, self.games = client, PatienceGames(database)
        self.address = self.html = None

    @property
    def text(self):
        """The page as it reads."""
        words = html.unescape(re.sub(r"<[^>]+>", "", self.html.partition("<main")[2].partition(">")[2]))
        return " ".join(words.replace("\ufe0e", "").split())

    @property
    def saved(self):
        return self.games.get(int(re.search(r"/games/(\d+)", self.address)[1]))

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

    def photograph(self, address="/patience/pictures", **fields):
        self.post(address, picture=(io.BytesIO(SAMPLE.read_bytes()), "table.jpg"), **fields)

    def _send(self, address, fields, **options):
        if not address.startswith("/"):
            address = f"{self.address}/{address}"
        if revision := re.search(r'name="revision" value="(\d+)"', self.html or ""):
            fields = {"revision": revision[1]} | fields
        return self.client.post(address, data=fields, follow_redirects=True, **options)

    def _arrive(self, answer):
        self.address, self.html = answer.headers.get("Content-Location", answer.request.path), answer.text
        assert answer.status_code == 200, self.text


@pytest.fixture
def player(client, database):
    return Player(client, database)


@pytest.fixture(autouse=True)
def quick_hints(monkeypatch):
    monkeypatch.setattr(patience, "hint", functools.partial(patience.hint, effort=0.02))


@pytest.fixture(scope="session")
def sample_table():
    import vision

    table = vision.read_patience(SAMPLE)
    for place, card in [*enumerate(samples.PYRAMID.split()), ("waste", samples.WASTE)]:
        table = table.corrected(place, card)
    return table


@pytest.fixture
def reader_sees(monkeypatch, sample_table):
    """Every picture now reads as the sample, with any changes that this is called with: {place: card}."""

    def see(changes):
        table = sample_table
        for place, card in changes.items():
            table = table.corrected(place, card)
        monkeypatch.setattr("vision.read_patience", lambda picture, rules: table)
        return table

    see({})
    return see
