"""Use a phone: the switch that lets phones in, and the QR codes."""

import functools

import segno
from flask import Blueprint, abort, redirect, render_template, request, url_for
from markupsafe import Markup
from werkzeug import Response

from companion.web.access import Role, at_computer, current_lan, remember
from companion.web.running import running, running_or_refuse
from pyramid_core import InputError

blueprint = Blueprint("phones", __name__, url_prefix="/phones")


@blueprint.app_template_filter()
@functools.lru_cache(8)  # the table page shows one after every tap
def qr_code(link: str) -> Markup:
    """Black on white in either colour scheme, since some scanners cannot read a negative."""
    code = segno.make(link, micro=False)
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr-code", title="QR code"))


@blueprint.get("")
def index() -> str:
    try:
        if here := running():
            here.door.refresh()
    except InputError as trouble:
        return render_template("phones.html", trouble=trouble)
    if (lan := current_lan()) is None:
        return render_template("phones.html")
    name = request.args["at"] if request.args.get("at") in lan.names else lan.names[0]
    role = Role.GUEST if request.args.get("for") == Role.GUEST.value else Role.HOST
    link = lan.link(role, "/poker/nights/tonight" if role is Role.GUEST else "/", name=name)
    return render_template("phones.html", lan=lan, name=name, role=role, link=link)


@blueprint.get("/arrivals")
def arrivals() -> dict[str, int]:
    """How often each code has been scanned since phones were let in."""
    lan = current_lan() or abort(404)
    return {role.value: lan.arrivals[role] for role in Role}


@blueprint.post("/<any(on, off):wanted>")
def switch(wanted: str) -> Response:
    running_or_refuse().door.switch(wanted == "on")
    return _to_the_codes()


@blueprint.post("/renew")
def renew() -> Response:
    lan = current_lan() or abort(404)
    lan.secrets.renew()
    lan.arrivals.clear()
    answer = _to_the_codes()
    if not at_computer():
        remember(answer, lan.secrets.host)
    return answer


def _to_the_codes() -> Response:
    """A host who came for the guests' code must not be shown their own instead."""
    for_guests = request.args.get("for") == Role.GUEST.value
    return redirect(url_for(".index") + "?for=guest" * for_guests, 303)
