# Snakemake reads this by itself, so plain `snakemake` works and resumes after a crash.
cores: all
rerun-incomplete: true
scheduler: greedy
