"""A host who works a night's forms through the test client."""

import html
import re

from companion.store.nights import Nights

AS_JSON = {"Accept": "application/json"}
NAMES = ("Ann", "Bo", "Cy", "Di")


def words(answer):
    """A page's text, as a reader would have it."""
    main = answer.text.partition("<main")[2].partition(">")[2] or answer.text
    inline = re.sub(r"</?(a|b|bdi|span)\b[^>]*>|\ufe0e", "", main)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", inline)).split())


def numbered(field, values):
    return {f"{field}-{seat}": value for seat, value in enumerate(values) if value is not None}


def fields(form):
    return {name.replace("_", "-"): value for name, value in form.items()}


def set_up(names=NAMES, **changes):
    """The form of a new game. The last player named deals, so the first named leads."""
    usual = {"buy-in": "20", "ante": "1", "bet": "1", "currency": "$", "open-seats": "on", "scoring": "bets"}
    return {**numbered("name", names), **usual, **fields(changes)}


class Host:
    def __init__(self, client, database, address=None):
        self.client, self.nights, self.address = client, Nights(database), address

    def start(self, names=NAMES, **changes):
        answer = self.client.post("/poker/nights", data=set_up(names, **changes), headers=AS_JSON)
        assert answer.status_code == 303, answer.text
        self.address = answer.location
        return self

    @property
    def night(self):
        return self.nights.get(int(self.address.rpartition("/")[2]))

    @property
    def stacks(self):
        return list(self.night.table.stacks.values())

    @property
    def ledger(self):
        return self.nights.ledger(self.night)

    def see(self, path=""):
        answer = self.client.get(self.address + path)
        assert answer.status_code == 200
        return words(answer)

    def send(self, path, **form):
        data = {"version": self.night.version, **fields(form)}
        return self.client.post(f"{self.address}/{path}", data=data, headers=AS_JSON)

    def do(self, path, **form):
        answer = self.send(path, **form)
        assert answer.status_code == 303, answer.text

    def refused(self, path, **form):
        """Why the form was turned down. The night must be as it was."""
        before = self.night
        answer = self.send(path, **form)
        assert answer.status_code in (400, 409)
        assert self.night == before
        return answer.json["error"]

    def tap(self, *taps):
        for word in taps:
            self.do("tap", do=word)

    def hand(self, each, top, middle=None, bottom=None):
        """A hand that nobody folds. One name takes all three rows."""
        self.do("paid", each=each)
        self.do("showdown", **winners(top, middle, bottom))


def winners(top, middle=None, bottom=None, *, pot=0):
    return {f"top-{pot}": top, f"middle-{pot}": middle or top, f"bottom-{pot}": bottom or top}


def pyramids(*texts):
    return numbered("cards", (text and text.replace("/", " ").split() for text in texts))
