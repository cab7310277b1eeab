"""Numbers and the names of measures, for people to read."""

import math
from numbers import Integral

MEASURE_NAMES = {
    "auc": "AUC",
    "cauc": "CAUC",
    "aved": "AveD",
    "confident_tpr": "confident TP rate",
    "confident_points": "confident points",
    "cutoff": "cut-off",
    "tp": "true positives",
    "fn": "false negatives",
    "fp": "false positives",
    "tn": "true negatives",
    "tango_low": "Tango's interval, from",
    "tango_high": "Tango's interval, to",
    "accuracy": "accuracy",
    "precision": "precision",
    "sensitivity": "sensitivity (recall)",
    "specificity": "specificity",
    "fp_rate": "FP rate",
    "f_score": "F-score",
    "lr_positive": "likelihood ratio +",
    "lr_negative": "likelihood ratio -",
    "youden": "Youden's index",
    "discriminant_power": "discriminant power",
    "prevalence": "prevalence",
    "ppv": "predictive value +",
    "npv": "predictive value -",
}


def number(value: float | None, digits: int = 4) -> str:
    """
    >>> [number(value) for value in (12000, 0.123456, float("nan"), None)]
    ['12,000', '0.1235', 'undefined', '']
    """
    if value is None:
        return ""
    if isinstance(value, Integral):
        return f"{value:,}"
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return f"{value:.{digits}g}"


def percent(value: float | None, decimals: int = 1) -> str:
    return number(value) if value is None or math.isnan(value) else f"{value:.{decimals}%}"
