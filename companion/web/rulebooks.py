"""The guide and the two rulebooks, from the Markdown in `seeds`, with an anchor on each numbered rule."""

import functools
import re
from importlib import resources

from flask import Blueprint, redirect, render_template, send_from_directory, url_for
from markdown_it import MarkdownIt
from markupsafe import Markup
from werkzeug import Response

from companion.web.access import open_to_guests
from companion.web.card_markup import prose

blueprint = Blueprint("rulebooks", __name__)

NUMBERED_HEADING = re.compile(r"<(h[2-4])>([PK]\d{1,2})\b[.:]? *")
ANCHORED_HEADING = r'<\1 id="\2"><a class="rule-number" href="#\2">\2</a> '


@blueprint.get("/rules")
@open_to_guests
def index() -> Response:
    return redirect(url_for(".rulebook", game="patience"))


@blueprint.get("/rules/<any(patience, poker):game>")
@open_to_guests
def rulebook(game: str) -> str:
    return render_template("rulebook.html", game=game, body=prose(_html(f"rulebooks/{game}.md")))


@blueprint.get("/guide/")
@open_to_guests
def guide() -> str:
    return render_template("rulebook.html", body=_html("guide/README.md"))


@blueprint.get("/guide/<name>.webp")
@open_to_guests
def illustration(name: str) -> Response:
    return send_from_directory(str(resources.files("seeds") / "guide"), f"{name}.webp", mimetype="image/webp")


@functools.cache
def _html(page: str) -> Markup:
    text = resources.files("seeds").joinpath(page).read_text(encoding="utf-8")
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    html = NUMBERED_HEADING.sub(ANCHORED_HEADING, html)
    html = re.sub(r' style="text-align:(\w+)"', r' class="align-\1"', html)
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>"))
