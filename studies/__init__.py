"""Measurements of the package: how often it is right, and how fast it is."""
