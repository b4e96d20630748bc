"""Who may ask for what. Every view is the host's alone unless it is marked `@open_to_guests`."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from hmac import compare_digest
from typing import TypeVar
from urllib.parse import urlencode

from flask import Flask, abort, after_this_request, current_app, g, redirect, request, url_for
from werkzeug import Response

from companion.store.phone_secrets import PhoneSecrets

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "[::1]"})
COOKIE = "__Host-pyramid-cards"
PHONE_COOKIE = "__Host-pyramid-cards-phone"
COOKIE_SECONDS = 365 * 24 * 3600
SECRET_PARAMETER = "key"
AT_COMPUTER = "pyramid_cards.at_computer"
"""Where our server says, in a request's WSGI environment, whether it came by the computer's own door."""

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Answer = TypeVar("Answer", bound=Response)
View = TypeVar("View", bound=Callable[..., object])


class Role(Enum):
    HOST = "host"
    GUEST = "guest"


@dataclass(frozen=True)
class Lan:
    """How phones reach the app while they are let in."""

    names: tuple[str, ...]  # this computer's addresses and names; the first goes into the codes
    port: int
    secrets: PhoneSecrets
    arrivals: Counter[Role] = field(default_factory=Counter)
    """How often each code has been scanned."""

    def link(self, role: Role, path: str = "/", *, name: str | None = None) -> str:
        """What a QR code holds."""
        query = urlencode({SECRET_PARAMETER: self._secret(role)})
        return f"https://{name or self.names[0]}:{self.port}{path}?{query}"

    def role_of(self, secret: str) -> Role | None:
        offered = secret.encode(errors="replace")
        return next((role for role in Role if compare_digest(offered, self._secret(role).encode())), None)

    @property
    def codes_id(self) -> str:
        """Stands for the guests' present code, in what must lapse when that is changed."""
        return _digest(self.secrets.guest)

    def _secret(self, role: Role) -> str:
        return self.secrets.host if role is Role.HOST else self.secrets.guest


def guard(app: Flask, lan: Lan | None = None) -> None:
    """Puts the checks in front of every request that `app` takes."""
    app.extensions["lan"] = lan
    app.before_request(_check)
    app.after_request(_add_headers)
    app.context_processor(lambda: {"is_host": is_host(), "on_lan": current_lan() is not None})


def open_to_guests(view: View) -> View:
    """Marks a view that shows no camera, and changes nothing but through the guest's own seat.

    It goes beneath the route's decorator.
    """
    setattr(view, "open_to_guests", True)  # noqa: B010
    return view


def is_host() -> bool:
    return g.get("role") is Role.HOST


def at_computer() -> bool:
    """The computer's own browser needs no secret. Under another server it does, if there are any."""
    return bool(request.environ.get(AT_COMPUTER, current_lan() is None))


def current_lan() -> Lan | None:
    lan: Lan | None = current_app.extensions["lan"]
    return lan


def phone_id() -> str:
    """Tells one guest's phone from another's, by a cookie of its own. The host's devices count as one."""
    if is_host():
        return Role.HOST.value
    if "phone_token" not in g:
        g.phone_token = request.cookies.get(PHONE_COOKIE) or secrets.token_urlsafe(16)
        if g.phone_token != request.cookies.get(PHONE_COOKIE):
            after_this_request(lambda answer: remember(answer, g.phone_token, PHONE_COOKIE))
    return _digest(g.phone_token)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _check() -> Response | None:
    lan = current_lan()
    if lan is None and not at_computer():
        return _turn_away(403, "Phones are shut out", "Ask the host to let them in.")
    if not _addressed_to_us(None if at_computer() else lan):
        return _turn_away(400, "Wrong address", "Use the address that pyramid-cards printed when it started.")
    if _from_another_site():
        return _turn_away(403, "Refused", "That request came from another website.")
    if lan is None or at_computer():
        g.role = Role.HOST
        return None
    held = lan.role_of(request.cookies.get(COOKIE, ""))
    scanned = lan.role_of(request.args.get(SECRET_PARAMETER, ""))
    if scanned and request.method == "GET":
        lan.arrivals[scanned] += 1
        return _admit(keep_cookie=held is Role.HOST)
    g.role = held or lan.role_of(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if g.role is None:
        return _turn_away(403, "Scan the code to join", "Ask the host to show you the table's QR code.")
    if g.role is Role.GUEST and not _guests_may():
        abort(
            403, "Only the host can do that. Guests can watch the score, play their own seat and use My hand."
        )
    return None


def _addressed_to_us(lan: Lan | None) -> bool:
    """A website can point a name of its own at this computer, but the Host header then gives it away."""
    name = re.sub(r":[0-9]{1,5}\Z", "", request.headers.get("Host", "")).lower()
    return name in LOOPBACK_NAMES or (lan is not None and name in lan.names)


def _from_another_site() -> bool:
    """Browsers say where a request comes from. A script says nothing, and no website is driving it."""
    headers = request.headers
    if request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document":
        return False  # a link was followed, and the site it was on cannot see the page
    ours = f"{request.scheme}://{headers['Host']}".lower()
    return (
        headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        or headers.get("Origin", ours).lower() != ours
    )


def _guests_may() -> bool:
    if request.endpoint in (None, "static"):  # no view: the answer will be "not found"
        return True
    return hasattr(current_app.view_functions[request.endpoint], "open_to_guests")


def _admit(*, keep_cookie: bool) -> Response:
    """Trades the secret in the address for a cookie. A host who scans the guests' code stays the host."""
    answer = redirect(url_for(request.endpoint, **request.view_args or {}) if request.endpoint else "/", 303)
    if not keep_cookie:
        remember(answer, request.args[SECRET_PARAMETER])
    return answer


def remember(answer: Answer, secret: str, cookie: str = COOKIE) -> Answer:
    answer.set_cookie(cookie, secret, max_age=COOKIE_SECONDS, secure=True, httponly=True, samesite="Lax")
    return answer


def _turn_away(status: int, title: str, advice: str) -> Response:
    # Not the app's error page: a stranger is given neither its links nor its stylesheet.
    page = current_app.jinja_env.get_template("turned_away.html").render(title=title, advice=advice)
    return Response(page, status, mimetype="text/html")


def _add_headers(answer: Response) -> Response:
    answer.headers.update(HEADERS)
    answer.headers.setdefault("Cache-Control", "no-store")
    return answer
