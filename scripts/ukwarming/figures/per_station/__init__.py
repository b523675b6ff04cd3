"""Figures drawn for every station, into the folder of the module's name."""
