"""A turn at betting as one letter, for addresses and hidden fields."""

from pyramid_core.poker.actions import Bet, Call, Check, Fold, Raise

KIND_OF = {"f": Fold, "k": Check, "c": Call, "b": Bet, "r": Raise}  # in the order of their buttons
LETTER_OF = {kind.do: letter for letter, kind in KIND_OF.items()}
