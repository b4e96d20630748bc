"""Names for the arrays that the reader passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs promise no particular element type, so these say what is meant rather than enforce it.
Image: TypeAlias = NDArray[Any]  # uint8: height x width, with a last axis of B, G, R if it has colour
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]
