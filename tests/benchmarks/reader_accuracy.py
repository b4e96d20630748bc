"""How often the reader is right on rendered tables of every kind, when it is sure and when it is not."""

from collections import Counter, defaultdict

import click

import vision
from tests.vision.random_tables import (
    print_verdicts,
    random_family,
    random_patience,
    random_screen,
    random_showdown,
    random_view,
    verdict,
)

KINDS = ("patience", "showdown", "screens", "reserve", "giza", "king-tut", "apophis", "thirteen", "views")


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


def mark_tables(kind, seeds):
    tally, perfect, refused = Counter(), 0, 0
    for seed in seeds:
        try:
            perfect += {"patience": mark_patience, "showdown": mark_showdown}[kind](seed, tally)
        except vision.LayoutError:
            refused += 1
    print(f"{kind}: {perfect} of {len(seeds)} perfect, {refused} refused")
    for sure, word in [(True, "sure"), (False, "unsure")]:
        print(f"  {word}: {tally[sure, True]} cards right, {tally[sure, False]} wrong or unread")


def judge(kind, seeds):
    scenes = (random_screen(seed) if kind == "screens" else random_family(kind, seed) for seed in seeds)
    print_verdicts(kind, {seed: verdict(*scene) for seed, scene in zip(seeds, scenes, strict=True)})


def judge_views(_kind, seeds):
    groups = defaultdict(dict)
    for seed in seeds:
        picture, position, group = random_view(seed)
        groups[group][seed] = verdict(picture, position)
    for group, verdicts in groups.items():
        print_verdicts(group, verdicts)


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(KINDS))
@click.option("--tables", default=100, show_default=True, help="How many of each kind.")
@click.option("--first-seed", default=1000, show_default=True)
def main(kinds, tables, first_seed):
    for kind in kinds or KINDS:
        measure = mark_tables if kind in KINDS[:2] else judge_views if kind == "views" else judge
        measure(kind, range(first_seed, first_seed + tables))


if __name__ == "__main__":
    main()
