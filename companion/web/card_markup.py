"""Template filters that show cards, chances and dates, and sentences that mention cards and rules."""

import re
from datetime import date, datetime

from flask import Flask, url_for
from markupsafe import Markup, escape

from pyramid_core.cards import RANK_NAMES, Card, parse_card
from pyramid_core.patience.follow.events import with_suit_signs

SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
RULEBOOK_OF_LETTER = {"P": "patience", "K": "poker"}

CARD_IN_TEXT = re.compile(r"\b(?:10|[2-9AJQK])([♣♦♥♠])")
CITATION = re.compile(r"\([PK]\d{1,2}(?:(?:,| and|,? to) [PK]\d{1,2})*\)")
RULE = re.compile(r"([PK])\d{1,2}")


def install(app: Flask) -> None:
    app.add_template_filter(parse_card, "as_card")
    for each in (card_name, sentence, prose, with_suit_signs, share, day):
        app.add_template_filter(each)


def card_name(card: Card) -> str:
    """The card as it is said aloud: ten of hearts."""
    rank = RANK_NAMES[card.rank - 1]
    return f"{rank} of {SUIT_NAMES[card.suit]}" if card.suit else rank


def sentence(text: str) -> str:
    """A clause from the core, such as an error's message, with a capital and a full stop."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", "…")) else ".")


def prose(text: str) -> Markup:
    """`text`, escaped, with its cards set like cards and a citation such as (P3) linked to its rule."""
    html = CARD_IN_TEXT.sub(_inline_card, str(escape(text)))
    return Markup(CITATION.sub(lambda citation: RULE.sub(_rule_link, citation[0]), html))


def share(part: float) -> str:
    """A chance or a share in whole percent, which never rounds to a certainty."""
    return "under 1%" if 0 < part < 0.005 else "over 99%" if 0.995 <= part < 1 else f"{part:.0%}"


def day(moment: datetime) -> str:
    local, today = moment.astimezone(), date.today()
    if local.date() == today:
        return f"Today, {local:%H:%M}"
    return f"{local.day} {local:%b}" + ("" if local.year == today.year else f" {local.year}")


def _inline_card(match: re.Match[str]) -> str:
    colour = " red" if match[1] in "♦♥" else ""
    # U+FE0E stops a phone from drawing the suit as an emoji.
    return f'<span class="inline-card{colour}">{match[0]}\ufe0e</span>'


def _rule_link(match: re.Match[str]) -> str:
    address = url_for("rulebooks.rulebook", game=RULEBOOK_OF_LETTER[match[1]], _anchor=match[0])
    return f'<a class="rule-link" href="{address}">{match[0]}</a>'
