"""The labels that name a part of a deal, such as "Stock (top last):"."""

import re
from typing import NamedTuple

_LABELS = {
    "pyramid": "pyramid|tableau",
    "row": "apex|row ?[1-9]",
    "stock": "stock|talon|draw",
    "waste": "waste(?: ?[1-3](?= ?[:=(]|$))?",
    "column": "column ?[1-8]",
    "discards": "discard(?:s|ed)|removed|foundation",
    "rules": "rules",
    "pass": "pass",
    "last move": "last move",
}
# These are common in titles ("Board 12"), so they count only before a colon.
_OTHER_WORDS = {
    "pyramid": "board|table|triangle|rows|pyramide|piramide|пирамида",
    "row": "base",
    "stock": "stockpile|remaining(?: cards)?|rest|stapel|pioche",
    "deck": "deck|pack|колода",
    "reserve": "reserves?|columns",
}
_NOTE = r"\([^()]{0,80}\)|\[[^\[\]]{0,80}\](?= *:)"
_ANY_WORD = "|".join([*_LABELS.values(), *_OTHER_WORDS.values()])
_BEFORE_A_COLON = rf"(?:^\W{{0,20}})?\b({_ANY_WORD})(?: ?piles?)?\b *({_NOTE})?[\"'*]* *[:=]"
_STARTING_A_LINE = rf"^\W{{0,20}}\b({'|'.join(_LABELS.values())})(?: ?piles?)?\b *({_NOTE})?(?![^\W_])"
_LABEL = re.compile(f"{_BEFORE_A_COLON}|{_STARTING_A_LINE}", re.IGNORECASE)


class Labelled(NamedTuple):
    name: str
    """The label's usual spelling: a pile's name, "pyramid", "row", "deck", "reserve", or a setting."""
    note: str
    has_colon: bool
    value: str


def split_at_labels(text: str) -> tuple[str, list[Labelled]]:
    """What comes before a line's first label, and then each label with what follows it."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(text):
        in_rules = (
            labels and _name(labels[-1]) == "rules" and ";" not in text[labels[-1].end() : label.start()]
        )
        if not (in_rules and label[0].endswith("=")):  # as in "Rules: reserve=5"
            labels.append(label)
    ends = [label.start() for label in labels] + [len(text)]
    return text[: ends[0]], [
        Labelled(
            _name(label),
            label[2] or label[4] or "",
            bool(label[1]),
            text[label.end() : end].strip(" \t;,\"'*"),
        )
        for label, end in zip(labels, ends[1:], strict=True)
    ]


def _name(label: re.Match[str]) -> str:
    word = label[1] or label[3]
    forms = [*_LABELS.items(), *_OTHER_WORDS.items()]
    name = next(name for name, form in forms if re.fullmatch(form, word, re.IGNORECASE))
    if name in ("waste", "column") and word[-1].isdigit():
        return f"{name}{word[-1]}".replace("waste1", "waste")
    return name
