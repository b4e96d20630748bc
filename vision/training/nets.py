"""The three networks. Each takes a batch of uint8 pictures, channels last."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pyramid_core.cards import SUITS
from vision.detect.symbols import GLYPHS, MIDDLES


class Block(nn.Module):
    """A 3x3 convolution, normalised and rectified. Its weight is a matrix, which is what Muon optimises."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, dilation: int = 1, size: int = 3) -> None:
        super().__init__()
        fan_in = size * size * inputs
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) / fan_in**0.5)
        self.norm = nn.BatchNorm2d(outputs)
        self.shape, self.stride, self.dilation = (outputs, size, size, inputs), stride, dilation
        self.padding = dilation * (size - 1) // 2
        self.residual = inputs == outputs and stride == 1

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.weight.view(self.shape).permute(0, 3, 1, 2)
        y = self.norm(functional.conv2d(x, kernel, None, self.stride, self.padding, self.dilation))
        return functional.relu(y + x if self.residual else y, inplace=True)


class Finder(nn.Module):
    """Finds rank glyphs 6 to 30 pixels high, and tells faces from backs and the table.

    It takes pictures `in_blocks`, and answers for each 8x8 cell. For each quarter of that: a score, the
    glyph's offset in quarters (2), its downward direction (2) and its log height. For the whole: scores for
    table, face and back, then the log height of the glyphs there, which it can tell from the cards even when
    they are too small or large to find.
    """

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Block(12, 16, size=2),
            Block(16, 32, 2),
            Block(32, 48, 2),
            Block(48, 48),
            Block(48, 48, dilation=2),
            Block(48, 48),
        )
        self.glyphs = nn.Linear(48, 4 * 6)
        self.surfaces = nn.Linear(48, 4)
        nn.init.constant_(self.glyphs.bias[::6], -4)  # nearly every cell is empty

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        features = self.body(pictures.float().div_(64).sub_(2).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return self.glyphs(features), self.surfaces(features)


class Reader(nn.Module):
    """Reads an upright crop.

    Gives scores for each glyph and, last, for "no index"; scores for each suit; the glyph's true middle,
    rightward axis and downward axis as corrections to the crop's, and the log of the reach to the card's
    middle (8, in glyph heights); and scores for being a right-hand corner and for being partly covered.
    """

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Block(3, 24, 2, size=4),
            Block(24, 48, 2),
            Block(48, 48),
            Block(48, 96, 2),
            Block(96, 96),
            Block(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * 3 * 3, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(),
        )
        self.sizes = [len(GLYPHS) + 1, len(SUITS), 8, 2]
        self.head = nn.Linear(192, sum(self.sizes))

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        x = crops.permute(0, 3, 1, 2).float()
        # The brightest patch near the glyph is bare card: dividing by it takes out the light's colour.
        paper = functional.avg_pool2d(x[:, :, 8:36, 10:30], 4).amax((2, 3), keepdim=True)
        ink = (1 - x / (paper + 4)).clamp(min=-0.5)
        contrast = ink[:, :, 8:36, 12:28].square().mean((1, 2, 3), keepdim=True).sqrt()
        return tuple(self.head(self.body(ink / (contrast + 0.06) - 0.6)).float().split(self.sizes, 1))


class FaceReader(nn.Module):
    """Reads a whole card, reduced: scores for each of MIDDLES, and for each suit.

    The card is the one whose corner is top left. Others may cover most of it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Block(3, 16, 2, size=4),
            Block(16, 32, 2),
            Block(32, 48, 2),
            Block(48, 48),
            Block(48, 64, 2),
            nn.Flatten(),
            nn.Linear(64 * 4 * 3, 96, bias=False),
            nn.BatchNorm1d(96),
            nn.ReLU(),
        )
        self.sizes = [len(MIDDLES), len(SUITS)]
        self.head = nn.Linear(96, sum(self.sizes))

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        x = crops.permute(0, 3, 1, 2).float()
        paper = functional.avg_pool2d(x[:, :, 4:28, 4:36], 2).amax((2, 3), keepdim=True)
        ink = (1 - x / (paper + 4)).clamp(min=-0.5)
        return tuple(self.head(self.body(3 * ink - 0.8)).float().split(self.sizes, 1))
