rule fit_stations:
    """Trends, acceleration, seasons and extremes at each station of a batch."""
    input:
        inventory=rules.read.output.inventory,
        records=rules.read.output.records,
    output:
        fits=WORK / "fits/{batch}.zip",
    log:
        LOGS / "fit_stations/{batch}.log",
    priority: 1
    group:
        "fits"
    resources:
        mem_mb=400,
        runtime=5,
    params:
        settings=SETTINGS,
    run:
        call("fit.stations", log, input, output, params, wildcards)


rule examine_focus:
    """Other start and end years, and residual checks, at the focus station."""
    input:
        inventory=rules.read.output.inventory,
        records=rules.read.output.records,
    output:
        fit=WORK / "focus.pickle",
    log:
        LOGS / "examine_focus.log",
    priority: 1
    group:
        "fits"
    resources:
        mem_mb=400,
        runtime=1,
    params:
        settings=SETTINGS,
    run:
        call("fit.focus", log, input, output, params)


rule compare:
    """The UK and national series, each station against the UK, and geography."""
    input:
        records=rules.read.output.records,
    output:
        fit=WORK / "network.pickle",
    log:
        LOGS / "compare.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=SETTINGS,
    run:
        call("fit.network", log, input, output, params)


rule audit:
    """Steps in each station against its neighbours."""
    input:
        records=rules.read.output.records,
    output:
        fit=WORK / "audit_{variable}.pickle",
    log:
        LOGS / "audit_{variable}.log",
    wildcard_constraints:
        variable="|".join(TEMPERATURES),
    priority: 1
    group:
        "fits"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=SETTINGS,
    run:
        call("fit.audit", log, input, output, params, wildcards)


rule tabulate:
    """Verdicts, the published tables, provenance, and what changed since the last run."""
    input:
        inventory=rules.read.output.inventory,
        records=rules.read.output.records,
        fits=expand(rules.fit_stations.output.fits, batch=range(BATCHES)),
        focus=rules.examine_focus.output.fit,
        network=rules.compare.output.fit,
        audits=expand(rules.audit.output.fit, variable=TEMPERATURES),
    output:
        tables=[
            report(OUT / f"tables/{name}.csv", "../captions/table.rst", "Tables")
            for name in TABLES
        ],
        provenance=OUT / "provenance.json",
        changes=OUT / "changes.csv",
        results=WORK / "results.pickle",
        summary=WORK / "summary.txt",
        snapshot=update(WORK / "previous.pickle"),
    log:
        LOGS / "tabulate.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=SETTINGS,
    run:
        call("tabulate.gather", log, input, output, params)
