"""The solver: proved verdicts and lines when every card is known. docs/solver.md explains the searches."""
