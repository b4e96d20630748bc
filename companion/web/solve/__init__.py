"""The Solve pages. Nothing is saved: the address holds the deal, the goal and the step."""

from companion.web.solve import cards, steps

BLUEPRINTS = (cards.blueprint, steps.blueprint)
