# Without this, every `run:` job would start a new Snakemake.
force-use-threads: true
rerun-incomplete: true
quiet: [rules, host, reason]

# Keep the scheduler's work for each job small, however many stations there are.
scheduler: greedy
scheduler-subsample: 200
# Inputs are named by their content (see jobs/plan.py), so checksums add nothing.
max-checksum-file-size: 0

# On a cluster, how many small jobs go into one submission.
group-components: [stations=20, figures=7]
