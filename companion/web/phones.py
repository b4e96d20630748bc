"""The QR codes that let phones in."""

import functools

import segno
from flask import Blueprint, abort, redirect, render_template, request, url_for
from markupsafe import Markup
from werkzeug import Response

from companion.web.access import Role, current_lan, remember

blueprint = Blueprint("phones", __name__, url_prefix="/phones")


@blueprint.app_template_filter()
@functools.lru_cache(8)  # the table page shows one after every tap
def qr_code(link: str) -> Markup:
    """Black on white in either colour scheme, since some scanners cannot read a negative."""
    code = segno.make(link, micro=False)
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr-code", title="QR code"))


@blueprint.get("")
def index() -> str:
    lan = current_lan()
    if lan is None:
        return render_template("phones.html")
    name = request.args["at"] if request.args.get("at") in lan.names else lan.names[0]
    return render_template(
        "phones.html",
        host_link=lan.link(Role.HOST, name=name),
        guest_link=lan.link(Role.GUEST, "/poker/nights", name=name),
        other_names=[other for other in lan.names if other != name],
    )


@blueprint.post("/renew")
def renew() -> Response:
    lan = current_lan() or abort(404)
    lan.secrets.renew()
    answer = redirect(url_for(".index"), 303)
    remember(answer, lan.secrets.host)
    return answer
