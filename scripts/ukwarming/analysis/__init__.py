"""Runs the models, and holds what they find as typed rows."""
