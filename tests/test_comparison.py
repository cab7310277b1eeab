from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from falldown import InputError, compare
from falldown.monitoring import kolmogorov
from falldown.monitoring.profile import Profile
from falldown.monitoring.search import Guide


def sample(rng, kind, size):
    if kind == "tree":
        return rng.integers(0, rng.integers(2, 200), size) / 7
    scores = rng.normal(rng.normal(0, 0.2), size=size)
    return scores if kind == "continuous" else np.maximum(scores, 0.5)


@pytest.mark.parametrize("kind", ["tree", "continuous", "mixed"])
@pytest.mark.parametrize("sizes", [(1, 5), (7, 3), (60, 200), (40_000, 2_000), (31_000, 35_000)])
def test_equals_scipy(rng, kind, sizes):
    for _ in range(30 if sizes[0] < 100 else 2):
        a, b = (sample(rng, kind, size) for size in sizes)
        if np.ptp([*a[:99], *b[:99]]) == 0:
            continue
        result, wilcoxon = compare(a, b), stats.mannwhitneyu(b, a, method="asymptotic")
        assert result.ks_d == pytest.approx(stats.ks_2samp(a, b, method="asymp").statistic)
        assert result.wilcoxon_u == wilcoxon.statistic
        assert result.wilcoxon_p == pytest.approx(wilcoxon.pvalue, rel=1e-9)
        shares = np.mean(a <= result.gap_at), np.mean(b <= result.gap_at)
        assert (result.reference_share, result.batch_share) == pytest.approx(shares)
        assert abs(shares[0] - shares[1]) == pytest.approx(result.ks_d)
        assert compare(b, a).wilcoxon_z == pytest.approx(-result.wilcoxon_z)


def test_matches_sas_output():
    """UCLA's hsb2 example: n = 91, m = 109 and D = 0.246799. Any samples with those will do."""
    i, j = next(
        (i, j) for i in range(92) for j in range(110) if abs(i / 91 - j / 109 - 0.246799) < 1e-6
    )
    result = compare([0] * i + [1] * (91 - i), [0] * j + [1] * (109 - j))
    assert result.ks_sas == pytest.approx(0.122899, abs=1e-6)
    assert result.ks_p == pytest.approx(0.0048, abs=5e-5)


def test_kolmogorov_distribution_equals_scipy():
    points = np.linspace(0, 15, 1501)
    assert list(map(kolmogorov.tail, points)) == pytest.approx(
        special.kolmogorov(points), rel=1e-12
    )
    for alpha in (0.1, 0.05, 1e-8):
        assert kolmogorov.critical_value(alpha) == pytest.approx(special.kolmogi(alpha), abs=1e-4)


def test_z_is_positive_when_the_batch_scores_higher():
    assert compare([1, 2, 3], [4, 5, 6]).wilcoxon_z > 0


def test_ties_in_ks():
    assert compare([0.2, 0.2, 0.8, 0.8], [0.2, 0.8]).ks_d == 0


def test_ties_in_the_rank_sum():
    result = compare([1] * 5 + [0] * 95, [1] * 15 + [0] * 85)
    assert result.wilcoxon_p == pytest.approx(0.019, abs=5e-4)


def test_constant_scores():
    result = compare([0.5] * 3, [0.5] * 3)
    assert (result.ks_p, result.wilcoxon_p, result.wilcoxon_z) == (1, 1, 0)


def test_tiny_p_values():
    result = compare(np.arange(3000) / 3000, np.arange(4000) / 4000 + 0.2)
    assert result.ks_d == pytest.approx(0.2003, abs=1e-4)
    assert 0 < result.ks_p < 1e-50


def test_millions_of_ties_do_not_overflow():
    a, b = (np.repeat([0.0, 1.0], [3_000_000, ones]) for ones in (1000, 1100))
    assert compare(a, b).wilcoxon_p == pytest.approx(stats.mannwhitneyu(b, a).pvalue)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([], "no rows"),
        ([np.nan], "all 1 are missing"),
        ([0.1, None], "1 of the batch's scores are missing"),
        (pd.Series([0.1, None], dtype="Float64"), "missing"),
        ([0.1, np.inf], "index 1 is infinite"),
        (["a"], "must be numbers"),
        ([[1, 2], [3, 4]], "one column"),
    ],
)
def test_unusable_scores(scores, message):
    with pytest.raises(InputError, match=message):
        compare([0.1, 0.2], scores)


def test_float32_is_no_shift():
    scores = np.array([0.1] * 5 + [0.7] * 5)
    assert compare(scores, scores.astype(np.float32)).ks_d == 0


def test_a_profile_counts_each_distinct_score(rng):
    leaves = np.array([np.nan, 0.0, -0.0, *rng.random(3000)])
    scores = leaves[rng.zipf(1.5, (50_000, 2)) % leaves.size - 1][:, 0]
    profile = Profile.of(scores)
    expected = sorted(Counter(scores[~np.isnan(scores)].tolist()).items())
    assert list(zip(profile.values, profile.counts, strict=True)) == expected
    assert profile.missing == np.isnan(scores).sum() > 0


def test_guided_search_equals_binary_search(rng):
    values = np.unique(rng.beta(0.7, 5, 20_000))
    keys = np.concatenate([values[::7], values[-1:], rng.normal(size=3000), [-1e300, 1e300]])
    assert Guide.of(values).search(keys).tolist() == values.searchsorted(keys).tolist()
