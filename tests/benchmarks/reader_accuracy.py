"""How often the reader is right on rendered tables of every kind, when it is sure and when it is not."""

from collections import Counter

import click

import vision
from tests.vision.random_tables import random_patience, random_showdown


def mark_patience(seed, tally):
    game = random_patience(seed)
    table = vision.read_patience(game.picture, game.rules)
    places = list(zip([*table.pyramid, table.waste], [*game.pyramid, game.waste], strict=True))
    right = [(seen and str(seen.card)[0]) == (card and card[0]) for seen, card in places]
    tally.update((seen.rank_sure, ok) for (seen, _), ok in zip(places, right, strict=True) if seen)
    return all(right)


def mark_showdown(seed, tally):
    picture, hands = random_showdown(seed)
    showdown = vision.read_showdown(picture)
    read = [[seen and str(seen.card) for seen in pyramid] for pyramid in showdown]
    for names, pyramid in zip(read, showdown, strict=True):
        hand = max(hands, key=lambda hand: len({*hand} & {*names} - {None}))
        tally.update(
            (seen.sure, str(seen.card) == card) for seen, card in zip(pyramid, hand, strict=True) if seen
        )
    return any(read == hands[seat:] + hands[:seat] for seat in range(len(hands)))


@click.command()
@click.option("--tables", default=100, show_default=True, help="How many of each kind.")
@click.option("--first-seed", default=1000, show_default=True)
def main(tables, first_seed):
    for kind, mark in [("patience", mark_patience), ("showdown", mark_showdown)]:
        tally, perfect, refused = Counter(), 0, 0
        for seed in range(first_seed, first_seed + tables):
            try:
                perfect += mark(seed, tally)
            except vision.LayoutError:
                refused += 1
        print(f"{kind}: {perfect} of {tables} perfect, {refused} refused")
        for sure, word in [(True, "sure"), (False, "unsure")]:
            print(f"  {word}: {tally[sure, True]} cards right, {tally[sure, False]} wrong or unread")


if __name__ == "__main__":
    main()
