# Without this, every `run:` job would start a new Snakemake.
force-use-threads: true
rerun-incomplete: true
quiet: [rules, host, reason]

# Keep the scheduler's work for each job small, however many stations there are.
scheduler: greedy
scheduler-subsample: 200
# Rule `read` hashes the sources, and everything else follows from it.
max-checksum-file-size: 0

# On a cluster, how many small jobs go into one submission.
group-components: [fits=6, figures=20]
