SHAPE: tuple[int, int]
"""Of the weights: a row for each feature."""
WEIGHT_OF_ONE: int
