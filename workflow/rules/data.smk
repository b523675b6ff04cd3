checkpoint download:
    """Fetch what is not kept yet. When forced, fetch everything again."""
    output:
        # Never the copies that are kept already, since Snakemake deletes a job's outputs.
        sources.not_yet_kept(SETTINGS),
        done=touch(f".snakemake/downloaded/{sources.digest(SETTINGS.source, SETTINGS.reference)}"),
    log:
        ".snakemake/log/download.log",
    run:
        call("download.everything", log, settings=SETTINGS, refresh=refreshing())


checkpoint read:
    """Read and check every file. A change of data, setting or code reruns this, and so the rest."""
    input:
        check_fingerprint,
    output:
        inventory=WORK / "inventory.pickle",
        records=WORK / "records.zip",
    log:
        LOGS / "read.log",
    params:
        settings=run_settings,
        fingerprint=fingerprint,
    run:
        call("read.stations", log, output, params)
        start_afresh(*output, *log)
