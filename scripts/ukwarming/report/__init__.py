"""Findings in words, and the web page and PDF that carry them."""
