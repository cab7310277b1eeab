"""`falldown monitor`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeGuard

from falldown import defaults
from falldown.cli.batch_files import BatchFiles, Source
from falldown.cli.findings import Findings
from falldown.cli.monitor_table import terminal_report
from falldown.cli.next_step import next_step
from falldown.cli.recent import RecentLabels
from falldown.cli.reference import build_reference, score_columns
from falldown.cli.status import ALARM, ERROR, FINE, explained
from falldown.cli.streams import Record, display_name, refuse_overwriting, show
from falldown.errors import InputError, naming, printable
from falldown.io import reference_file
from falldown.io.files import first_bytes, opened
from falldown.io.tables.batches import Counting
from falldown.labels import normalised
from falldown.monitoring.significance import missing_rise_p
from falldown.monitoring.summary import Summary, in_parts
from falldown.monitoring.verdict import Rule, missing_reason
from falldown.reference.reference import Reference

MOST_REASONS = 10  # in the message, when no batch at all can be judged

Waiting = tuple[Source, Summary | InputError, Summary | None]  # a batch, and its recent rows


def run(options: Namespace) -> int:
    _check_options(options)
    loss = None if options.any_shift else options.allowed_loss
    measures = tuple(dict.fromkeys(options.measure or defaults.WATCHED))
    rule = Rule(options.alpha, options.tolerance, loss, options.planned_batches or 1, measures)
    reference, is_saved = _load_reference(options)
    findings = _judge_all(reference, rule, options)

    advice, commands = next_step(findings, options, is_saved=is_saved)
    if options.html:
        from falldown.cli.monitor_page import write_monitor_page  # imports Matplotlib

        write_monitor_page(options.html, findings, advice, commands, options.period)
    if options.format == "table":
        sys.stdout.write(terminal_report(findings, advice, commands))
    else:
        show(options.format, findings.records, [], [])
    problems = [record["reason"] for record in findings.records if record["verdict"] == "error"]
    for problem in problems:
        print(f"falldown: {printable(problem)}", file=sys.stderr)
    if findings.alarms:
        return ALARM
    return ERROR if problems else FINE


def _check_options(options: Namespace) -> None:
    paths = [options.reference, *options.batches]
    refuse_overwriting(options.html, paths)
    if options.period and not options.by:
        raise InputError("--period needs --by, to name the column of dates")
    if paths.count("-") > 1:
        raise InputError("standard input (-) can be read only once")


def _load_reference(options: Namespace) -> tuple[Reference, bool]:
    """The reference, and whether it was a saved one."""
    with naming(display_name(options.reference)), opened(options.reference) as file:
        is_saved = reference_file.is_reference(first_bytes(file))
        given = (options.positive, options.cutoff, options.time)
        if is_saved and (options.ordered or any(value is not None for value in given)):
            raise InputError(
                "is saved already: give --positive, --cutoff, --ordered and --time "
                "to `falldown reference`"
            )
        if is_saved:
            reference = Reference(*reference_file.parse_reference(file))
        else:
            reference = build_reference(file, options)
        if not reference.measures and (options.label or options.measure):
            raise InputError(
                "has no labels, so there is no measure to compare with: "
                "build the reference with --label"
            )
    return reference, is_saved


def _judge_all(reference: Reference, rule: Rule, options: Namespace) -> Findings:
    label = options.label or reference.label_column
    columns = score_columns(reference, options.score)
    files = BatchFiles(options, Counting(columns, reference.summarise, label))
    found: Iterable[tuple[Source, Summary | InputError]] = files
    if options.whole_run:
        found = list(found)
        rule = replace(rule, batches=len(found))

    findings = Findings(reference, rule)
    for part in in_parts(_with_recent(found), _distinct):
        results = iter(_judged(reference, rule, [one for one in part if _has_scores(one[1])]))
        for source, batch, _ in part:
            if isinstance(batch, InputError):
                findings.add(source, _error(batch))
            elif batch.columns[-1].size:
                findings.add(source, next(results), batch)
            else:
                findings.add(source, _without_scores(findings, source.name, batch))

    records = findings.records
    if all(record["verdict"] == "error" for record in records):
        raise InputError("; ".join(record["reason"] for record in records[:MOST_REASONS]))
    if len(records) > (options.planned_batches or len(records)):
        raise InputError(f"there are {len(records):,} batches, more than --planned-batches")
    if normalised(label) != normalised(reference.label_column) and not files.had_label_column:
        raise InputError(f"--label: no batch has a column named {label!r}")
    return findings


def _with_recent(found: Iterable[tuple[Source, Summary | InputError]]) -> Iterator[Waiting]:
    recent = RecentLabels()
    for source, batch in found:
        if _has_scores(batch):
            yield source, batch, recent.before(source.part)
            recent.add(source.part, batch)
        else:
            yield source, batch, None


def _has_scores(batch: Summary | InputError) -> TypeGuard[Summary]:
    return isinstance(batch, Summary) and batch.columns[-1].size > 0


def _distinct(waiting: Waiting) -> int:
    """The recent rows count too, since a small batch may have its own copy of very many."""
    return sum([held.distinct for held in waiting[1:] if isinstance(held, Summary)])


def _judged(reference: Reference, rule: Rule, scored: list[Waiting]) -> list[Record]:
    if not scored:
        return []
    sources, batches, recents = zip(*scored, strict=True)
    try:
        with naming(sources[0].name):
            return list(map(vars, reference.check_summaries(batches, rule, recents)))
    except Exception as error:  # the other batches must still be judged
        if len(scored) == 1:
            return [_error(explained(error, sources[0].name))]
        return [_judged(reference, rule, [one])[0] for one in scored]


def _error(problem: object) -> Record:
    return {"verdict": "error", "reason": str(problem)}


def _without_scores(findings: Findings, name: str, batch: Summary) -> Record:
    """An alarm, unless the rows are so few that chance could have left all without a score."""
    scores, usual = batch.columns[-1], findings.reference.baselines[-1].profile
    counts = {"size": scores.missing, "missing": scores.missing}
    if missing_rise_p(usual, scores) <= findings.rule.level:
        reason = missing_reason(usual, scores)
        return counts | {"verdict": "alarm", "reason": reason, "evidence": "scores", "labelled": 0}
    cause = "every one is missing" if scores.missing else "there are no rows"
    return {**counts, **_error(f"{name}: no usable scores: {cause}")}
