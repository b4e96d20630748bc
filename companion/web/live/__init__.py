"""The live table's page, and the requests behind it. All are for the host alone."""

from companion.web.live import cameras, pages

BLUEPRINTS = (pages.blueprint, cameras.blueprint)
