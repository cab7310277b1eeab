"""Facts of our own study, for the report's text."""

import math

from falldown.reporting.facts.fact import Fact, Facts, Tables
from falldown.reporting.tables import fixed


def drift(tables: Tables, fall: float) -> Facts:
    calibration = tables["calibration"]
    tied = calibration[calibration.scores != "continuous"]
    for column in ("false_alarms", "usual_false_alarms", "power", "usual_power"):
        yield f"tied_{column}", Fact.over("settings", column, tied[column], "calibration")
    for column in ("each", "whole_run"):
        yield (
            f"runs_{column}",
            Fact.over("kinds", column, tables["whole_runs"][column], "whole_runs"),
        )

    stretches = tables["stretches"]
    fell = stretches.fall > fall
    for reference in ("independent", "ordered"):
        alarms = stretches[reference] == "alarm"
        needless = alarms[stretches.same_game & ~fell]
        yield f"{reference}_needless", Fact.share("needless alarms", needless, "stretches")
        yield f"{reference}_caught", Fact.share("falls caught", alarms[fell], "stretches")

    # The first row of each of these is for all batches.
    shows = {"detection": fixed(2), "estimators": lambda error: f"{100 * error:.1f}"}
    for name in ("detection", "estimators", "bounds", "audit"):
        for column, value in tables[name].select_dtypes("number").iloc[0].items():
            style = {"show": shows[name]} if name in shows else {}
            yield f"{name}_{column}", Fact(column, value, name, **style)  # type: ignore[arg-type]

    rules = tables["rules"]
    for labels in ("none", "labelled"):
        chosen = rules[rules.chosen & (rules.labels == labels)]
        for rate in ("missed", "needless"):
            value = chosen[f"test_{rate}"].iloc[0] if len(chosen) else math.nan
            yield f"rule_{labels}_{rate}", Fact(rate, value, "rules")
