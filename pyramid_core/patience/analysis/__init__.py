"""Looking back at games, and across many: reviews, coaching, difficulty and comparisons of strategies."""
