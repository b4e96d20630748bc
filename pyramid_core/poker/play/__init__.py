"""A game as it is played: the betting, a hand, the table, and what each player sees of it."""
