"""What the Snakemake rules need: a checked config, fingerprints of code, a step runner."""
