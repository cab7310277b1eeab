#import "results.typ": *

#let title = "[Re] Monitoring a classifier by its scores, and judging one by its confident ROC segment"
#set document(title: title, date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(size: 10.5pt, lang: "en")
#set par(justify: true)
#set heading(numbering: "1.1")
#show heading.where(level: 1): set text(size: 13pt)
#show heading.where(level: 2): set text(size: 11pt)
#show figure.caption: caption => align(left, text(size: 8.5pt, caption))
#show figure.where(kind: table): set figure.caption(position: top)

#let m(name) = shown("monitoring." + name)
#let m-ranged(name) = ranged("monitoring." + name)
#let e(name) = shown("evaluation." + name)
#let e-ranged(name) = ranged("evaluation." + name)
#let d(name) = shown("drift." + name)
#let changed = data.provenance.changed_settings.keys().filter(key => not key.starts-with("figures."))
#let sets = data.data_sets.filter(row => row.status != "withdrawn")
#let substitutes = sets.filter(row => row.status == "substitute").len()

#align(center)[
  #par(justify: false, text(size: 16pt, weight: "bold", title))
  The falldown authors
  #if changed.len() > 0 [\ _This copy was built with changed settings, which the last section lists._]
]

#pad(x: 1cm, text(size: 9.5pt)[
  *Abstract.* We replicate two studies of classifiers. Latkowski and Głowiński detect a sudden loss of
  accuracy without labels, by a Kolmogorov–Smirnov (KS) test on the classifier's scores. Japkowicz proposes
  to judge classifiers on imbalanced data by CAUC, the area under the confident part of the ROC curve.
  Neither source states its settings in full, so we run each under many combinations of the open choices.
  Of #counted.len() claims, #tally("replicated") replicate, #tally("partly") hold in part,
  #tally("not replicated") do not replicate and #tally("not testable") cannot be tested. On new games of
  simulated soccer, the rank correlation of KS and accuracy is #m("rank_correlation"), against
  #m("printed_rank_correlation") in the paper's tables, and it runs from #m("spearman_min") to
  #m("spearman_max") over the open choices. The claim that KS is a better statistic than Wilcoxon's
  #verdict("R11") there. We derive a formula for CAUC, by which it peaks short of a perfect classifier and
  penalises tied scores. Naive Bayes beats a random forest by CAUC in #e("bayes_beats_forest") of our runs,
  and in #e("bayes_beats_forest_untied") once ties are broken. One command rebuilds every number here.
])

= The two sources

A classifier gives each row a _score_, its estimate of the chance that the row is positive. The row's true
class is its _label_. Both sources ask how far a classifier can be trusted: the first while it is in use, and
the second before it is chosen.

== Monitoring without labels

Labels often come months after the decisions. Latkowski and Głowiński @monitoring therefore compare the scores
of new data with those of the training data, and report a fall in accuracy when the two differ (@procedure).
Let $F$ and $G$ be the shares of the $n$ training scores and of the $m$ new scores at or below a value. The
Kolmogorov–Smirnov statistic is $D = max |F - G|$. The paper prints what the SAS system calls KS, which is
$D sqrt(n m) slash (n + m)$, or half of $D$ for samples of equal size. It does not say so; we infer it from
its tables. Its other candidate is Wilcoxon's rank-sum test, which asks whether one sample's scores tend to be
the higher ones.

#picture("figure_1_1", width: 85%)[The paper's procedure, redrawn.] <procedure>

The paper has two experiments with decision trees. In the first, two Gaussian classes move towards each other.
In the second, a tree learns from one team's log of a RoboCup game whether a player is offensive. It is then
applied to every team in every game, and we call each such application a _cell_. The paper finds that KS is
almost perfectly correlated with accuracy, and recommends it over Wilcoxon's test.

== Evaluation on imbalanced data

Japkowicz's talk @talk shows by small examples how accuracy, precision, ROC analysis and the $t$ test can each
mislead, and borrows other measures from medicine. A _ROC curve_ shows the share of positives found, or _recall_,
against the share of negatives wrongly flagged, as the threshold on the score is lowered. The area under it is the
_AUC_. The talk finds the usual confidence bands @bands too wide when positives are rare. It calls a point of
the curve _confident_ if Tango's interval @tango for the false negatives less the false positives holds zero.
_CAUC_ is the area under the confident segment, and _AveD_ is the mean of that difference along it, as a share of
all rows. A good classifier should have a high CAUC and a low AveD.

