# Japkowicz, "Revising our Evaluation Practices in Machine Learning".

CLASSIFIERS = [
    *config["evaluation"]["classifiers"],
    *config["evaluation"]["extra_classifiers"],
]


rule score_data_set:
    """Every classifier's scores on one data set, for each seed."""
    input:
        own_files=own_files,
    output:
        "results/evaluation/scores/{data_set}/scores.parquet",
        "results/evaluation/scores/{data_set}/about.csv",
    log:
        "results/logs/evaluation/scores/{data_set}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        launch=launch,
        step=lambda wildcards: step(
            "studies.evaluation.scoring:run",
            name=wildcards.data_set,
            own=OWN_DATA.get(wildcards.data_set),
            downloads=DOWNLOADS,
            classifiers=CLASSIFIERS,
            seed=config["seed"],
            **pick("evaluation", "uci_source seeds folds"),
        ),
    shell:
        STEP


rule measures:
    """AUC, CAUC, AveD, the diagnostic measures, curves and bands."""
    input:
        score_files=expand(
            "results/evaluation/scores/{name}/scores.parquet", name=DATA_SETS
        ),
        data_sets=expand("results/evaluation/scores/{name}/about.csv", name=DATA_SETS),
    output:
        data_sets="results/evaluation/data_sets.csv",
        confident_roc="results/evaluation/confident_roc.csv",
        baselines="results/evaluation/baselines.csv",
        withdrawn_spectf="results/evaluation/withdrawn_spectf.csv",
        curves="results/evaluation/curves.csv",
        bands="results/evaluation/bands.csv",
        likelihood_comparisons="results/evaluation/likelihood_comparisons.csv",
        definitions="results/evaluation/definitions.csv",
    log:
        "results/logs/evaluation/measures.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.evaluation.measures:run",
            seed=config["seed"],
            **pick("evaluation", "confidence prevalence band_resamples"),
        ),
    shell:
        STEP


rule draw_evaluation:
    """Slides 31, 32, 40 and 41, and the tables behind them."""
    input:
        **rules.measures.output,
    output:
        figures("evaluation", "cauc_vs_aved roc_bands roc_confident cauc_baselines"),
        printed(
            "evaluation",
            "data_sets auc cauc diagnostics likelihood_comparisons definitions",
        ),
    log:
        "results/logs/evaluation/draw.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
    params:
        launch=launch,
        step=step("reporting.evaluation:draw"),
    shell:
        STEP


rule pitfalls:
    """The counterexamples of slides 11 to 14."""
    output:
        counterexamples="results/evaluation/counterexamples.csv",
        fold_counterexample="results/evaluation/fold_counterexample.csv",
    log:
        "results/logs/evaluation/pitfalls.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.evaluation.counterexamples:run",
            **pick("evaluation", "confidence"),
        ),
    shell:
        STEP


rule coverage:
    """How often each interval holds the truth."""
    output:
        coverage="results/evaluation/coverage.csv",
    log:
        "results/logs/evaluation/coverage.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.evaluation.coverage:run",
            seed=config["seed"],
            **pick("evaluation", "confidence folds"),
            **config["evaluation"]["coverage"],
        ),
    shell:
        STEP


rule draw_pitfalls:
    """The counterexamples and the coverage."""
    input:
        **rules.pitfalls.output,
        **rules.coverage.output,
    output:
        figures("evaluation", "counterexample_plots coverage_curves"),
        printed("evaluation", "counterexamples coverage"),
    log:
        "results/logs/evaluation/draw_pitfalls.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step("reporting.pitfalls:draw"),
    shell:
        STEP
