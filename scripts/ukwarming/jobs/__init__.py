"""What the workflow's rules call: read paths, call the package, write paths.

Whatever workflow/rules/common.smk imports runs inside Snakemake, so must import quickly.
"""
