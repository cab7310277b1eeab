"""Facts of our own study, for the report's text."""

import math

from falldown.studies.report.fact import Fact, Facts, Settings, Tables
from falldown.studies.report.tables import fixed


def facts(tables: Tables, config: Settings) -> Facts:
    calibration = tables["drift/calibration"]
    tied = calibration[calibration.scores != "continuous"]
    for column in ("false_alarms", "usual_false_alarms", "power", "usual_power"):
        yield f"tied_{column}", Fact(column, tied[column].mean(), "drift/calibration")
    for column in ("each", "whole_run"):
        yield (
            f"runs_{column}",
            Fact(column, tables["drift/whole_runs"][column].mean(), "drift/whole_runs"),
        )

    stretches = tables["drift/stretches"]
    fell = stretches.fall > config["drift"]["fall"]
    for reference in ("independent", "ordered"):
        alarms = stretches[reference] == "alarm"
        needless = alarms[stretches.same_game & ~fell]
        yield f"{reference}_needless", Fact("needless alarms", needless.mean(), "drift/stretches")
        yield f"{reference}_caught", Fact("falls caught", alarms[fell].mean(), "drift/stretches")

    # The first row of each of these is for all batches.
    shows = {"detection": fixed(2), "estimators": lambda error: f"{100 * error:.1f}"}
    for name in ("detection", "estimators", "bounds", "audit"):
        for column, value in tables[f"drift/{name}"].select_dtypes("number").iloc[0].items():
            style = {"show": shows[name]} if name in shows else {}
            yield f"{name}_{column}", Fact(column, value, f"drift/{name}", **style)  # type: ignore[arg-type]

    rules = tables["drift/rules"]
    for labels in ("none", "labelled"):
        chosen = rules[rules.chosen & (rules.labels == labels)]
        for rate in ("missed", "needless"):
            value = chosen[f"test_{rate}"].iloc[0] if len(chosen) else math.nan
            yield f"rule_{labels}_{rate}", Fact(rate, value, "drift/rules")
