"""Both tests from counts of the distinct scores: with_polars.py REFERENCE BATCH. Prints JSON."""

import json
import math
import sys

import polars as pl

r, b = pl.col("reference"), pl.col("batch")  # each one's rows at a score
reference, batch = (
    pl.scan_csv(path, schema_overrides={"score": pl.Float64}).group_by("score").len(name)
    for path, name in zip(sys.argv[1:], ("reference", "batch"), strict=True)
)
n, m, d, u, cubes = (
    reference.join(batch, on="score", how="full", coalesce=True)
    .with_columns(r.fill_null(0).cast(pl.Float64), b.fill_null(0).cast(pl.Float64))
    .sort("score")
    .select(
        n=r.sum(),
        m=b.sum(),
        d=(r.cum_sum() / r.sum() - b.cum_sum() / b.sum()).abs().max(),
        u=(b * (r.cum_sum() - r / 2)).sum(),
        cubes=((r + b) ** 3).sum(),
    )
    .collect(engine="streaming")
    .row(0)
)
variance = n * m / 12 * ((n + m) ** 3 - cubes) / ((n + m) * (n + m - 1))
z = max(abs(u - n * m / 2) - 0.5, 0) / math.sqrt(variance)
print(json.dumps([{"ks_d": d, "wilcoxon_p": math.erfc(z / math.sqrt(2))}]))
