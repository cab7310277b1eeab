# Every checkable claim of the talk, in our own words, and the rule that judges it.
# docs/extending.md explains the keys.

The talk's counterexamples and intervals:
  - id: C1
    kind: illustration
    source: Japkowicz, slide 11
    claim: Two classifiers of opposite behaviour have the same accuracy.
    published: both 60%
    exhibit: counterexample_plots
    measure: slide_11_gap
    replicated: [null, 0.0005]
  - id: C2
    kind: illustration
    source: Japkowicz, slide 12
    claim: Precision and recall are the same, though one classifier finds no negative.
    published: 66.7% and 40%
    exhibit: counterexample_plots
    measure: slide_12_gap
    replicated: [null, 0.0005]
  - id: C3
    kind: illustration
    source: Japkowicz, slide 13
    claim: The classifier that is higher in ROC space has far lower precision.
    published: 22.25 points higher; 33.3% against 95.24%
    exhibit: counterexample_plots
    measure: slide_13_gap
    replicated: [null, 0.0005]
    partly: [null, 0.005]
  - id: C4
    kind: illustration
    source: Japkowicz, slide 14
    claim: A stable and an erratic classifier get the same t interval.
    published: the same
    exhibit: counterexample_plots
    measure: slide_14_gap
    replicated: [null, 0.001]
  - id: C5
    kind: illustration
    source: Japkowicz, slide 21
    claim: The likelihood ratios order two tests as their predictive values do. (An identity.)
    published: always
    exhibit: diagnostics
    measure: ratios_agree_with_values
    every: true
    partly: [0.5, null]
  - id: C6
    source: Japkowicz, slides 24 to 26
    claim: On the e-negotiation data, the diagnostic measures change the ranking.
    published: lost with the slides' tables
    untestable: The data is not available.
  - id: C7
    source: Japkowicz, slide 27
    claim: Different measures prefer different classifiers. (Tested on the UCI data.)
    published: no number
    exhibit: diagnostics
    measure: measures_disagree
    replicated: [0.1, null]
    partly: [0.01, null]
  - id: C8
    source: Japkowicz, slide 31
    claim: ROC bands are too wide to be useful on imbalanced data.
    published: on every data set
    exhibit: roc_bands
    measure: wide_bands
    every: true
    partly: [0.5, null]
  - id: C9
    source: Japkowicz, slide 30
    claim: Tango's test holds up under severe imbalance.
    published: no number
    exhibit: coverage_curves
    measure: tango_shortfall
    replicated: [null, 0.02]
    partly: [null, 0.05]
  - id: C10
    source: Japkowicz, slide 32
    claim: Most curves have a confident segment.
    published: most
    exhibit: roc_confident
    measure: curves_with_segment
    replicated: [0.666, null]
    partly: [0.5, null]

The talk's comparison of classifiers, on inferred or substitute data:
  - id: E1
    source: Japkowicz, slide 40
    claim: Trees beat stumps. (Judged by CAUC; a tie is no win.)
    published: in most cases
    exhibit: claims_by_specification
    measure: tree_beats_stump
    replicated: [0.666, null]
    partly: [0.5, null]
  - id: E2
    source: Japkowicz, slide 40
    claim: Forests beat trees. (Judged by CAUC.)
    published: in most cases
    exhibit: claims_by_specification
    measure: forest_beats_tree
    replicated: [0.666, null]
    partly: [0.5, null]
  - id: E3
    source: Japkowicz, slide 40
    claim: "Surprise 1: trees beat forests on the two most balanced data sets. (Judged by CAUC.)"
    published: 2 of 2
    exhibit: claims_by_specification
    measure: tree_beats_forest_balanced
    every: true
    partly: [0.5, null]
  - id: E4
    source: Japkowicz, slide 40
    claim: "Surprise 2: naive Bayes beats forests. (Judged by CAUC.)"
    published: consistently
    exhibit: claims_by_specification
    measure: bayes_beats_forest
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: E5
    source: Japkowicz, slide 40
    claim: Surprise 2 on both axes, naive Bayes having the higher CAUC and the lower AveD.
    published: consistently
    exhibit: claims_by_specification
    measure: bayes_beats_forest_on_both
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: E6
    source: Japkowicz, slide 41
    claim: By AUC, stumps are sometimes as good as trees.
    published: sometimes
    exhibit: auc
    measure: stump_auc_matches_tree
    replicated: [0.15, null]
    partly: [0.01, null]
  - id: E7
    source: Japkowicz, slide 41
    claim: By AUC, forests are best on all data sets but one.
    published: 5 of 6
    exhibit: auc
    measure: forest_best_auc
    replicated: [0.8, null]
    partly: [0.5, null]
  - id: E8
    source: Japkowicz, slide 41
    claim: CAUC contradicts AUC.
    published: no number
    exhibit: auc
    measure: winners_differ
    replicated: [0.5, null]
    partly: [0.15, null]
  - id: E9
    source: Japkowicz, slides 38 and 42
    claim: A higher CAUC marks a more effective classifier.
    published: the method's premise
    exhibit: cauc_baselines
    measure: cauc_follows_quality
    replicated: [0.9, null]
    partly: [0.666, null]
  - id: E10
    source: Japkowicz, slide 39
    claim: The six data sets have from 1.4% to 26% minority cases.
    published: 1.4% to 26%
    exhibit: data_sets
    untestable: The talk names no data set. Ours were inferred from, or chosen for, these shares.
  - id: E11
    source: Japkowicz, slide 40
    claim: Stumps are the worst of the four. (Judged by CAUC; a tie for last place does not count.)
    published: in most cases
    exhibit: claims_by_specification
    measure: stump_worst
    replicated: [0.666, null]
    partly: [0.5, null]
  - id: E12
    source: Japkowicz, slides 35 and 36
    claim: ROC analysis favours the large class, by forgiving it far more errors.
    published: argued, not measured
    exhibit: roc_confident
    measure: lopsided_errors
    replicated: [0.666, null]
    partly: [0.5, null]
  - id: E13
    kind: check
    source: Our own finding, on slide 36
    claim: Imbalance does not itself make the ROC curve climb faster.
    published: the slide says that it does
    measure: auc_gain_from_imbalance
    replicated: [-0.02, 0.02]
  - id: E14
    kind: check
    source: Our own finding
    claim: Without ties, our formula gives the CAUC of real curves.
    published: not tried
    exhibit: what_cauc_measures
    measure: formula_error
    replicated: [null, 0.1]
    partly: [null, 0.25]
