#import "results.typ": *

#let title = "[Re] Monitoring a classifier by its scores, and judging one by its confident ROC segment"
#set document(title: title, date: none)
#set page(paper: "a4", margin: (x: 2.15cm, y: 2.1cm), numbering: "1")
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
#let compared = known("evaluation.bayes_beats_forest")
#let paired = known("monitoring.same_team_accuracy")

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
  #verdict("R11") there. We derive a formula for CAUC, which shows that it peaks short of a perfect classifier.
  Tied scores can lower it too. #if compared [
    Naive Bayes beats a random forest by CAUC in #e("bayes_beats_forest") of our runs, and in
    #e("bayes_beats_forest_untied") once ties are broken.
  ]
  One command rebuilds every number here.
])

= The two sources

A classifier gives each row a _score_, its estimate of the chance that the row is positive. The row's true
class is its _label_. Both sources ask how far a classifier can be trusted: the first, which we call _the paper_,
while it is in use, and the second, _the talk_, before it is chosen.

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
In the second, a tree learns from the log of one team in a game of simulated soccer (RoboCup) whether a player is
offensive. Each row is one player at one moment, or _frame_. The tree is then
applied to every team in every game, and we call each such application a _cell_. The paper finds that KS is
almost perfectly correlated with accuracy, and recommends it over Wilcoxon's test. The alarm is raised when KS
passes a _threshold_: from 0.04 to 0.045 on the games, and 0.2 on the Gaussians, which we read as a misprint of 0.02.

== Evaluation on imbalanced data

Japkowicz's talk @talk shows by small examples how accuracy, precision, ROC analysis and the $t$ test can each
mislead, and borrows other measures from medicine. A _ROC curve_ shows the share of positives found, or _recall_,
against the share of negatives wrongly flagged, as the threshold on the score is lowered. The area under it is the
_AUC_. The talk finds the usual confidence bands @bands too wide when positives are rare. So it turns to Tango's
interval @tango, a confidence interval for the missed positives less the wrongly flagged negatives. A point of the curve
is _confident_ if that interval includes zero, so that the two errors may be in balance.
_CAUC_ is the area under the confident segment, and _AveD_ is the mean of that difference along it, as a share of
all rows. A good classifier should have a high CAUC and a low AveD.

The talk compares four classifiers on six data sets. Decision trees of one split, or _stumps_, do worst, ordinary trees
better, and random forests better still. It reports two surprises: trees beat forests on the two most balanced sets, and naive Bayes beats forests
throughout.

= What we reconstructed

*The games are not the paper's.* Its logs of 2003 could not be found. We recorded games between four open-source
teams with today's simulator. This run trains on #count(config.robocup.games.len() + config.robocup.extra_games.len(), "game").
The paper does not list its attributes, so we chose ours once, on soccer grounds. A cell has _fallen_ if its
accuracy is below #percent(config.robocup.fallen_below), and is _healthy_ otherwise. Where a tree meets its own
training data, KS is zero by definition, so we count those cells in no correlation or rate, ours or the paper's.

*The Gaussians are fitted.* The paper gives no centres. We fitted the default ones to its printed accuracies, so
matching those is no evidence. The values of KS and of Wilcoxon's statistic are not fitted.

*The talk names no data set,* and only the text of its slides was available. They are undated, and stem from her visit to Monash University in 2006 and 2007. We use #count(sets.len(), "data set")#if substitutes > 0 [, with #count(substitutes, "substitute") for those that it probably had].
Our classifiers are built on
scikit-learn @sklearn, as near as it allows to those of Weka, the toolkit that the talk probably used.
A _run_ is one data set with one
random seed. We rebuilt the talk's small examples from the numbers in its text, so they cannot fail and we do
not count them.

*Specifications.* A _specification_ is one way of making all the choices that a source leaves unsaid @curve. For
the games these are how a player's actions are counted, whether the tree sees the team-mates' positions and the shirt
number, how midfielders are labelled, and the size of the tree. We run #m("specification_count") combinations, on a sample of the
frames. For the talk they are the size of
the forest, the attributes that it tries at a split, the treatment of tied scores and the sign of AveD.

