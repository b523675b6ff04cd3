"""Models of many stations together. Nothing here touches a file.

Everything starts from `roster`, which lists the stations and loads their records on demand. It
sets one variable of them side by side in a `panel`. The data then take one of two paths.

To the series of a region, and comparisons with it:

1. `regions` decides which regions the stations cover, and gives each station its weight.
2. `joint` fits the one series that a region's stations share.
3. `comparison` measures how the rate of one series differs from that of another.
4. `gradients` asks whether those differences go with position, height or nation.

To the series of a place between stations:

1. `kriging` estimates each month at any point, and measures how far off that estimate may be.
2. `interpolation` picks the stations and months for one position, and gives its series.
3. `many_places` gives the results of fits to such series, for thousands of positions at once.
   `place_fits` does its algebra.
4. `bridging` uses such a series to measure a short record from a baseline that it lacks.
"""