The talk compares four classifiers on six data sets. One-split trees, or stumps, come last, then trees, then
forests. It reports two surprises: trees beat forests on the two most balanced sets, and naive Bayes beats forests
throughout.

= What we reconstructed

*The games are not the paper's.* Its logs of 2003 could not be found. We recorded games between four open-source
teams with today's simulator. This run trains on #(config.robocup.games.len() + config.robocup.extra_games.len())
games. The paper does not list its attributes, so we chose ours once, on soccer grounds. A cell has _fallen_ if its
accuracy is below #percent(config.robocup.fallen_below), and is _healthy_ otherwise. Where a tree meets its own
training data, KS is zero by definition, so we count those cells in no correlation or rate, ours or the paper's.

*The Gaussians are fitted.* The paper gives no centres. We fitted the default ones to its printed accuracies, which are
therefore no evidence. The values of KS and of Wilcoxon's statistic are not fitted.

*The talk names no data set,* and only the text of its slides was available. We use #sets.len() data sets#if substitutes > 0 [, of which #substitutes are substitutes for those that it probably had]. Our classifiers are built on
scikit-learn @sklearn, as near to the Weka programs of the time as it allows. A _run_ is one data set with one
random seed. We rebuilt the talk's small examples from the numbers in its text, so they cannot fail and we do
not count them.

*Specifications.* A _specification_ is one way of making all the choices that a source leaves unsaid @curve. For
the games these are the action counters, the attributes of the team, the shirt number, the labelling of midfielders
and the size of the tree, which make #m("specification_count") specifications. For the talk they are the size of
the forest, the attributes that it tries at a split, the treatment of tied scores and the sign of AveD.

*Verdicts.* Each claim has a rule, which we apply to our default specification. We wrote the rules with the results
in view. Intervals, shown in brackets, are at 95% and resample whole data sets or seeds. A claim _replicates_ only if
its whole interval is on the right side of the rule's line or, if it speaks of every case, if there is no exception.
@claims lists them all, with the share of specifications in which each holds.

= Results

== Synthetic data

@synthetic sets our first run beside the printed table. For the average seed, our KS is at most
#m("synthetic_ks_gap") from the printed values, and that claim #verdict("S2"). Wilcoxon's test misses
#m-ranged("synthetic_wilcoxon_misses") of the falls on the third and fourth sets. The paper's threshold puts every
set on the right side for #m-ranged("synthetic_threshold_works") of the seeds.

#printed("table_1_1") <synthetic>

== Games

@cells shows the cells in the order of their accuracy. The rank correlation of KS and accuracy is
#m-ranged("rank_correlation"), where the paper's tables give #m("printed_rank_correlation"). The claim of an almost
perfect correlation #verdict("R5"). The paper's threshold catches #m-ranged("falls_caught") of the falls, and spares
#m-ranged("healthy_spared") of the healthy cells.

#picture("figure_1_2_beside_printed")[
  The paper's Figure 1.2, redrawn from its tables, beside ours. If KS tracks the fall, its line rises as the accuracy
  drops.
] <cells>

Over the specifications, the correlation runs from #m("spearman_min") to #m("spearman_max"), with a median of
#m("spearman_median") (@curve-figure).
#if known("monitoring.default_place") [Our default is in place #m("default_place"), counting from the most favourable to the paper.]
The choice that matters most is “#detail("monitoring.weightiest_choice")”.
#if known("monitoring.shirt_blind") [
  A tree that is given the shirt number can learn who is playing instead of how, and KS is then zero in
  #m("shirt_blind") of the cells. Without it, the median is #m("spearman_median_no_shirt").
]
The specification closest to the printed tables has a correlation of #m("closest_seen"). We chose it after the fact,
and it decides no verdict.
#if known("monitoring.closest_held_out") [
  On further games between the same teams it has #m-ranged("closest_held_out"), and its worst accuracy on a team's
  other game goes from #m("closest_seen_same_team") to #m("closest_held_out_same_team").
]

#picture("specification_curve", width: 88%)[
  The specification curve. Each column is one specification, with its choices below and its correlation above.
  Frames are thinned.
] <curve-figure>

