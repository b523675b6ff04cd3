"""Keeps the web page under its size limit, by packing what is large and leaving out the rest."""

import gzip
from base64 import b64encode

from markupsafe import Markup

LIMIT = 5_000_000
WORDS = 300_000
"""Bytes kept back for the report's text, styles and scripts."""
MOST_PLAIN = 400_000
_PACKED = Markup('<p class="note" data-packed="{}">Too large to show without scripts: see {}.</p>')
_LEFT_OUT = Markup('<p class="note">Too large for this page: see {}.</p>')


class Room:
    """The bytes that are left. Whatever asks first is served first."""

    def __init__(self) -> None:
        self.left = LIMIT - WORDS

    def pack(self, text: str) -> str:
        """For the page's script to unpack; empty if there is no room."""
        packed = b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
        return packed if self._take(len(packed)) else ""

    def fit(self, html: Markup, file: str) -> Markup:
        """As it is, or else packed, or else a pointer to the file that holds the same."""
        if (size := len(html.encode())) <= MOST_PLAIN and self._take(size):
            return html
        packed = self.pack(html)
        return _PACKED.format(packed, file) if packed else _LEFT_OUT.format(file)

    def _take(self, size: int) -> bool:
        if fits := size <= self.left:
            self.left -= size
        return fits
