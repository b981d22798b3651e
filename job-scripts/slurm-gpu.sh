#!/bin/bash
# GPU nodes, with the CUDA build:  sbatch slurm-gpu.sh deck.yaml [options of `quarkloom run`]
# One rank for each GPU. Its cores read the inputs and add up the traces. A rank needs
# host memory for its plan, its pinned buffers and whatever the GPU evicts; --mem=0 asks for all
# of each node's.
#SBATCH --job-name=quarkloom
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --mem=0
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@120

# Load the modules of the build here. Some sites need `export SLURM_MPI_TYPE=pmix`.
# Ranks end together, so --wait acts only if one is lost. Unlike -K, it keeps their status intact.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --wait=60 "${QUARKLOOM:-quarkloom}" run "$@"
