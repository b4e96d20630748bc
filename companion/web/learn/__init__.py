"""Learning Pyramid poker. Guests may use every page, and none of them stores anything."""

from companion.web.learn import demo, my_hand, practice, rankings

BLUEPRINTS = tuple(module.blueprint for module in (my_hand, practice, demo, rankings))
