rule fit_station:
    """Trends, acceleration, seasons and extremes at one station."""
    input:
        record=lambda wildcards: records()[wildcards.station],
    output:
        fit=WORK / "stations/{station}.pickle",
    log:
        LOGS / "fit_station/{station}.log",
    group:
        "stations"
    resources:
        mem_mb=400,
        runtime=1,
    run:
        call("fit.station", log, input, output)


rule examine_focus:
    """Other start and end years, and residual checks, at the focus station."""
    input:
        record=lambda wildcards: records()[focus()],
    output:
        fit=WORK / "focus.pickle",
    log:
        LOGS / "examine_focus.log",
    priority: 1
    resources:
        mem_mb=400,
        runtime=1,
    run:
        call("fit.focus", log, input, output)


rule compare:
    """The UK and national series, each station against the UK, and geography."""
    input:
        inventory=inventory_file,
    output:
        fit=WORK / "network.pickle",
    log:
        LOGS / "compare.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        call("fit.network", log, input, output, reference=PLAN.reference)


rule audit:
    """Steps in each station against its neighbours."""
    input:
        inventory=inventory_file,
    output:
        fit=WORK / "audit_{variable}.pickle",
    log:
        LOGS / "audit_{variable}.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        call("fit.audit", log, input, output, wildcards)


rule tabulate:
    """Verdicts, the published tables, provenance, and what changed since the last run."""
    input:
        inventory=inventory_file,
        fits=per_station(rules.fit_station.output.fit),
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
    log:
        LOGS / "tabulate.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        call("tabulate.gather", log, input, output, plan=PLAN)