*Verdicts.* Each claim has a rule, which we apply to our default specification. We wrote the rules with the results
in view. Intervals, shown in brackets, are at 95% and resample whole data sets or seeds. A claim _replicates_ only if
its whole interval is on the right side of the rule's line or, if it speaks of every case, if there is no exception.
It _holds in part_ if only our estimate is on that side, or if it meets a weaker rule. @claims lists the claims, with
the share of specifications whose estimate is on the right side.

= Results

== Synthetic data

@synthetic sets our first seed beside the printed table. The largest difference between our KS and the printed one
averages #m("synthetic_ks_gap") over the seeds, so the printed column #verdict("S2"). Wilcoxon's test misses
#m-ranged("synthetic_wilcoxon_misses") of the falls on the third and fourth sets. The paper's threshold flags
those two sets and no other for #m-ranged("synthetic_threshold_works") of the seeds.

#printed("table_1_1") <synthetic>

== Games

@cells shows the cells in the order of their accuracy. The rank correlation of KS and accuracy is
#m-ranged("rank_correlation"), where the paper's tables give #m("printed_rank_correlation"). The claim of an almost
perfect correlation #verdict("R5"). The upper end of the paper's range of thresholds catches #m-ranged("falls_caught") of the
falls, and the lower end raises no alarm on #m-ranged("healthy_spared") of the healthy cells.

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
  #m("shirt_blind") of the cells. Without the shirt number, the median correlation is #m("spearman_median_no_shirt").
]
The specification closest to the printed tables has a correlation of #m("closest_seen"). We chose it after the fact,
and it decides no verdict.
#if known("monitoring.closest_held_out") [
  On games that had no part in that choice, it has #m-ranged("closest_held_out")#if paired [, and its worst accuracy on a team's
  other game goes from #m("closest_seen_same_team") to #m("closest_held_out_same_team")].
]

#picture("specification_curve", width: 88%)[
  The specification curve. Each column is one specification, with its choices below and its correlation above.
  A lower correlation is more favourable to the paper.
] <curve-figure>

== The talk's comparison

@comparison shows each classifier's CAUC and AveD.
#if compared [
  By CAUC, trees beat stumps in #e-ranged("tree_beats_stump") of the runs, and forests beat trees in
  #e-ranged("forest_beats_tree").
  #if testable("E3") [
    On the two most balanced sets, trees beat forests in #e("tree_beats_forest_balanced") of the runs, so the first
    surprise #verdict("E3").
  ]
  Naive Bayes beats forests in #e-ranged("bayes_beats_forest") of all runs, so the second #verdict("E4"). It meets its
  rule in #holds-in("E4") of the specifications.
] else [This run lacks one of the talk's four classifiers, so it cannot test their order.]

Of our curves, #e-ranged("curves_with_segment") have a confident segment. An interval's _coverage_ is how often it
includes the true value, and should be #percent(config.evaluation.confidence). In simulations with ever fewer positives, Tango's interval has
#detail("evaluation.tango_shortfall"), and the lowest coverage of the ROC band is #e("band_coverage").

#picture("cauc_vs_aved", width: if sets.len() > 9 { 45% } else { 85% })[
  The talk's slide 40, on our data. The talk prefers classifiers at the top left. Small marks are single seeds. A number
  over a hollow mark counts the seeds without a confident point.
] <comparison>

= What explains each gap

== The accuracies of the trees

The paper's trees are all but perfect on their own data and on the same team's other game. At worst, ours reach
#m("own_data_accuracy") on their own data#if paired [ and #m("same_team_accuracy") on the other game] (@gap). A tree that stops at a fixed depth cannot fit every row.
#if known("monitoring.full_tree") [Grown in full, ours reach #m("full_tree") on their own data.]
Running totals of a player's actions can identify that player in one game and mislead in the next.
#if known("monitoring.no_counters") [Without them, the worst accuracy on the same team is #m("no_counters").]
#if paired [The specification closest to the paper reaches #m("closest_seen_same_team").]

