"""From pixels to named cards, with no game in it."""
