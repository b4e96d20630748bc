import pytest


def slow_but_for(quick, cases):
    """The cases of a parametrized test, each marked slow unless it is one of the `quick`."""
    return [case if case in quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]
