# Replicates two studies of classifiers, and answers the first one's open problem.

from snakemake.utils import min_version

min_version("9.20")


include: "workflow/rules/common.smk"
include: "workflow/rules/monitoring.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/drift.smk"
include: "workflow/rules/report.smk"


report: "workflow/report/workflow.rst"


rule all:
    default_target: True
    input:
        rules.report.output,
