"""Figures drawn once: about the focus, or about all the stations."""
