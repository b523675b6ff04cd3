"""What the workflow's rules call: read paths, call the package, write paths.

`settings`, `plan`, `outputs`, `pool` and `terminal` run inside Snakemake, so must import quickly.
"""
