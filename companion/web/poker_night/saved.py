"""What every page of a night shares: finding it, the one way to change it, and the templates' helpers."""

import io
import zlib
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from werkzeug import Response

from companion.night.corrections import differences
from companion.night.state import Night, NightChange
from companion.store.nights import Nights, NoSuchNightError, StaleError
from companion.web.access import current_lan
from companion.web.confirming import fields_to_send_again
from companion.web.errors import error_response
from companion.web.storage import current_database
from pyramid_core import poker
from pyramid_core.phrases import listed
from pyramid_core.poker.showdown.names import MAX_NAME

NIGHT_ADDRESS = "/poker/nights/<int:night_id>"
_PHONE_CHARACTERS = 34  # across a panel, 390 px wide
_HEADING_CHARACTERS = 5

blueprint = Blueprint("night", __name__)
blueprint.record_once(
    lambda setup: setup.app.jinja_env.globals.update(longest_name=MAX_NAME, today=date.today)
)


@blueprint.app_url_defaults
def stay_in_this_night(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint.startswith("night_") and "night_id" not in values and request.view_args:
        values["night_id"] = request.view_args["night_id"]


@blueprint.app_errorhandler(NoSuchNightError)
def no_such_night(error: NoSuchNightError) -> Response:
    return error_response("There is no such poker night.", 404)


@blueprint.app_errorhandler(StaleError)
def stale(error: StaleError) -> Response:
    return error_response(str(error), 409)


def saved_nights() -> Nights:
    return Nights(current_database())


def version_seen() -> int:
    """Every form says which state of the night it was filled in on."""
    return request.form.get("version", 0, type=int)


def request_key() -> str | None:
    """The same for a tap and for that tap sent again."""
    return request.headers.get("Idempotency-Key") or None


@blueprint.app_template_global()
def stamp_of(night: Night) -> str:
    """Differs whenever a screen of this night would."""
    held = sorted(claims(night).items())
    state = (night.discarded, night.successor, night.started_at, night.season_plan, bool(current_lan()), held)
    return f"{night.version} {zlib.crc32(repr(state).encode())}"


def claims(night: Night) -> dict[str, str]:
    """The phone that holds each claimed seat."""
    lan = current_lan()
    return saved_nights().claims(night.id, lan.codes_id) if lan else {}


def change(night_id: int, decide: Callable[[Night], NightChange], *, then: str | None = None) -> Response:
    """Saves what `decide` makes of the night, and goes on to `then` or else to the table."""
    saved_nights().change(night_id, version_seen(), decide, key=request_key())
    return redirect(then, 303) if then else to_table(night_id)


def change_or_preview(
    night_id: int, decide: Callable[[Night], NightChange], *, back: str, then: str
) -> Response:
    """A page's form sends `preview`, and is shown what would change. That page sends it again without."""
    if "preview" not in request.form:
        return change(night_id, decide, then=then)
    night = saved_nights().as_seen(night_id, version_seen())
    return preview(night, decide(night), back=back, address=request.path, fields=fields_to_send_again())


def preview(
    night: Night, change: NightChange, *, back: str, address: str, fields: list[tuple[str, str]]
) -> Response:
    page = render_template(
        "poker_night/preview.html",
        night=night,
        summary=change.summary,
        changes=differences(night, change),
        back=back,
        address=address,
        fields=fields,
    )
    return shown_at(back, page)


def shown_at(address: str, page: str) -> Response:
    """A page that answers a form without saving it. A reload must go to `address`, and not send it again."""
    return Response(page, mimetype="text/html", headers={"Content-Location": address})


def download(content: bytes, name: str) -> Response:
    kind = "text/csv" if name.endswith(".csv") else "application/json"
    return send_file(io.BytesIO(content), mimetype=kind, as_attachment=True, download_name=name)


def to_table(night_id: int) -> Response:
    return redirect(url_for("night_table.show", night_id=night_id), 303)


@blueprint.app_template_global()
def bare(chips: int, money: poker.Money) -> str:
    """An amount for a form's field, with neither its currency nor a mark that could be misread."""
    return poker.Money("", money.chip).format(chips).replace(",", "")


@blueprint.app_template_global()
def figures_class(names: Iterable[str], amounts: Iterable[int], money: poker.Money, columns: int) -> str:
    """Where a name and its figures do not fit side by side on a phone, the name gets a line of its own."""
    widest = max(len(money.format(chips, signed=True)) for chips in (1, *amounts))
    width = max(map(len, names)) + columns * (max(widest, _HEADING_CHARACTERS) + 1)
    return "figures crowded" if width > _PHONE_CHARACTERS else "figures"


@blueprint.app_template_filter()
def outcome(table: poker.Table) -> str:
    """Who won a finished game."""
    best = max(table.nets.values())
    ahead = [name for name, net in table.nets.items() if net == best]
    if not best:
        return "All square"
    if table.winner in ahead:
        return f"{table.winner} wins"
    return f"{listed(ahead)} {'finishes' if len(ahead) == 1 else 'finish'} ahead"
