# Our own study: thresholds with guarantees, against today's methods.

DRIFT_ROWS = row_files(list(GAMES)[: config["drift"]["games"]])
SOURCES = {
    "games": pick("robocup", "attributes midfielders"),
    "gaussians": pick("synthetic", "separations dimensions deviation"),
    "uci": {"downloads": DOWNLOADS, **pick("evaluation", "data_sets uci_source")},
}


rule drift_grid:
    """Every method on the batches of one source's shifts."""
    input:
        unpack(
            lambda wildcards: (
                {"row_files": DRIFT_ROWS} if wildcards.source == "games" else {}
            )
        ),
    output:
        "results/drift/grid/{source}.csv",
    log:
        "results/logs/drift/grid/{source}.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=lambda wildcards: step(
            "studies.drift.grid:run",
            source=wildcards.source,
            **SOURCES[wildcards.source],
            **pick(None, "seed alpha"),
            **pick("drift", "tolerance labels classifiers training_rows"),
            **pick("drift", "reference_rows batch_rows repeats"),
        ),
    shell:
        STEP


rule calibration:
    """False alarms and power of the verdict's test."""
    output:
        calibration="results/drift/calibration.csv",
        whole_runs="results/drift/whole_runs.csv",
    log:
        "results/logs/drift/calibration.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.drift.calibration:run",
            **pick(None, "seed alpha"),
            **config["drift"]["calibration"],
        ),
    shell:
        STEP


rule stretches:
    """Stretches of one game against each other."""
    input:
        row_files=DRIFT_ROWS,
    output:
        stretches="results/drift/stretches.csv",
    log:
        "results/logs/drift/stretches.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.drift.stretches:run",
            **pick(None, "seed alpha"),
            **pick("drift", "tolerance training_rows"),
            **pick("robocup", "attributes midfielders tree"),
        ),
    shell:
        STEP


rule drift_summary:
    """Which method tells falls from the rest, and which verdict rule to use."""
    input:
        grid=expand("results/drift/grid/{source}.csv", source=SOURCES),
    output:
        detection="results/drift/detection.csv",
        estimators="results/drift/estimators.csv",
        bounds="results/drift/bounds.csv",
        rules="results/drift/rules.csv",
        audit="results/drift/audit.csv",
    log:
        "results/logs/drift/summary.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.drift.summary:run", **pick(None, "alpha"), **pick("drift", "fall")
        ),
    shell:
        STEP


rule draw_drift:
    """The drift study's figures and tables."""
    input:
        **rules.drift_summary.input,
        **rules.drift_summary.output,
        **rules.calibration.output,
        **rules.stretches.output,
    output:
        figures("drift", "false_alarms estimates verdict_rules"),
        printed(
            "drift",
            "calibration whole_runs stretches detection estimators bounds rules audit",
        ),
    log:
        "results/logs/drift/draw.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "reporting.drift:draw", **pick(None, "alpha"), **pick("drift", "fall")
        ),
    shell:
        STEP
