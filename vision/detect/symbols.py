"""What can be printed in a card's corner, and what it means in each language."""

NUMERALS = ("2", "3", "4", "5", "6", "7", "8", "9", "10")
# The index reader's classes, in the order of its outputs.
GLYPHS = ("A", *NUMERALS, "J", "Q", "K", "B", "D", "V", "R", "H", "E", "1", "T", "Д")
# The face reader's classes: what a card's middle shows, which is the same in every language.
MIDDLES = ("A", *NUMERALS, "court")

# Each language's glyphs from ace to king. Danish and French packs come with either kind of ace.
LANGUAGES = {
    name: (ace, *NUMERALS, *courts)
    for name, ace, courts in [
        ("English", "A", "JQK"),
        ("German", "A", "BDK"),
        ("Danish", "E", "BDK"),
        ("Danish, ace 1", "1", "BDK"),
        ("French", "1", "VDR"),
        ("French, ace A", "A", "VDR"),
        ("Dutch", "A", "BVH"),
        ("Russian", "T", "BДK"),  # three of its Cyrillic letters look just like Latin ones
    ]
}


def middle_of(glyph: str) -> int:
    """Which of MIDDLES goes with a glyph."""
    is_ace = any(glyph == glyphs[0] for glyphs in LANGUAGES.values())
    return MIDDLES.index(glyph if glyph in NUMERALS else "A" if is_ace else "court")
