SHAPE: tuple[int, int]
"""Of the weights: a row for each fact."""
WEIGHT_OF_ONE: int
