"""`falldown monitor`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from falldown.cli.reference import build_reference, describe
from falldown.cli.status import ALARM, ERROR, FINE
from falldown.cli.streams import Record, display_name, refuse_overwriting, show
from falldown.errors import InputError, naming, printable
from falldown.io import reference_file
from falldown.io.files import first_bytes, opened
from falldown.io.tables.batches import Batch, batches_by_column, batches_of_size, one_batch
from falldown.io.tables.reader import read_blocks
from falldown.monitoring.accuracy import ASSUMPTIONS
from falldown.monitoring.profile import Profile
from falldown.monitoring.significance import missing_rise_p
from falldown.monitoring.verdict import SEVERITY, Check, Rule, missing_reason
from falldown.plots.formats import number, percent
from falldown.reference.reference import Reference

FIELDS = dict.fromkeys(["batch", "verdict", "size", "missing", *(f.name for f in fields(Check))])
Found = tuple[str, list[Profile] | InputError]


def run(options: Namespace) -> int:
    _check_options(options)
    loss = None if options.any_shift else options.allowed_loss
    rule = Rule(options.alpha, options.tolerance, loss, options.planned_batches or 1)
    reference = _load_reference(options)
    columns = [options.score[i] for i in reference.column_order(options.score)]
    found: Iterable[Found] = _all_batches(options, columns)
    if options.whole_run:
        found = list(found)
        rule = replace(rule, batches=len(found))

    records, worst = [], None
    for name, batch in found:
        record: Record = FIELDS | {"batch": name} | _judge(reference, name, batch, rule)
        records.append(record)
        if isinstance(batch, list) and record["ks_d"] is not None:
            rank = SEVERITY[record["verdict"]], record["ks_d"]
            if worst is None or rank > worst[0]:
                worst = rank, record, batch
    problems = [r["reason"] for r in records if r["verdict"] == "error"]
    if worst is None:
        raise InputError(problems[0] if problems else _nothing_usable(records[0]["batch"], True))
    if len(records) > (options.planned_batches or len(records)):
        raise InputError(f"there are {len(records):,} batches, more than --planned-batches")

    rows, notes = _table(records, reference), _notes(reference, rule)
    if options.html:
        from falldown.cli.pages import write_monitor_page  # imports Matplotlib

        write_monitor_page(
            options.html, records, rows, notes, reference, worst[1:], options.tolerance
        )
    show(options.format, records, rows, notes)
    for problem in problems:
        print(f"falldown: {printable(problem)}", file=sys.stderr)
    if any(record["verdict"] == "alarm" for record in records):
        return ALARM
    return ERROR if problems else FINE


def _check_options(options: Namespace) -> None:
    paths = [options.reference, *options.batches]
    refuse_overwriting(options.html, paths)
    if options.period and not options.by:
        raise InputError("--period needs --by, to name the column of dates")
    if paths.count("-") > 1:
        raise InputError("standard input (-) can be read only once")


def _load_reference(options: Namespace) -> Reference:
    with naming(display_name(options.reference)), opened(options.reference) as file:
        if not reference_file.is_reference(first_bytes(file)):
            return build_reference(file, options)
        given = (options.label, options.positive, options.cutoff, options.time)
        if options.ordered or any(value is not None for value in given):
            raise InputError(
                "is saved already: give --label, --positive, --cutoff, --ordered and --time "
                "to `falldown reference`"
            )
        return Reference(*reference_file.parse_reference(file))


def _all_batches(options: Namespace, columns: Sequence[str]) -> Iterator[Found]:
    """Among several files, one that cannot be read is marked and the others are still judged."""
    several = len(options.batches) > 1
    for path in options.batches:
        name = display_name(path)
        try:
            with naming(name):
                for part, profiles in _batches_in(path, columns, options):
                    yield f"{name}: {part}" if several and part else part or name, profiles
        except InputError as error:
            if not several:
                raise
            yield name, error


def _batches_in(path: str, columns: Sequence[str], options: Namespace) -> Iterator[Batch]:
    with opened(path) as file:
        wanted = [*columns, options.by] if options.by else columns
        blocks = read_blocks(file, wanted, encoding=options.encoding, scores=columns)
        if options.by:
            dates = {"period": options.period, "date_format": options.date_format}
            batches = batches_by_column(blocks, columns, options.by, **dates)
        elif options.batch_size:
            batches = batches_of_size(blocks, columns, options.batch_size)
        else:
            batches = iter([("", one_batch(blocks, columns))])
        yield next(batches, ("", one_batch([], columns)))
        yield from batches


def _judge(
    reference: Reference,
    name: str,
    batch: list[Profile] | InputError,
    rule: Rule,
) -> dict[str, Any]:
    if isinstance(batch, InputError):
        return {"verdict": "error", "reason": str(batch)}
    scores, usual = batch[-1], reference.baselines[-1].profile
    if scores.size:
        return vars(reference.check_profiles(batch, rule))
    counts = {"size": scores.missing, "missing": scores.missing}
    if missing_rise_p(usual, scores) <= rule.level:
        return counts | {"verdict": "alarm", "reason": missing_reason(usual, scores)}
    return counts | {"verdict": "error", "reason": _nothing_usable(name, scores.missing > 0)}


def _nothing_usable(name: str, missing: bool) -> str:
    cause = "every one is missing" if missing else "there are no rows"
    return f"{name}: no usable scores: {cause}"


def _table(records: Sequence[Record], reference: Reference) -> list[list[str]]:
    def cells(record: Record) -> dict[str, str]:
        row = {
            "batch": record["batch"],
            "verdict": record["verdict"],
            "size": number(record["size"]),
            "missing": number(record["missing"]),
            "D": "" if record["ks_d"] is None else f"{record['ks_d']:.3f}",
            "KS p": number(record["p_value"], 2),
            "Wilcoxon p": number(record["wilcoxon_p"], 2),
            "largest gap": "",
        }
        if record["ks_d"]:
            shares = f"{record['reference_share']:.0%} -> {record['batch_share']:.0%}"
            row["largest gap"] = f"up to {number(record['gap_at'], 3)}: {shares}"
        if reference.calibration:
            low, high = percent(record["accuracy_low"]), percent(record["accuracy_high"])
            row["accuracy"] = low and f"{percent(record['accuracy'])} ({low}-{high})"
            row["most lost"] = percent(record["max_loss"])
            if reference.calibration.cutoff is not None:
                row["least error"] = percent(record["min_error"])
        return row | {"reason": record["reason"]}

    rows = list(map(cells, records))
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _notes(reference: Reference, rule: Rule) -> list[str]:
    scope = "for each batch" if rule.batches == 1 else f"over all {rule.batches:,} batches"
    notes = [
        *describe(reference),
        f"For independent rows without drift, the false-alarm rate is {rule.alpha:g} {scope}.",
        "Largest gap: the share of scores up to that value, in the reference -> in the batch.",
    ]
    if reference.calibration:
        notes += list(ASSUMPTIONS.values())[: 2 if reference.calibration.cutoff is None else 3]
    return notes
