"""Writing small animations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from adaptbot._core.files import PICTURE_MARK, Path, replacing

Pixels = NDArray[np.uint8]

_COLOURS = 31


def save_gif(path: Path, frames: Iterator[Pixels], samples: Sequence[Pixels], step: float) -> None:
    """Shows each frame for `step` seconds, and the last for longer, in the samples' colours."""
    first, *others = _Palette(np.concatenate(samples)).changes(frames)
    with replacing(path, "wb") as file:
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=others,
            duration=[round(1000 * step)] * len(others) + [2000],
            loop=0,
            transparency=_COLOURS,
            disposal=1,
            optimize=False,
            comment=PICTURE_MARK,
        )


class _Palette:
    """A few colours for the whole film, which keeps it small and free of flicker."""

    def __init__(self, sample: Pixels) -> None:
        colours, counts = np.unique(_codes(sample), return_counts=True)
        spread = _channels(colours)
        # Each next colour is the one whose absence shows most.
        chosen, errors = [], np.full(len(colours), 1e6)
        for _ in range(_COLOURS):
            chosen.append(spread[np.argmax(errors * counts**0.7)])
            errors = np.minimum(errors, ((spread - chosen[-1]) ** 2).sum(axis=1))
        self._colours = np.round(chosen).astype(int)
        self._nearest = np.full(64**3, _COLOURS, np.uint8)

    def changes(self, frames: Iterator[Pixels]) -> Iterator[Image.Image]:
        """Each frame, transparent where it is the same as the last."""
        last = None
        for frame in frames:
            indices = self._indices(frame)
            image = Image.fromarray(np.where(indices == last, np.uint8(_COLOURS), indices))
            image.putpalette([*self._colours.ravel().tolist(), 255, 0, 255])
            last = indices
            yield image

    def _indices(self, frame: Pixels) -> Pixels:
        codes = _codes(frame)
        new = np.unique(codes[self._nearest[codes] == _COLOURS])
        errors = ((_channels(new)[:, None] - self._colours) ** 2).sum(axis=2)
        self._nearest[new] = errors.argmin(axis=1)
        return self._nearest[codes]


def _codes(pixels: Pixels) -> NDArray[np.int32]:
    """Each colour as one number, of six bits a channel."""
    coarse = (pixels >> 2).astype(np.int32)
    return coarse[..., 0] << 12 | coarse[..., 1] << 6 | coarse[..., 2]


def _channels(codes: NDArray[np.int32]) -> NDArray[np.float64]:
    return np.stack([codes >> 12, codes >> 6 & 63, codes & 63], axis=1) * (255 / 63)
