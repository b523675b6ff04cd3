# From this folder: conda env create -f environment.yml && conda activate ukwarming
name: ukwarming
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - matplotlib-base
  - numpy
  - pandas
  - scipy
  - pip
  - pip:
      # Snakemake and the rest, within the bounds in pyproject.toml.
      - --editable .
