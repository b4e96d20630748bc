LAYERS: tuple[int, int, int, int]
NETWORK_COUNT: int
CHOICE_COUNT: int

class Policy:
    def __init__(self, weights: bytes, bet_temperature: float, flip_temperature: float) -> None: ...
    @property
    def bet_temperature(self) -> float: ...
    @property
    def flip_temperature(self) -> float: ...
