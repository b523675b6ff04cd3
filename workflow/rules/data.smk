checkpoint download:
    """Fetch what is not kept yet. With `--forcerun download`, fetch everything again."""
    input:
        lambda wildcards: planning.alarm("download", PLAN.download_outputs),
    output:
        PLAN.download_outputs,
    log:
        "logs/download.log",
    run:
        call("download.fetch", log, plan=PLAN, refresh=refreshing(), marker=output[-1])


checkpoint read:
    """Read and check every file, and renew the records of the stations that changed."""
    input:
        lambda wildcards: planning.alarm("read", [WORK / f"records/{wildcards.fingerprint}.json"]),
    output:
        inventory=WORK / "records/{fingerprint}.json",
    log:
        LOGS / "read/{fingerprint}.log",
    run:
        call("read.sources", log, output, plan=PLAN)
        pool.warm_up()
