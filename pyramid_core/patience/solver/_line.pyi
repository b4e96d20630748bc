from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position

def moves_of(position: Position, line: bytes) -> tuple[Move, ...]:
    """The moves of a line that the solver gave for this position. None is marked as ambiguous."""

def from_first_format(position: Position, line: tuple[int, bytes], won: bool) -> bytes:
    """The line of a Solution that version 1 pickled: the implied cards, and three bytes a step."""
