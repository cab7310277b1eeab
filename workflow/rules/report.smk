# The verdicts, and the page that presents everything.

EVIDENCE = [
    bundled("data/published/table_1_1.csv"),
    *rules.synthetic.output,
    rules.cross_application.output.cross_application,
    rules.cross_application.output.printed_cells,
    *rules.compare_variants.output,
    *rules.blind_spots.output,
    *rules.measures.output,
    *rules.pitfalls.output,
    *rules.coverage.output,
]


rule claims:
    """A verdict on every claim."""
    input:
        list_files=ROOT / "workflow/report/claims.yaml",
        table_files=EVIDENCE,
    output:
        "results/claims.csv",
    log:
        "results/logs/claims.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "reporting.claims:run",
            alpha=config["alpha"],
            **pick("robocup", "fallen_below"),
        ),
    shell:
        STEP


rule report:
    """One self-contained page."""
    input:
        template_files=[ROOT / "workflow/report/report.html", TEMPLATES / "base.html"],
        caption_files=sorted((ROOT / "workflow/report/captions").glob("*.rst")),
        deviation_files=ROOT / "docs/deviations.md",
        game_files=[bundled(game["log"]) for game in GAMES.values()],
        table_files=[
            *EVIDENCE,
            *rules.claims.output,
            *rules.calibration.output,
            *rules.stretches.output,
            *rules.drift_summary.output,
        ],
        shown_files=[
            *rules.draw_synthetic.output,
            *rules.draw_robocup.output,
            *rules.draw_prose.output,
            *rules.draw_evaluation.output,
            *rules.draw_pitfalls.output,
            *rules.draw_drift.output,
        ],
    output:
        "results/report.html",
    log:
        "results/logs/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step("reporting.report:run", config=config),
    shell:
        STEP
