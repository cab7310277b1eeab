# Latkowski and Głowiński, "Classifier Monitoring using Statistical Tests".


rule synthetic:
    """Table 1.1, and its spread over seeds."""
    output:
        table_1_1="results/monitoring/synthetic/table_1_1.csv",
        runs="results/monitoring/synthetic/runs.csv",
        score_profiles="results/monitoring/synthetic/score_profiles.csv",
    log:
        "results/logs/monitoring/synthetic.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.monitoring.synthetic:run",
            seed=config["seed"],
            **config["synthetic"],
        ),
    shell:
        STEP


rule draw_synthetic:
    """Table 1.1 beside the printed one, and the score distributions."""
    input:
        runs=rules.synthetic.output.runs,
        profiles=rules.synthetic.output.score_profiles,
        published=bundled("data/published/table_1_1.csv"),
    output:
        figures("monitoring/synthetic", "score_distributions"),
        printed("monitoring/synthetic", "table_1_1 table_1_1_spread"),
    log:
        "results/logs/monitoring/draw_synthetic.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step("reporting.synthetic:draw"),
    shell:
        STEP


rule game_rows:
    """A row for each player and frame of one game."""
    input:
        log_files=lambda wildcards: bundled(GAMES[wildcards.game]["log"]),
    output:
        row_files(["{game}"]),
    log:
        "results/logs/monitoring/robocup/rows/{game}.log",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=lambda wildcards: step(
            "datasets.games.rows:extract_rows",
            name=wildcards.game,
            unfinished=GAMES[wildcards.game].get("unfinished", False),
            **pick("robocup", "roles formation frame_step"),
        ),
    shell:
        STEP


rule game_trees:
    """One game's two trees, applied to every data set."""
    input:
        training_files=rules.game_rows.output,
        test_files=row_files(GAMES),
    output:
        "results/monitoring/robocup/cells/{game}/default.csv",
    log:
        "results/logs/monitoring/robocup/cells/{game}/default.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.monitoring.cross_application:default",
            seed=config["seed"],
            **pick("robocup", "attributes midfielders tree"),
        ),
    shell:
        STEP


rule cross_application:
    """Tables 1.2 and 1.3, and what each threshold would catch."""
    input:
        cells=expand("results/monitoring/robocup/cells/{game}/default.csv", game=GAMES),
        printed_accuracy=bundled("data/published/table_1_2.csv"),
        printed_ks=bundled("data/published/table_1_3.csv"),
    output:
        cross_application="results/monitoring/robocup/cross_application.csv",
        printed_cells="results/monitoring/robocup/printed_cells.csv",
        table_1_2="results/monitoring/robocup/table_1_2.csv",
        table_1_3="results/monitoring/robocup/table_1_3.csv",
        table_wilcoxon="results/monitoring/robocup/table_wilcoxon.csv",
        thresholds="results/monitoring/robocup/thresholds.csv",
    log:
        "results/logs/monitoring/robocup/cross_application.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.monitoring.cell_analysis:gather",
            teams=[entry["team"] for entry in config["robocup"]["roles"]],
            **pick("robocup", "fallen_below"),
        ),
    shell:
        STEP


rule draw_robocup:
    """Figure 1.2, the tables as heat maps, and the threshold analysis."""
    input:
        cells=rules.cross_application.output.cross_application,
        published=rules.cross_application.output.printed_cells,
        thresholds=rules.cross_application.output.thresholds,
    output:
        figures(
            "monitoring/robocup",
            "figure_1_2 figure_1_2_beside_printed heat_maps threshold_analysis",
        ),
        printed("monitoring/robocup", "table_1_2 table_1_3 table_wilcoxon thresholds"),
    log:
        "results/logs/monitoring/robocup/draw.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
    params:
        launch=launch,
        step=step("reporting.robocup:draw"),
    shell:
        STEP


rule game_variants:
    """One game's classifiers under each choice that the paper leaves open."""
    input:
        training_files=rules.game_rows.output,
        test_files=row_files(GAMES),
    output:
        "results/monitoring/robocup/cells/{game}/variants.csv",
    log:
        "results/logs/monitoring/robocup/cells/{game}/variants.log",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.monitoring.cross_application:variants",
            seed=config["seed"],
            **pick("robocup", "attributes midfielders tree variants"),
            **pick("prose", "classifiers training_rows"),
        ),
    shell:
        STEP


rule compare_variants:
    """The variants side by side, and the measures on leaf counts against KS."""
    input:
        cells=rules.cross_application.output.cross_application,
        variants=expand(
            "results/monitoring/robocup/cells/{game}/variants.csv", game=GAMES
        ),
    output:
        variant_cells="results/monitoring/prose/variant_cells.csv",
        variants="results/monitoring/prose/variants.csv",
        leaf_measures="results/monitoring/prose/leaf_measures.csv",
    log:
        "results/logs/monitoring/prose/variants.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.monitoring.cell_analysis:compare_variants",
            **pick("robocup", "fallen_below"),
        ),
    shell:
        STEP


rule blind_spots:
    """Joint shifts, changed labels and other classifiers, on the synthetic data."""
    output:
        blind_spots="results/monitoring/prose/blind_spots.csv",
        other_classifiers="results/monitoring/prose/other_classifiers.csv",
    log:
        "results/logs/monitoring/prose/blind_spots.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step(
            "studies.monitoring.blind_spots:run",
            **pick(None, "seed alpha"),
            **pick("prose", "seeds batch_rows classifiers"),
            **pick("synthetic", "rows dimensions deviation separations tree"),
        ),
    shell:
        STEP


rule draw_prose:
    """The experiments that the paper reports only in prose."""
    input:
        **rules.compare_variants.output,
        **rules.blind_spots.output,
    output:
        figures("monitoring/prose", "variant_scatter leaf_separation"),
        printed(
            "monitoring/prose", "variants leaf_measures blind_spots other_classifiers"
        ),
    log:
        "results/logs/monitoring/prose/draw.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        launch=launch,
        step=step("reporting.prose:draw", **pick("robocup", "fallen_below")),
    shell:
        STEP
