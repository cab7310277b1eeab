"""What a run of `falldown monitor` has found."""

from dataclasses import dataclass, field, fields
from functools import cached_property

from falldown.cli.batch_files import Source
from falldown.cli.measures import is_known
from falldown.cli.streams import Record
from falldown.monitoring.summary import Summary
from falldown.monitoring.verdict import SEVERITY, Check, Rule
from falldown.reference.reference import Reference

FIELDS = dict.fromkeys(["batch", "verdict", "size", "missing", *(f.name for f in fields(Check))])


def has_scores(record: Record) -> bool:
    return bool(record["size"]) and record["missing"] < record["size"]


@dataclass
class Findings:
    """A record and a source for each batch. Only the gravest batch's scores are kept."""

    reference: Reference
    rule: Rule
    records: list[Record] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    gravest: tuple[Record, Summary] | None = None  # among the batches that have scores
    worst: tuple[float, ...] = ()  # its gravity

    def add(self, source: Source, result: Record, batch: Summary | None = None) -> None:
        record = {**FIELDS, "batch": source.name, **result}
        self.records.append(record)
        self.sources.append(source)
        if batch is None or not has_scores(record):
            return
        if (gravity := self.gravity(record)) > self.worst:
            self.gravest, self.worst = (record, batch), gravity

    @cached_property
    def measures(self) -> list[str]:
        """The watched measures that this reference can give."""
        return [name for name in self.rule.measures if is_known(self.reference.measures.get(name))]

    @property
    def alarms(self) -> list[Record]:
        return [record for record in self.records if record["verdict"] == "alarm"]

    def gravity(self, record: Record) -> tuple[int, float, float]:
        """The verdict, then an alarm's largest loss, then D. No scores at all is the worst."""
        severity = SEVERITY.get(record["verdict"], len(SEVERITY))
        if not has_scores(record):
            return severity, float("inf"), 1
        own = self.reference.measures
        losses = [own[name] - record[name] for name in self.measures if is_known(record[name])]
        return severity, max([0, *losses]) if record["verdict"] == "alarm" else 0, record["ks_d"]
