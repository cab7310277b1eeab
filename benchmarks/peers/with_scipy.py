"""What a user would write: with_scipy.py REFERENCE BATCH. Prints JSON."""

import json
import sys

import pandas as pd
from scipy.stats import ks_2samp, mannwhitneyu

reference, batch = (pd.read_csv(path, usecols=["score"]).score.to_numpy() for path in sys.argv[1:])
ks, wilcoxon = ks_2samp(batch, reference, method="asymp"), mannwhitneyu(batch, reference)
print(json.dumps([{"ks_d": float(ks.statistic), "wilcoxon_p": float(wilcoxon.pvalue)}]))
