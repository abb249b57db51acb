"""Labels that keep out of each other's way, whatever size the axes end up with."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.transforms import Bbox

from gpunet.report.figures.style import INK

_GAP = 1.5  # In points.


class Label(NamedTuple):
    text: str
    point: np.ndarray
    radius: float  # Of the disc that it names, in the units of the data.
    size: float
    colour: str = INK
    weight: str = "normal"


class Labels(Artist):
    """Each time that it is drawn, it places its labels in order, and hides those that find no room."""

    def __init__(self, ax: Any, labels: Sequence[Label], most: int) -> None:
        super().__init__()
        self._labels, self._most = labels, most
        backing = {"boxstyle": "round,pad=0.12,rounding_size=0.3", "facecolor": "#ffffffdd", "linewidth": 0}
        style = {"ha": "center", "va": "center", "parse_math": False, "in_layout": False, "bbox": backing, "zorder": 6}
        self._texts = [
            ax.text(*label.point, label.text, size=label.size, color=label.colour, weight=label.weight, **style)
            for label in labels
        ]
        self.set(zorder=5, in_layout=False)  # So it is drawn before its texts.
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        points = ax.transData.transform(np.reshape([label.point for label in self._labels], (-1, 2)))
        pixels_per_unit = np.ptp(ax.transData.transform([(0, 0), (1, 0)])[:, 0])
        radii = np.array([label.radius for label in self._labels]) * pixels_per_unit
        legends = [ax.get_legend().get_window_extent(renderer)] if ax.get_legend() else []
        taken: list[Bbox] = []
        for text, point, radius in zip(self._texts, points, radii, strict=True):
            text.set_visible(len(taken) < self._most)
            if not text.get_visible():
                continue
            half = text.get_window_extent(renderer).size / 2 + renderer.points_to_pixels(_GAP)
            for place in _places(point, radius, half, points, radii):
                box = Bbox([place - half, place + half])
                if (
                    ax.bbox.contains(*box.min)
                    and ax.bbox.contains(*box.max)
                    and not box.count_overlaps(legends + taken)
                ):
                    text.set_position(ax.transData.inverted().transform(place))
                    taken.append(box)
                    break
            else:
                text.set_visible(False)


def _places(
    point: np.ndarray, radius: float, half_size: np.ndarray, points: np.ndarray, radii: np.ndarray
) -> list[np.ndarray]:
    """Where a label may go, the best place first.

    On a larger disc, or well into one of its own size, it would seem to name that one.
    """

    def lies_on(place: np.ndarray, least: float, reach: float) -> bool:
        is_under = (np.abs(points - place) < half_size + reach * radii[:, None]).all(axis=1)
        return bool((is_under & (radii > least * radius)).any())

    around = point + np.array([(0, -1), (0, 1), (1, 0), (-1, 0)]) * (radius + half_size)
    if radius == 0:
        return [point, *around]
    beside = [place for place in around if not lies_on(place, 0.7, 0.5)]
    by_merit = [point, *beside] if radius > 1.1 * half_size[0] else [*beside, point]
    return [place for place in by_merit if not lies_on(place, 1.5, 0.6)]
