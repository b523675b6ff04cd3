rule plot_station:
    """One station's annual means and trend."""
    input:
        fits=[rules.fit_station.output.fit],
    output:
        files=figure_files("stations/{station}", "Stations", station="{station}"),
    log:
        LOGS / "plot_station/{station}.log",
    group:
        "stations"
    resources:
        mem_mb=400,
        runtime=1,
    run:
        call("plot.station", log, input, output, name="briefing")


rule plot_focus:
    """A figure about the focus station."""
    input:
        fits=focus_fits,
    output:
        files=figure_files("{name}", "Focus station", figure="{name}"),
    log:
        LOGS / "plot_focus/{name}.log",
    wildcard_constraints:
        name="|".join(FOCUS_FIGURES),
    priority: 1
    group:
        "figures"
    resources:
        mem_mb=400,
        runtime=1,
    run:
        call("plot.station", log, input, output, wildcards)


rule plot_network:
    """A figure about all the stations."""
    input:
        results=rules.tabulate.output.results,
    output:
        files=figure_files("{name}", "All stations", figure="{name}"),
    log:
        LOGS / "plot_network/{name}.log",
    wildcard_constraints:
        name="|".join(NETWORK_FIGURES),
    priority: 1
    group:
        "figures"
    resources:
        mem_mb=1000,
        runtime=1,
    run:
        call("plot.together", log, input, output, wildcards)
