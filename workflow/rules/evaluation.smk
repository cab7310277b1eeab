# Japkowicz, "Revising our Evaluation Practices in Machine Learning".

CLASSIFIERS = config["evaluation"]["classifiers"] + config["evaluation"]["extra_classifiers"]
DATA_SETS = [*config["evaluation"]["data_sets"], *OWN_DATA]
if "spectf" in DATA_SETS:
    DATA_SETS.append("spectf2006")


# Every classifier's scores on one data set, for each seed.
use rule step as score_data_set with:
    input:
        own_files=own_files,
    output:
        "results/evaluation/scores/{data_set}/scores.parquet",
        "results/evaluation/scores/{data_set}/about.csv",
    log:
        "results/logs/evaluation/scores/{data_set}.log",
    priority: 1
    params:
        step=lambda wildcards: call(
            "evaluation.scoring:run",
            name=wildcards.data_set,
            own=OWN_DATA.get(wildcards.data_set),
            downloads=DOWNLOADS,
            classifiers=CLASSIFIERS,
            seed=config["seed"],
            **pick("evaluation", "uci_source seeds folds"),
        ),
        checksums=lambda wildcards: checksums(own_files(wildcards)),


# AUC, CAUC, AveD, the diagnostic measures, curves and bands.
use rule step as measures with:
    input:
        score_files=expand(
            "results/evaluation/scores/{data_set}/scores.parquet", data_set=DATA_SETS
        ),
        data_sets=expand("results/evaluation/scores/{data_set}/about.csv", data_set=DATA_SETS),
    output:
        **tables("evaluation", "data_sets confident_roc baselines withdrawn_spectf"),
        **tables("evaluation", "curves bands likelihood_comparisons definitions"),
    log:
        "results/logs/evaluation/measures.log",
    priority: 1
    params:
        step=call(
            "evaluation.measures:run",
            seed=config["seed"],
            **pick("evaluation", "confidence prevalence band_resamples"),
        ),


# Slides 31, 32, 40 and 41, and the tables behind them.
use rule step as draw_evaluation with:
    input:
        **rules.measures.output,
    output:
        figures("evaluation", "cauc_vs_aved roc_bands roc_confident cauc_baselines"),
        printed("evaluation", "data_sets auc cauc diagnostics"),
        printed("evaluation", "likelihood_comparisons definitions"),
    log:
        "results/logs/evaluation/draw.log",
    params:
        step=call("evaluation.figures.comparison:draw"),


# The counterexamples of slides 11 to 14.
use rule step as pitfalls with:
    output:
        **tables("evaluation", "counterexamples fold_counterexample"),
    log:
        "results/logs/evaluation/pitfalls.log",
    params:
        step=call("evaluation.counterexamples:run", **pick("evaluation", "confidence")),


# How often each interval holds the truth.
use rule step as coverage with:
    output:
        **tables("evaluation", "coverage"),
    log:
        "results/logs/evaluation/coverage.log",
    params:
        step=call(
            "evaluation.coverage:run",
            seed=config["seed"],
            **pick("evaluation", "confidence folds"),
            **config["evaluation"]["coverage"],
        ),


# The counterexamples and the coverage.
use rule step as draw_pitfalls with:
    input:
        **rules.pitfalls.output,
        **rules.coverage.output,
    output:
        figures("evaluation", "counterexample_plots coverage_curves"),
        printed("evaluation", "counterexamples coverage"),
    log:
        "results/logs/evaluation/draw_pitfalls.log",
    params:
        step=call("evaluation.figures.pitfalls:draw"),
