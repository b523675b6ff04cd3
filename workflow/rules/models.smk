rule adjust:
    """Every station's temperatures, corrected for site changes against its neighbours."""
    input:
        inventory=rules.read.output.inventory,
        records=rules.read.output.records,
    output:
        adjusted=result("work/adjusted.zip"),
    log:
        result("logs/adjust.log"),
    resources:
        mem_mb=1500,
        runtime=10,
    run:
        call("fit.adjust", log, output, input, settings=SETTINGS)


# The inputs that the next four rules share. Where several jobs are ready, the highest `priority`
# starts first, and on a cluster the jobs of a `group` are submitted together.
STATIONS = {"inventory": rules.read.output.inventory, "adjusted": rules.adjust.output.adjusted}


rule fit_stations:
    """The trends, seasons and extremes at each station of a batch."""
    input:
        globe_file,
        **STATIONS,
        records=rules.read.output.records,
    output:
        fits=result("work/fits/{batch}.zip", batch=range(BATCHES)),
    log:
        result("logs/fit_stations/{batch}.log", batch=range(BATCHES)),
    wildcard_constraints:
        batch="|".join(str(batch) for batch in range(BATCHES)),
    priority: 1
    group:
        "fits"
    resources:
        mem_mb=400,
        runtime=5,
    run:
        call("fit.fit_stations", log, output, input, wildcards, settings=SETTINGS)


rule examine_focus:
    """A closer look at the focus: other years, residuals, its area, or a place's own series."""
    input:
        globe_file,
        **STATIONS,
        records=rules.read.output.records,
    output:
        fit=result("work/focus.pickle"),
    log:
        result("logs/examine_focus.log"),
    priority: 1
    group:
        "fits"
    resources:
        mem_mb=400,
        runtime=1,
    run:
        call("fit.examine_focus", log, output, input, settings=SETTINGS)


rule compare:
    """The UK and national series, each station against the UK, and geography."""
    input:
        reference_file,
        globe_file,
        **STATIONS,
    output:
        fit=result("work/network.pickle"),
    log:
        result("logs/compare.log"),
    priority: 2
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        call("fit.compare", log, output, input, settings=SETTINGS)


rule locate:
    """Estimates for every place in the gazetteer, and for the maps."""
    input:
        globe_file,
        **STATIONS,
    output:
        fit=result("work/places.pickle"),
    log:
        result("logs/locate.log"),
    priority: 2
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        call("fit.locate", log, output, input, settings=SETTINGS)


rule tabulate:
    """The published tables, provenance, and what changed since the last run."""
    input:
        reference_file,
        globe_file,
        inventory=rules.read.output.inventory,
        records=rules.read.output.records,
        fits=all_fits,
        focus=rules.examine_focus.output.fit,
        network=rules.compare.output.fit,
        places=rules.locate.output.fit,
    output:
        tables=[
            report(result(f"tables/{name}.csv"), "../captions/table.rst", "Tables")
            for name in TABLES
        ],
        provenance=result("provenance.json"),
        changes=result("changes.csv"),
        results=result("work/results.pickle"),
        summary=result(SUMMARY),
        snapshot=update(result("work/previous.pickle")),
    log:
        result("logs/tabulate.log"),
    priority: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        RUN.warm_idle_workers()
        call("tabulate.tabulate", log, output, input, settings=SETTINGS)
