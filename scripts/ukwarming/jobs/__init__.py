"""One function for each rule, under the rule's name. It loads files, calls the package, and saves.

Module    Rules
download  download
read      read (the module `choose_focus` works out for it what the report is about)
fit       adjust, and then fit_stations, examine_focus, compare and locate
tabulate  tabulate
plot      choose_figures, plot, choose_station_figures and plot_station
report    reports

A function's arguments are the paths of its rule's named inputs and outputs, along with any settings
and wildcards that the rule passes. It may return a list of notes for the user.
"""
