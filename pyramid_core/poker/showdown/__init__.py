"""Who gets which chips: pots, rulings and settling up (K5 to K10)."""