#picture("accuracy_gap", width: 88%)[The worst accuracies in each specification. The dashed lines are the paper's.] <gap>

== Why KS tracks accuracy so well in the paper

A tree that fits its training data perfectly gives only the scores 0 and 1. Then $D$ is just the change in the share of
rows predicted positive and, if all errors go the same way, it equals the error rate. KS would be half of that. Leaving out
the trees of one team, the Brainstormers, the printed KS is indeed #m("printed_slope") times the printed error
(#detail("monitoring.printed_slope")). So the share predicted positive is
the baseline to beat (@baseline). We compare measures by their AUC: the chance of being higher on a fallen cell than on a healthy one.
On our
games it is #m-ranged("auc_ks_d") for $D$, and #m-ranged("auc_share_change") for the change in the share.

#picture("share_baseline")[
  $D$ against the error rate in the paper (left), and against the change in the share predicted positive on our games
  (middle). On the right, each point is one specification, and the share is the better warning below the grey line.
] <baseline>

== KS against Wilcoxon

The paper's recommendation compares the statistic of KS with the p-value of Wilcoxon's test. We compare like with like.
Among the statistics, the AUC is #m("auc_ks_d") for $D$ and #m("auc_wilcoxon") for Wilcoxon's standardised $|z|$, so on the games the
recommendation #verdict("R11"). By p-values, KS raises an alarm on #m("ks_rejects_healthy") of the healthy cells and Wilcoxon on
#m("wilcoxon_rejects_healthy"). On the synthetic data the recommendation #verdict("S6"). Both centres move alike there, so the scores
crowd towards the middle, and Wilcoxon's test looks only for a move to one side. When one centre
moves alone, it sees #m("one_centre_seen") of the same falls.

== What CAUC measures

The confident segment surrounds the _break-even point_, where the two errors are equal. Let $r$ be the recall there, $P$ and
$N$ the numbers of positives and negatives, $q$ the share of positives among the rows near that threshold, and $z$ the normal
quantile of the interval. Each error count is $P (1 - r)$, so Tango's interval holds zero for $z sqrt(2 P (1 - r))$ rows on
either side. A share $1 - q$ of them are negatives, each of which moves the curve $1 slash N$ to the right, at a height of about $r$.
Without tied scores, then,

$ "CAUC" approx 2 z r sqrt(2 P (1 - r)) (1 - q) slash N. $

On our real curves, with tied scores put in a random order, the formula is off by #e("formula_error") on average (@formula).
Three things follow. First, CAUC rises
with $r$ only up to about two thirds, because fewer errors narrow the segment. In simulation it peaks at an AUC of #e("peak_auc").
A perfect ranking beats #e-ranged("cauc_follows_quality") of the real curves that have a segment, so the premise that a higher CAUC
marks a better classifier #verdict("E9"). Second, CAUC depends on one point of the curve, so a forest with the higher AUC need not
have the higher CAUC.
#if known("evaluation.tree_beats_forest_balanced_untied") [
  With ties broken, the first surprise appears in #e("tree_beats_forest_balanced_untied") of the runs.
]
Third, tied scores make the curve jump over part of the segment.
#if compared [
  Naive Bayes keeps #e("naive_bayes_area_kept") of the area that it would have without ties, and the forest
  #e("forest_area_kept"). With ties broken, naive Bayes beats the forest in #e-ranged("bayes_beats_forest_untied") of the runs.
  Judged by the segment's height instead of its area, it does so in #e("bayes_beats_forest_by_rate").
]

#picture("what_cauc_measures", width: 85%)[
  Above, the formula on simulated and on real curves. Below, the area that each classifier keeps despite its tied scores,
  and the segment's height against the break-even recall.
] <formula>

= Real shifts

