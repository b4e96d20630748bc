"""Pyramid poker: row rankings, rulings, betting and advice."""
