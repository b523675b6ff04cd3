REPORT_INPUT = {
    "results": rules.tabulate.output.results,
    "figures": expand(FIGURES / "{name}.svg", name=PER_RUN),
}


rule page:
    """The report as a web page, with every station's chart."""
    input:
        **REPORT_INPUT,
        charts=per_station(FIGURES / "stations/{station}.svg"),
    output:
        report=report(OUT / "report.html", "../captions/report.rst", "Report"),
    log:
        LOGS / "page.log",
    resources:
        mem_mb=1000,
        runtime=2,
    run:
        call("report.page", log, input, output)


rule pdf:
    """The report as a PDF."""
    input:
        **REPORT_INPUT,
    output:
        report=report(OUT / "report.pdf", "../captions/report.rst", "Report"),
    log:
        LOGS / "pdf.log",
    priority: 1
    resources:
        mem_mb=1000,
        runtime=2,
    run:
        call("report.pdf", log, input, output)
