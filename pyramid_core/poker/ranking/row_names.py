"""What people call a row of cards."""

from pyramid_core.cards import RANK_NAMES


def word(height: int) -> str:
    """The name of a rank. Both 1 and 14 are the ace."""
    return RANK_NAMES[(height - 1) % 13]


def plural(height: int) -> str:
    return word(height) + ("es" if height == 6 else "s")


def row_name(category: str, heights: tuple[int, ...]) -> str:
    """A name that tells this row from every other of its size. `heights` has the deciding card first."""
    spelled = "-".join(map(word, heights))
    match category:
        case "pair" if len(heights) == 2:
            return f"pair of {plural(heights[0])}"
        case "pair":
            return f"pair of {plural(heights[0])}, {word(heights[2])} kicker"
        case "flush":
            return f"{spelled} flush"
        case "straight" | "straight flush":
            return f"{word(heights[0])}-high {category}"
        case "three of a kind":
            return f"three {plural(heights[0])}"
    return spelled
