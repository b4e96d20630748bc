"""While a night is played, the real server is killed again and again, or its data is deleted."""

import http.client
import multiprocessing
import os
import random
import shutil
import threading
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import pytest

from companion.night.ledger import played
from companion.night.state import Settings, taps_offered
from companion.server import listening
from companion.server.bridge import Bridge
from companion.store.database import Database
from companion.store.nights import Nights
from companion.web import create_app
from pyramid_core import poker
from pyramid_core.poker.actions import Winners
from tests.companion.night.host import AS_JSON, NAMES, Host, winners

KILLS = 50  # `bench random_kills` does a thousand
STACK = 10_000


def serve(folder, listener):
    server = listening.Server(Bridge(create_app(Database(folder))), [listener])
    listening.serve(server, until=threading.Event(), close=lambda: None)


def next_request(tables, chance):
    """A random legal request, and the tables that Undo could go back through once it is made."""
    table = tables[-1]
    if len(tables) > 1 and chance.random() < 0.1:
        return "undo", {}, tables[:-1]
    if table.hand and table.hand.phase == "showdown":
        rows = chance.choices(table.hand.pots[0].contenders, k=3)
        return "showdown", winners(*rows), [*tables, table.apply(Winners([rows]))]
    word, tap = chance.choice(sorted(taps_offered(table).items()))
    return "tap", {"do": word}, [*tables, played(table, tap.actions)]


def play_until_killed(port, kill, version, tables, chance):
    """The tables after the last acknowledged version, and after the one that was on its way."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while True:
            path, form, after = next_request(tables, chance)
            body = urlencode({**form, "version": version})
            try:
                form_type = {"Content-Type": "application/x-www-form-urlencoded"}
                connection.request("POST", f"/poker/nights/1/{path}", body, form_type)
                answer = connection.getresponse()
                assert answer.status == 303
                version, tables = version + 1, after
                answer.read()
            except (OSError, http.client.HTTPException):
                return {version + 1: after, version: tables}
            if kill.ident is None:
                kill.start()


@pytest.mark.slow
def test_kill_9_at_random_moments_loses_no_acknowledged_action(tmp_path):
    assert acknowledged_through_kills(tmp_path, KILLS) >= KILLS


def acknowledged_through_kills(folder, kills):
    """How many actions were saved. After each kill, the night must be as it was last acknowledged."""
    chance = random.Random(9)
    # A fork server does the imports once, and not once for each life.
    quick = "forkserver" in multiprocessing.get_all_start_methods()
    processes = multiprocessing.get_context("forkserver" if quick else "spawn")
    processes.set_forkserver_preload([__name__])
    version, tables = 1, [poker.Table.start(dict.fromkeys(NAMES, STACK))]
    with closing(Database(folder)) as database:
        Nights(database).start(tables[0], Settings("bets", STACK))

    for _ in range(kills):
        with listening.listen(0, or_next=False) as listener:
            server, port = (
                processes.Process(target=serve, args=(folder, listener)),
                listener.getsockname()[1],
            )
            server.start()
        try:
            kill = threading.Timer(chance.uniform(0, 0.05), server.kill)
            possible = play_until_killed(port, kill, version, tables, chance)
        finally:
            server.kill()
            server.join()
        with closing(Database(folder)) as database:
            night = Nights(database).get(1)
        assert night.version in possible
        version, tables = night.version, possible[night.version]
        assert night.table == tables[-1]
        in_pot = night.table.hand.pot if night.table.hand else 0
        assert sum(night.table.stacks.values()) + in_pot == len(NAMES) * STACK
    return version - 1


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody delete a file that is open")
@pytest.mark.parametrize("lost", ["the folder", "the log", "the file, to an older copy"])
def test_no_tap_is_acknowledged_once_the_database_is_gone(client, database, lost):
    Host(client, database).start()
    if lost == "the folder":
        shutil.rmtree(database.path.parent)
    elif lost == "the log":
        Path(f"{database.path}-wal").unlink()
    else:
        database.path.with_suffix(".old").write_bytes(b"another")
        database.path.with_suffix(".old").replace(database.path)
    answer = client.post("/poker/nights/1/tap", data={"do": "deal", "version": 1}, headers=AS_JSON)
    assert answer.status_code == 503
    assert "deleted, moved or replaced, so that was not saved" in answer.json["error"]
    assert client.get("/poker/nights/1/version").json["version"] == 1
