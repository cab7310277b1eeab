# Every checkable claim of the paper, in our own words, and the rule that judges it.
# docs/extending.md explains the keys.

Synthetic experiment:
  - id: S1
    source: Latkowski and Głowiński, Table 1.1
    claim: Accuracy falls from set to set, as printed.
    published: 83.83%, 70.83%, 57.20%, 43.71%
    measure: synthetic_accuracy_gap
    replicated: [null, 0.02]
    fitted: true
  - id: S2
    source: Latkowski and Głowiński, Table 1.1
    claim: KS has the printed values.
    published: 0, 0.017, 0.032, 0.037
    measure: synthetic_ks_gap
    replicated: [null, 0.01]
    partly: [null, 0.02]
  - id: S3
    source: Latkowski and Głowiński, section 1.3.2
    claim: Wilcoxon's test misses the falls on sets 3 and 4.
    published: p = 0.75 and 0.84
    measure: synthetic_wilcoxon_misses
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: S4
    source: Latkowski and Głowiński, section 1.3.2
    claim: A KS threshold of 0.02 (printed as 0.2) parts sets 1 and 2 from sets 3 and 4.
    published: without error
    measure: synthetic_threshold_works
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: S5
    source: Latkowski and Głowiński, section 1.3.1
    claim: The centres only draw closer, and accuracy still falls below a half.
    published: 43.71% on set 4
    measure: synthetic_uncrossed_accuracy
    replicated: [null, 0.5]
    fitted: true

RoboCup experiment, on other games:
  - id: R1
    source: Latkowski and Głowiński, Table 1.2
    claim: A tree is all but perfect on its own training data.
    published: 99.99% at worst
    measure: own_data_accuracy
    replicated: [0.99, null]
    partly: [0.95, null]
  - id: R2
    source: Latkowski and Głowiński, Table 1.2
    claim: It stays as good on the same team's other game.
    published: 97.07% at worst
    measure: same_team_accuracy
    replicated: [0.95, null]
    partly: [0.9, null]
  - id: R3
    source: Latkowski and Głowiński, Table 1.2
    claim: On other teams it can fall to no better than a coin.
    published: 36.36% at worst
    measure: other_team_accuracy
    replicated: [null, 0.5]
    partly: [null, 0.8]
  - id: R4
    source: Latkowski and Głowiński, Table 1.3
    claim: KS stays small on the same team's other game.
    published: below 0.015
    measure: same_team_ks
    replicated: [null, 0.015]
    partly: [null, 0.04]
  - id: R5
    source: Latkowski and Głowiński, Figure 1.2
    claim: KS and accuracy are almost perfectly correlated.
    published: Spearman -0.95, from its tables
    measure: rank_correlation
    replicated: [null, -0.9]
    partly: [null, -0.6]
  - id: R6
    source: Latkowski and Głowiński, section 1.3.2
    claim: A KS threshold just above 0.04 catches every fall.
    published: all 22
    measure: falls_caught
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: R7
    source: Latkowski and Głowiński, Tables 1.2 and 1.3
    claim: That threshold flags no healthy cell.
    published: none of 42
    measure: healthy_spared
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: R8
    source: Latkowski and Głowiński, section 1.3.2
    claim: A threshold from 0.061 to 0.09 catches most falls below 80%.
    published: 12 of 14
    measure: deep_falls_caught
    replicated: [0.666, null]
    partly: [0.5, null]
  - id: R9
    source: Latkowski and Głowiński, Figure 1.2
    claim: Wilcoxon's p-value is near zero even where accuracy is high.
    published: above 90% accuracy
    measure: wilcoxon_rejects_healthy
    replicated: [0.666, null]
    partly: [0.1, null]
  - id: R10
    source: Latkowski and Głowiński, Tables 1.2 and 1.3
    claim: The values of the 64 cells themselves.
    published: the two tables
    untestable: The RoboCup 2003 logs could not be found, and the 46 attributes are not listed.

The paper against its own tables:
  - id: T1
    source: Latkowski and Głowiński, Table 1.3
    claim: Its KS is that of SAS, the software that it names, and so half the usual D.
    published: implied, not stated
    measure: printed_sas_scale
    replicated: [0.25, null]
  - id: T2
    source: Latkowski and Głowiński, section 1.3.2
    claim: Sets 3 and 4 have a KS above 0.2. (A misprint for 0.02.)
    published: above 0.2
    measure: printed_least_fallen_ks
    replicated: [0.2, null]
  - id: T3
    source: Latkowski and Głowiński, section 1.3.2
    claim: A threshold from 0.04 to 0.045 flags the 22 worst cells.
    published: "22"
    measure: printed_worst_flagged
    replicated: [22, 22]
    partly: [20, 24]
  - id: T4
    source: Latkowski and Głowiński, section 1.3.2
    claim: A threshold from 0.061 to 0.09 catches 12 of the 14 deep falls.
    published: 12 of 14
    measure: printed_deep_falls_caught
    replicated: [12, 12]
    partly: [11, 13]
  - id: T5
    source: Latkowski and Głowiński, section 1.3.2
    claim: The two tables are almost perfectly correlated.
    published: no number
    measure: printed_rank_correlation
    replicated: [null, -0.9]
    partly: [null, -0.6]

The paper's claims in prose:
  - id: P1
    source: Latkowski and Głowiński, section 1.2.3
    claim: No measure on leaf counts recognises falls as KS does.
    published: four measures fail
    measure: ks_lead_over_leaves
    replicated: [0.1, null]
    partly: [0.02, null]
  - id: P2
    source: Latkowski and Głowiński, section 1.2.1
    claim: The scores reveal a joint shift that tests of single variables miss.
    published: argued, not measured
    measure: joint_shift_lead
    replicated: [0.666, null]
    partly: [0.1, null]
  - id: P3
    source: Latkowski and Głowiński, section 1.2.3
    claim: A change in the labels alone goes unseen.
    published: argued, not measured
    measure: label_change_missed
    replicated: [0.9, null]
    partly: [0.5, null]
  - id: P4
    source: Latkowski and Głowiński, section 1.4
    claim: The method works for other classifiers too.
    published: argued, not measured
    measure: other_classifiers_auc
    replicated: [0.8, null]
    partly: [0.65, null]
  - id: P5
    source: Latkowski and Głowiński, section 1.2.3
    claim: Leaf counts greatly compress what the test has to store.
    published: no number
    measure: rows_a_leaf
    replicated: [100, null]
    partly: [10, null]
