"""Follows a rendered film of a won game under each of the family's layouts, move by move to its end."""

import sys

import click

from pyramid_core.patience.follow import Follower
from tests.vision.test_live_films import NEW_LAYOUTS, winning_film
from vision.patience.live.tracker import Tracker


def followed(rules):
    """How many moves were followed before the first that was not, how many there were, and whether it won."""
    film, moves = winning_film(rules)
    tracker = Tracker(Follower(rules))
    for count, move in enumerate(moves):
        events = [event for frame in film.play(move).cut() for event in tracker.feed(frame)]
        if [(e.move.kind, e.move.places) for e in events if e.move] != [(move.kind, move.places)]:
            print(f"{rules}: {move} was taken for {[event.text for event in events]}: {tracker.view.piles}")
            return count, len(moves), False
    return len(moves), len(moves), tracker.follower.position.is_won


@click.command()
@click.argument("layouts", nargs=-1)
def main(layouts):
    results = {}
    for rules in layouts or NEW_LAYOUTS:
        count, total, results[rules] = followed(rules)
        print(f"{rules}: {count} of {total} moves, {'won' if results[rules] else 'not won'}", flush=True)
    sys.exit(not all(results.values()))


if __name__ == "__main__":
    main()
