#!/bin/bash
# Runs one night on Slurm: a rip, an array of shards that share its model, and a merge. Exits as the merge does.
# Usage: slurm.sh SHARDS FOLDER    in the folder of restring.toml, on a file system that the nodes share
# FOLDER holds the last night's baseline, and gets tonight's. SBATCH_PARTITION, SBATCH_TIMELIMIT and the like apply.
set -euo pipefail

shards=${1:?usage: slurm.sh SHARDS FOLDER}
folder=${2:?usage: slurm.sh SHARDS FOLDER}
restring=${RESTRING:-restring}
# A new folder each night, so that a shard that never ran cannot be stood in for by an older one.
work=$(mktemp -d "$PWD/restring-night.XXXXXX")

# Waits for the job. A job's status is not the night's: the merge judges that, and refuses if a shard is missing.
submit() {
  sbatch --wait --job-name "restring-$1" --output "$work/$1-%j.log" "${@:2}" || true
}

baseline=()
[ ! -e "$folder/result.json" ] || baseline=(--baseline "$folder")

submit rip --wrap "$(printf '%q ' "$restring" rip --out "$work/rip")"
# If the build does not even start there is no model, and each shard reports why.
model=()
[ ! -e "$work/rip/model.json" ] || model=(--model "$work/rip/model.json")

submit shard --array "1-$shards" <<SHARD
#!/bin/bash
exec $(printf '%q ' "$restring" run "${baseline[@]}" "${model[@]}") \\
  --shard "\$SLURM_ARRAY_TASK_ID/$shards" --out $(printf %q "$work")/shard-"\$SLURM_ARRAY_TASK_ID"
SHARD

status=0
"$restring" merge --out "$folder" "$work"/shard-*/ || status=$?
case $status in
  2 | 3) echo "The jobs' logs and results are in $work" >&2 ;;
  *) rm -rf "$work" ;;
esac
exit "$status"
