"""A figure as SVG and as PNG.

Setting type takes half of Matplotlib's time, and figures share most of their text,
so these renderers measure and outline each string only once.
"""

import io
import re
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

DPI, POINTS_PER_INCH = 150, 72
# Path coordinates past a hundredth of a point, which make up most of a packed SVG.
_SPARE_DIGITS = re.compile(r"(\n[ML] -?\d+\.\d\d)\d*( -?\d+\.\d\d)\d*")
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_measure = lru_cache(1000)(text_to_path.get_text_width_height_descent)
_glyph_shapes: dict[str, Any] = {}
"""Matplotlib adds each glyph's vertices and codes when it first meets the glyph."""


@lru_cache(1000)
def _outline(text: str, font_file: str) -> Path:
    """As `text_to_path.get_text_path` gives it, but without that function's loop over points."""
    font = get_font(font_file)
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    placed, shapes, _ = text_to_path.get_glyphs_with_font(font, text, _glyph_shapes)
    vertices = [shapes[glyph][0] + (x, y) for glyph, x, y, _ in placed]
    codes = [shapes[glyph][1] for glyph, *_ in placed]
    return Path(np.concatenate(vertices), np.concatenate(codes)) if placed else Path([(0, 0)])


class _Vectors(RendererSVG):
    """Matplotlib's SVG renderer, with the sizes of text remembered."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure(s, prop, ismath)


class _Pixels(RendererAgg):
    """Matplotlib's PNG renderer, which here draws text by filling its remembered outline."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return [self.points_to_pixels(length) for length in _measure(s, prop, ismath)]

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, *_: Any, **__: Any
    ) -> None:
        scale = self.points_to_pixels(prop.get_size_in_points()) / text_to_path.FONT_SCALE
        place = Affine2D().scale(scale).rotate_deg(angle).translate(x, round(self.height - y))
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, _outline(s, findfont(prop)), place, gc.get_rgb())


def as_svg(figure: Figure) -> bytes:
    figure.set_dpi(POINTS_PER_INCH)
    text = io.StringIO()
    renderer = _Vectors(*figure.bbox.size, text, metadata=_NO_METADATA)
    figure.draw(renderer)
    renderer.finalize()
    return _SPARE_DIGITS.sub(r"\1\2", text.getvalue()).encode()


def as_png(figure: Figure) -> bytes:
    figure.set_dpi(DPI)
    size = round(figure.bbox.width), round(figure.bbox.height)
    renderer = _Pixels(*size, DPI)
    figure.draw(renderer)
    image = Image.frombytes("RGB", size, renderer.buffer_rgba(), "raw", "RGBX")
    content = io.BytesIO()
    image.save(content, "png", compress_level=1, dpi=(DPI, DPI))
    return content.getvalue()
