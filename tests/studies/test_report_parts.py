"""Tables on disk, evidence and the judging of claims."""

import math

import pandas as pd
import pytest

from falldown.studies.pipeline.tidy import read_tables, write_table
from falldown.studies.report.claims import judge
from falldown.studies.report.evidence import Evidence
from falldown.studies.report.fact import Fact
from falldown.studies.report.tables import Printed, read_markdown, with_range


def test_names_survive_every_kind_of_table(tmp_path):
    names = ["007", "NA", "=1+1", "a|b_c \\ $5% <i>"]
    table = pd.DataFrame({"data_set": names})
    write_table(table, tmp_path / "t.csv")
    assert "'=1+1" in (tmp_path / "t.csv").read_text()
    assert read_tables([tmp_path / "t.csv"]).data_set.tolist() == names
    Printed("50% *", table).save(tmp_path / "t.md")
    again = read_markdown(tmp_path / "t.md")
    assert (again.caption, again.cells.data_set.tolist()) == ("50% *", names)
    assert r"a\textbar{}b\_c \textbackslash{} \$5\% \textless{}i" in again.latex()


def test_two_tables_of_one_name_stay_apart(tmp_path):
    files = [tmp_path / "1.csv", tmp_path / "2.csv"]
    for file in files:
        file.write_text(f"x\n{file.stem}\n")
    evidence = Evidence(["results/a/coverage.csv", "results/b/coverage.csv"], files)
    assert (evidence["a/coverage"].x[0], evidence["b/coverage"].x[0]) == (1, 2)


@pytest.mark.parametrize(
    ("value", "verdict"),
    [(0.9, "replicated"), (0.89, "partly"), (0.49, "not replicated"), (math.nan, "not testable")],
)
def test_a_rule_gives_its_verdict(value, verdict):
    claim = {"replicated": [0.9, None], "partly": [0.5, None]}
    assert judge(claim, Fact("share", value, "t"))["verdict"] == verdict


def test_a_range_is_shown_only_where_there_is_one():
    assert with_range(pd.Series([1, 2, 6])) == "3 (1 to 6)"
    assert with_range(pd.Series([2, 2])) == "2"
