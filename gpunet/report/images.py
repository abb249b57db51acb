"""Figures as files."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

FORMATS = ("svg", "pdf", "png")
_SETTINGS: dict[Any, Any] = {
    # Text stays text, for editors to change and for the reader's own fonts to show in any script.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "gpunet",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],  # The first two are equally wide.
}
_MARGIN = 0.1  # In inches. A reader's fonts may be a little wider than those that the layout measured.
_WITHOUT_DATES: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# matplotlib takes these only from its global settings. Two threads that set them at once would not restore them.
_DRAWING = threading.Lock()


class Figure(NamedTuple):
    name: str
    caption: str
    draw: Callable[[Any], Any]  # Takes the axes to draw on.
    size: tuple[float, float] = (7.5, 5)


def rendered(figure: Figure, formats: Sequence[str] = ("svg",)) -> dict[str, bytes]:
    """By format."""
    import matplotlib.figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    files = {}
    with _DRAWING, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        canvas = matplotlib.figure.Figure(figure.size, layout="constrained")
        figure.draw(canvas.add_subplot())
        with matplotlib.rc_context(_SETTINGS):
            # Laid out once, here. Else every file would be drawn twice.
            ConstrainedLayoutEngine(w_pad=_MARGIN, h_pad=_MARGIN).execute(canvas)
            canvas.set_layout_engine(None)
            for name in formats:
                file = io.BytesIO()
                canvas.savefig(file, format=name, dpi=200 if name == "svg" else 300, metadata=_WITHOUT_DATES.get(name))
                files[name] = file.getvalue()
    return files
