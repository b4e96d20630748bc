"""The coach's part of a review, as the page shows it: a chart, and a word for each choice."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from companion.web.chart import ChartMark, line_chart
from pyramid_core.patience import Moment
from pyramid_core.phrases import counted, listed

WORDS = {
    "best": ("best", "good"),
    "same": ("best", "good"),
    "close": ("good", "good"),
    "worse": ("a little worse", "warn"),
    "mistake": ("a mistake", "bad"),
    "loses": ("a losing move", "bad"),
}
"""Each grade's label and tone."""
COUNTED = {
    "best": "best",
    "close": "good",
    "worse": "a little worse",
    "mistake": "mistake{s}",
    "loses": "losing move{s}",
}
"""The same, after a number."""
TENTHS = 10
"""The chart takes whole numbers, so it is given tenths of a percent or of a card."""


class GradedChoice(NamedTuple):
    label: str
    tone: str
    reason: str


class Coaching:
    def __init__(self, moments: Sequence[Moment]) -> None:
        self.choices = {
            index: GradedChoice(*WORDS[moment.choice.grade], moment.choice.reason)
            for index, moment in enumerate(moments)
            if moment.choice
        }
        grades = (moment.choice.grade for moment in moments if moment.choice)
        self._counts = Counter[str]("best" if grade == "same" else grade for grade in grades)
        self.faults = {index: choice for index, choice in self.choices.items() if choice.tone != "good"}
        # A game that was lost from the start was played for its score.
        self._for_score = moments[0].expected_score is not None
        figures = [
            moment.expected_score if self._for_score else moment.chance and 100 * moment.chance
            for moment in moments
        ]
        self._line = [None if figure is None else round(TENTHS * figure) for figure in figures]
        self._has_line = sum(tenths is not None for tenths in self._line) > 1
        self.has_gaps = self._has_line and None in self._line

    @property
    def summary(self) -> str:
        if not self.choices:
            return "There was no real choice to make."
        counts = [(self._counts[grade], words) for grade, words in COUNTED.items()]
        tally = listed([f"{count} {words.format(s='s' * (count > 1))}" for count, words in counts if count])
        return f"Of {counted(len(self.choices), 'real choice')}: {tally}."

    def chart(self, step: int) -> Markup:
        if not self._has_line:
            return Markup()
        name, unit = ("Expected score", "") if self._for_score else ("Chance of winning", "%")
        return line_chart(
            {"At the end": self._line},
            title=f"{name}, by following the hints from each move",
            x_label="Move",
            first_x=1,
            y_text=lambda tenths: f"{tenths / TENTHS:g}{unit}",
            marks=[
                ChartMark(index + 1, choice.tone, f"Move {index + 1}: {choice.label}", f"?step={index}")
                for index, choice in self.faults.items()
            ],
            cursor=step + 1,
        )
