SOLVE: object
"""A capsule that holds this build's `solve_here`."""
