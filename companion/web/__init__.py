"""The Flask app. A view parses the request, asks the core, and renders."""

import mimetypes

from flask import Flask

from companion.store.database import Database
from companion.web import (
    api,
    backups,
    card_markup,
    chart,
    confirming,
    errors,
    home,
    learn,
    navigation,
    patience,
    phones,
    poker_night,
    rulebooks,
    running,
    solve,
    storage,
    uploads,
)
from companion.web.access import Lan, guard

BLUEPRINTS = (
    home.blueprint,
    api.blueprint,
    backups.blueprint,
    phones.blueprint,
    running.blueprint,
    rulebooks.blueprint,
    *patience.BLUEPRINTS,
    *solve.BLUEPRINTS,
    *poker_night.BLUEPRINTS,
    *learn.BLUEPRINTS,
)
# Python asks Windows' registry, where another program may have made these plain text. No script would run.
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(database: Database, *, lan: Lan | None = None) -> Flask:
    """The app, saving games in `database`. Without `lan` it answers this computer only."""
    for suffix, kind in STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    guard(app, lan)
    storage.install(app, database)
    uploads.install(app)
    errors.install(app)
    confirming.install(app)
    card_markup.install(app)
    chart.install(app)
    navigation.install(app)
    patience.install(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app
