"""`python -m pyramid_core.poker.fictitious_play` rebuilds the tables by which opponents arrange."""

from pyramid_core.poker.strategy.layout_training import main

if __name__ == "__main__":
    main()