The paper leaves open how to set the threshold, and what a shift costs. We tried its method on data that changed by itself:
New York's flights of 2013, white wines followed by red ones, and games in which one team follows another. Each such
_history_ is replayed in batches of rows, which their labels grade as fallen or healthy. A method's _wrong verdicts_ are its
share of missed falls plus its share of needless alarms, so a perfect method scores 0 and a coin 1. We quote the mean over the
histories, because pooling all batches rewards a method that merely raises more alarms on the histories with more falls.

The paper's method scores #d("real_paper_mean_wrong") (@real). Our own monitor learns from a _reference_ of labelled, held-out rows
how often each score is right, and estimates a batch's errors from its scores. It scores #d("real_labelled_mean_wrong"), or
#d("real_recent_labels_mean_wrong") given the labels of the batch before. An _audit_, which asks for labels of the batch itself until the
verdict is clear, scores
#d("real_audit_mean_wrong") with #d("real_audit_labels") labels on average. We chose these rules with some of the flights in
view, so those are not an independent test.

#printed("real_verdicts", note: [
  All columns but the last pool the batches. The rows “Scores” are our monitor, whose _ordered_ reference allows for
  variation over time. A _uniform sample_ labels a fixed number of random rows.
]) <real>

= Conclusion

The monitoring paper's case rests on two claims. The first, that KS sees the synthetic falls which Wilcoxon's test misses,
#verdict("S6"). The second, that KS follows accuracy almost perfectly on games, #verdict("R5").
#if testable("R5") [It meets its rule in #holds-in("R5") of our specifications.]
Anyone who monitors
scores should compare the test with the share predicted positive, and should ask for labels before acting on an alarm.

The talk's case rests on Tango's interval and on the measure built from it. The claim that the interval withstands imbalance
#verdict("C9"). The premise that CAUC ranks classifiers by their quality #verdict("E9"). Our formula shows that CAUC mixes the
break-even recall with the width of an interval, so we suggest reporting that recall itself, with its interval.

= Limits

Our teams, attributes and trees are not the paper's, so a claim that fails here may well have held on its data. What we
measure is whether it carries over. The intervals rest on few data sets, and are wide: with six data sets, a claim about nearly
all of them can hold in part at best. The specifications cover the choices that we could think of, and they use a sample of the frames, so their
tests have less evidence than those of the default run. The rules were not registered in advance. Any method without labels is blind to
a change in the labels alone.

= Reproducing this article

The command `./run snakemake --cores all` builds this article from the data, with Snakemake @snakemake. The target `verify` compares
a run with our own. This copy comes from falldown #data.provenance.version, commit #data.provenance.commit, with
#data.provenance.versions.pairs().map(pair => pair.join(" ")).join(", ").
#if changed.len() == 0 [No setting was changed.] else [
  These settings were changed:
  #changed.map(key => key + " = " + shortened(data.provenance.changed_settings.at(key))).join("; ").
]

#text(size: 8pt, par(justify: false)[
  The inputs' SHA-256 checksums begin as follows:
  #data.provenance.checksums.pairs().map(((name, digest)) => name + " " + digest.slice(0, 12)).join("; ").
])

#text(size: 9pt, bibliography("references.bib", title: "References"))

#show figure: set block(breakable: true)
#figure(
  ruled(
    ("", "Claim", "Published", "Ours (95% interval)", "Verdict", "Holds in"),
    counted.map(row => (
      row.id, row.claim, signed(row.published),
      if row.shown == none { "" } else { signed(row.shown) + if row.interval != none { " (" + signed(row.interval.trim("from ", at: start)) + ")" } + [: #emph(row.measured.split(": ").first())] },
      row.verdict,
      if row.specifications != none and row.specifications > 1 { percent(row.holds_in) } else { "" },
    )),
    columns: (auto, 2.2fr, 1fr, 2.2fr, auto, auto),
  ),
  caption: [
    The sources' claims that could have failed, in our words. The last column is the share of specifications whose estimate meets
    the rule for replicating, and is empty where we ran only one.
    The claims P1, P6 and P7 are about the paper's alternatives to KS, which compare how many rows reach each leaf of the tree.
    The file `claims.csv` has the rules.
  ],
) <claims>