== The talk's comparison

By CAUC, trees beat stumps in #e-ranged("tree_beats_stump") of the runs, and forests beat trees in
#e-ranged("forest_beats_tree"). The first surprise appears in #e("tree_beats_forest_balanced") of the runs, and
#verdict("E3"). The second appears in #e-ranged("bayes_beats_forest"), and #verdict("E4"). It is true in
#holds-in("E4") of the specifications (@comparison). Of our curves, #e-ranged("curves_with_segment") have a confident
segment at all. As positives get rarer, Tango's interval has #detail("evaluation.tango_shortfall"), while the
coverage of the ROC band goes down to #e("band_coverage").

#picture("cauc_vs_aved", width: if sets.len() > 9 { 45% } else { 85% })[
  The talk's slide 40, on our data. It calls the top left best. Small marks are single seeds. Hollow marks count the
  seeds without a confident point.
] <comparison>

= What explains each gap

== The accuracies of the trees

The paper's trees are all but perfect on their own data and on the same team's other game. At worst, ours reach
#m("own_data_accuracy") and #m("same_team_accuracy") (@gap). A tree that stops at a fixed depth cannot fit every row.
#if known("monitoring.full_tree") [Grown in full, ours reach #m("full_tree") on their own data.]
Running totals of a player's actions identify that player in one game and mislead in the next.
#if known("monitoring.no_counters") [Without them, the worst accuracy on the same team is #m("no_counters").]
The other choices matter too, and the closest specification reaches #m("closest_seen_same_team").

#picture("accuracy_gap", width: 88%)[The worst accuracies in each specification. The dashed lines are the paper's.] <gap>

== Why KS tracks accuracy so well in the paper

A tree that fits its training data perfectly gives only the scores 0 and 1. Then $D$ is just the change in the share of
rows predicted positive and, if all errors go the same way, it equals the error rate. Leaving out one team's trees, the
printed KS is indeed #m("printed_slope") times the printed error (#detail("monitoring.printed_slope")). So that plain share is
the baseline to beat (@baseline). We compare two measures by their AUC for telling fallen cells from healthy ones. On our
games it is #m-ranged("auc_ks_d") for $D$, and #m-ranged("auc_share_change") for the change in the share.

#picture("share_baseline")[KS and the change in the share predicted positive. On each grey line the two axes are equal.] <baseline>

== KS against Wilcoxon

The paper's recommendation compares the statistic of KS with the p-value of Wilcoxon's test. Statistic against statistic,
the AUC is #m("auc_ks_d") for $D$ and #m("auc_wilcoxon") for Wilcoxon's $|z|$, so on the games the claim #verdict("R11").
Test against test, KS rejects in #m("ks_rejects_healthy") of the healthy cells and Wilcoxon in
#m("wilcoxon_rejects_healthy"). On the synthetic data the claim #verdict("S6"), but both centres move alike there. The scores
then crowd towards the middle without moving to either side, which is all that Wilcoxon's test looks for. When one centre
moves alone, it sees #m("one_centre_seen") of the same falls.

== What CAUC measures

The confident segment surrounds the _break-even point_, where the two errors are equal. Let $r$ be the recall there, $P$ and
$N$ the numbers of positives and negatives, $q$ the share of positives among the rows near that threshold, and $z$ the normal
quantile of the interval. Each error count is $P (1 - r)$, so Tango's interval holds zero for $z sqrt(2 P (1 - r))$ rows on
either side. A share $1 - q$ of them are negatives, each of which moves the curve $1 slash N$ to the right, at a height of about $r$.
Without tied scores, then,

$ "CAUC" approx 2 z r sqrt(2 P (1 - r)) (1 - q) slash N. $

The formula is off by #e("formula_error") on our real curves (@formula), and has three consequences. First, CAUC rises
with $r$ only up to about two thirds, because fewer errors narrow the segment. In simulation it peaks at an AUC of #e("peak_auc").
A perfect ranking beats #e-ranged("cauc_follows_quality") of the real curves that have a segment, so the premise that a higher CAUC
marks a better classifier #verdict("E9"). Second, CAUC depends on one point of the curve, so a forest with the higher AUC need not
have the higher CAUC. With ties broken at random, the first surprise appears in #e("tree_beats_forest_balanced_untied") of the
runs. Third, tied scores make the curve jump over part of the segment. Naive Bayes keeps #e("naive_bayes_area_kept") of its area,
and the forest #e("forest_area_kept"). With ties broken, the second surprise appears in #e-ranged("bayes_beats_forest_untied") of
the runs, and judged by the segment's height in #e("bayes_beats_forest_by_rate").

