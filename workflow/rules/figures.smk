rule plot_station:
    """Each figure about one station."""
    input:
        share_process,
        fits=lambda wildcards: fits_of(inventory().by_stem[wildcards.station]),
    output:
        files=station_figure_files(),
    log:
        LOGS / "plot_station/{station}.log",
    group:
        "figures"
    resources:
        mem_mb=400,
        runtime=1,
    run:
        station_id = inventory().by_stem[wildcards.station]
        call("plot.station", log, input, output, station_id=station_id)


rule plot:
    """A figure about the focus, or about all the stations."""
    input:
        share_process,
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
