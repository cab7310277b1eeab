# Add your site's slurm_partition and slurm_account under default-resources if it has no defaults.
executor: slurm
jobs: 100
latency-wait: 30
default-resources:
  runtime: 60
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
