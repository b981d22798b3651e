#!/bin/bash
# Goes back into the queue at each time limit, until all is done:
#   sbatch slurm-requeue.sh deck.yaml [options of `quarkloom run`, but not --overwrite]
#SBATCH --job-name=quarkloom
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=32
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# A time limit that is too short for one time pair would otherwise requeue for ever.
most_restarts=100

if [[ " $* " == *" --overwrite"[\ =]* ]]; then
  echo "--overwrite: error: each restart would discard the work of the last" >&2
  echo "  fix: submit slurm-cpu.sh with it once, and then this script without it" >&2
  exit 2
fi

# Load the modules of the build here. Some sites need `export SLURM_MPI_TYPE=pmix`.
# Ranks end together, so --wait acts only if one is lost. Unlike -K, it keeps their status intact.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --wait=60 "${QUARKLOOM:-quarkloom}" run "$@"
status=$?

# `scancel` ends this script too, so a cancelled job does not come back.
if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < most_restarts)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
