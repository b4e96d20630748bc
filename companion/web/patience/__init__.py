"""The patience pages: a hint from a picture, saved games, their reviews and the results."""

from flask import Flask

from companion.web import live
from companion.web.patience import damage, games, pictures, results, reviews, series, start, wording

BLUEPRINTS = (
    *(module.blueprint for module in (start, pictures, games, damage, reviews, results, series)),
    *live.BLUEPRINTS,
)


def install(app: Flask) -> None:
    wording.install(app)
