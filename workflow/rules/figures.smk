rule plot_station:
    """One station's annual means and trend."""
    input:
        fit=rules.fit_station.output.fit,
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
        call("plot.station", log, input, output, name="stations")


rule plot:
    """A figure about the focus, or about all the stations."""
    input:
        results=rules.tabulate.output.results,
    output:
        files=figure_files("{name}", "Figures", figure="{name}"),
    log:
        LOGS / "plot/{name}.log",
    wildcard_constraints:
        name="|".join(PER_RUN),
    priority: 1
    group:
        "figures"
    resources:
        mem_mb=1000,
        runtime=1,
    run:
        call("plot.figure", log, input, output, wildcards)
