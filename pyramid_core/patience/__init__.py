"""Pyramid Patience: the rules, a solver and hints."""