#picture("what_cauc_measures", width: 85%)[
  The formula on simulated and on real curves, and the area that each classifier keeps when tied scores give a single point.
] <formula>

= Real shifts

The paper leaves open how to set the threshold, and what a shift costs. We tried its method on data that changed by itself:
New York's flights of 2013, white wines followed by red ones, and games in which one team follows another. Labels grade each
batch as fallen or healthy. A method's _wrong verdicts_ are its share of missed falls plus its share of needless alarms, so a
coin scores 1. We take the mean over the tables, since pooling rewards a method that only tells them apart.

The paper's method scores #d("real_paper_mean_wrong") (@real). Estimating the batch's confusion matrix from its scores, with a
labelled reference, scores #d("real_labelled_mean_wrong"). With the labels of the batch before, that becomes
#d("real_recent_labels_mean_wrong"). Asking for labels of the batch itself, until the verdict is clear, scores
#d("real_audit_mean_wrong") with #d("real_audit_labels") labels on average. Some of the flights were in view when we chose these
rules.

#printed("real_verdicts") <real>

= Conclusion

The monitoring paper's case rests on two claims. That KS sees the synthetic falls which Wilcoxon's test misses #verdict("S6"). That it
follows accuracy almost perfectly on games #verdict("R5"), and is true in #holds-in("R5") of our specifications. Anyone who monitors
scores should compare the test with the share predicted positive, and should ask for labels before acting on an alarm.

The talk's case rests on Tango's interval and on the measure built from it. The claim that the interval withstands imbalance
#verdict("C9"). The premise that CAUC ranks classifiers by their quality #verdict("E9"). Our formula shows that CAUC mixes the
break-even recall with the width of an interval, so we suggest reporting that recall itself, with its interval.

= Limits

Our teams, attributes and trees are not the paper's, so a claim that fails here may well have held on its data. What we
measure is whether it carries over. The intervals rest on few data sets, and are wide: a claim about nearly all data sets can
hold in part at best. The specifications cover the choices that we could think of, and they use thinned frames, so their tests
reject less often than those of the default run. The rules were not registered in advance. Any method without labels is blind to
a change in the labels alone.

= Reproducing this article

The command `./run snakemake --cores all` builds this article from the data, with Snakemake @snakemake. The target `verify` compares
a run with our own. This copy comes from falldown #data.provenance.version, commit #data.provenance.commit, with
#data.provenance.versions.pairs().map(pair => pair.join(" ")).join(", ").
#if changed.len() == 0 [No setting was changed.] else [
  These settings were changed:
  #changed.map(key => key + " = " + json.encode(data.provenance.changed_settings.at(key), pretty: false).clusters().chunks(60).at(0).join()).join("; ").
]

#text(size: 8pt, par(justify: false)[
  The inputs' SHA-256 checksums begin as follows:
  #data.provenance.checksums.pairs().map(((name, digest)) => name + " " + digest.slice(0, 12)).join("; ").
])

#text(size: 9pt, bibliography("references.bib", title: "References"))

#pagebreak(weak: true)
#show figure: set block(breakable: true)
#figure(
  ruled(
    ("", "Claim", "Published", "Ours (95% interval)", "Verdict", "Holds in"),
    counted.map(row => (
      row.id, row.claim, signed(row.published),
      if row.shown == none { "" } else { signed(row.shown) + if row.interval != none { " (" + signed(row.interval.trim("from ", at: start)) + ")" } },
      row.verdict,
      if row.specifications != none and row.specifications > 1 { percent(row.holds_in) } else { "" },
    )),
    columns: (auto, 2.6fr, 1.1fr, 1.3fr, auto, auto),
  ),
  caption: [
    The claims that do not hold by construction, in our words. The last column is the share of specifications in which a claim holds.
    The file `claims.csv` says what each value measures, and has the rules.
  ],
) <claims>
