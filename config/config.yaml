# README.md beside this file explains each setting. `--config key=value` overrides them.
source: https://www.metoffice.gov.uk/pub/data/weather/uk/climate/stationdata/
stations: null
exclude: null
focus: null
since: 1980
until: null
harmonics: 2
baseline: 1961-1990
hot_day: 25
reference: null
outdir: null
