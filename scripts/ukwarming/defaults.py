"""The defaults that the workflow and the Python functions share."""

SINCE = 1980
"""The first year of the common period, over which stations are compared."""
BASELINE = (1961, 1990)
"""The first and last of the years that warming is measured from."""
HARMONICS = 2
"""Pairs of sines and cosines in the seasonal cycle."""
HOT_DAY = 25
"""°C at or above which a day is hot."""
RAIN_SINCE = 1961
"""The first year of rain's own period. From then on the stations' rain agrees with that of the Met
Office's far denser network."""
