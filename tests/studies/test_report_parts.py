"""Tables on disk, evidence and the judging of claims."""

import math

import pandas as pd
import pytest

from falldown import InputError
from falldown.studies.pipeline.tidy import read_tables, write_table
from falldown.studies.report.claims import judge, run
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


def test_a_value_within_noise_of_its_line_is_not_replicated():
    claim = {"replicated": [0.9, None]}
    near, clear = (judge(claim, Fact("share", 0.95, "t", interval=(low, 1))) for low in (0.8, 0.91))
    assert (near["verdict"], near["within_noise"]) == ("partly", True)
    assert (clear["verdict"], clear["within_noise"]) == ("replicated", False)


def test_every_means_every_and_an_illustration_is_not_counted():
    claim = {"every": True, "partly": [0.5, None]}
    assert judge(claim, Fact("share", 0.99, "t"))["verdict"] == "partly"
    assert judge(claim, Fact("share", 1, "t", interval=(0.7, 1)))["verdict"] == "replicated"
    assert (
        judge(claim | {"kind": "illustration"}, Fact("share", 1, "t"))["verdict"] == "not counted"
    )


def test_a_verdict_says_in_how_many_specifications_it_holds_and_on_what_that_depends():
    choices = pd.MultiIndex.from_product([["a", "b"], ["x", "y"]], names=["idle", "tree_size"])
    fact = Fact("share", 1, "t", alternatives=pd.Series([1, 0.1, 0.8, 0.2], choices))
    row = judge({"replicated": [0.9, None]}, fact)
    assert (row["holds_in"], row["specifications"], row["depends_on"]) == (0.25, 4, "tree size")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("measure: m, replicates: [0, 1]", "did you mean 'replicated'"),
        ("measure: m, replicated: 0.9", "is not of type 'array'"),
        ("measure: m, replicated: [None, 1]", "'None' is not of type"),
        ("replicated: [0, 1]", "claim X1: it needs"),
        ("measure: m, every: true", "no fact named 'm'"),
    ],
)
def test_a_mistake_in_a_claim_is_named(tmp_path, rule, message):
    path = tmp_path / "claims.yaml"
    path.write_text(f"Group: [{{id: X1, source: s, claim: c, published: p, {rule}}}]")
    with pytest.raises(InputError, match=message):
        run(list_files=[path], table_files=[], table_paths=[], studies=[], config={})


def test_a_range_is_shown_only_where_there_is_one():
    assert with_range(pd.Series([1, 2, 6])) == "3 (1 to 6)"
    assert with_range(pd.Series([2, 2])) == "2"
