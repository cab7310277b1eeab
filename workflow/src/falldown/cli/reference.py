"""`falldown reference`."""

import sys
from argparse import Namespace
from typing import BinaryIO

import numpy as np

from falldown.cli.status import FINE
from falldown.cli.streams import display_name, refuse_overwriting
from falldown.errors import InputError, naming, printable
from falldown.io.files import opened
from falldown.io.tables.batches import one_batch
from falldown.io.tables.reader import (
    read_blocks,
    read_whole,
    whole_labels,
    whole_numbers,
    whole_texts,
)
from falldown.reference.reference import Reference

SUSPICIOUS_ACCURACY = 0.999


def run(options: Namespace) -> int:
    refuse_overwriting(options.output, [options.file])
    with naming(display_name(options.file)), opened(options.file) as file:
        reference = build_reference(file, options)
    reference.save(options.output)
    print(*map(printable, [f"Saved {options.output}.", *describe(reference)]), sep="\n")
    if reference.calibration is None:
        print("The scores must be held-out or out-of-fold ones, not those of the training rows.")
    if (options.ordered or options.time) and not any(b.variation for b in reference.baselines):
        doubt = "" if options.time else ", or look sorted (--time settles that)"
        print(f"The order is not used: the rows vary like independent ones{doubt}.")
    return FINE


def build_reference(file: BinaryIO, options: Namespace) -> Reference:
    if not options.label and (options.positive is not None or options.cutoff is not None):
        raise InputError("--positive and --cutoff need --label")
    extra = [name for name in (options.label, options.time) if name]
    columns = [*options.score, *extra]
    if not extra and not options.ordered:
        stream = read_blocks(file, columns, encoding=options.encoding, scores=options.score)
        return Reference.from_profiles(one_batch(stream, options.score), options.score)

    blocks = read_whole(file, columns, encoding=options.encoding, scores=options.score)
    times = None
    if options.time:
        from falldown.io.tables.dates import sortable_times  # imports pandas

        codes, texts = whole_texts(blocks, options.time, "time")
        with naming(f"column {options.time!r}"):
            times = sortable_times(texts, options.date_format)[codes]
    reference = Reference.from_scores(
        np.column_stack([whole_numbers(blocks, name) for name in options.score]),
        whole_labels(blocks, options.label) if options.label else None,
        ordered=options.ordered,
        times=times,
        positive=options.positive,
        cutoff=options.cutoff,
        names=options.score,
    )
    if reference.calibration and reference.calibration.accuracy >= SUSPICIOUS_ACCURACY:
        print(
            "falldown: the reference has next to no errors. If these are the training rows' "
            "scores, every batch will raise a false alarm: use held-out or out-of-fold ones.",
            file=sys.stderr,
        )
    return reference


def describe(reference: Reference) -> list[str]:
    profile, calibration = reference.baselines[-1].profile, reference.calibration
    lines = [
        f"Reference: {profile.size:,} scores, {profile.values.size:,} distinct, "
        f"{profile.missing:,} missing."
    ]
    if calibration:
        rule = "the top score's class is predicted"
        if calibration.cutoff is not None:
            rule = f"{reference.positive!r} is predicted from {calibration.cutoff:g} up"
        lines.append(f"Its accuracy is {calibration.accuracy:.1%} when {rule}.")
    if any(baseline.variation for baseline in reference.baselines):
        lines.append(
            "Its stretches vary more than independent rows would; thresholds allow for it."
        )
    return lines
