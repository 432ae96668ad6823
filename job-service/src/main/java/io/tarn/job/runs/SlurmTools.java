package io.tarn.job.runs;

import io.tarn.kit.rules.Rule;

/**
 * Stand-ins for the two commands that Slurm scripts call most. They go first on the PATH: a node often still has
 * Slurm's own, which know nothing of the job.
 */
@Rule
final class SlurmTools {
    /**
     * The script runs on every node, so each node's srun starts only that node's share of the tasks. Its own variables
     * have a prefix, as one that the job had exported would reach the tasks changed.
     */
    static final String SRUN = """
            #!/bin/sh
            fail() { echo "srun: $*" >&2; exit 1; }
            _gpus=${SLURM_GPUS_PER_TASK-} _nodes= _tasks= _each= _list=
            while [ $# -gt 0 ]; do
                case $1 in
                    --) shift; break ;;
                    --*=*) _option=${1%%=*} _value=${1#*=} ;;
                    -[AcCdDeGiJLmMnNopqrStTwx] | --nodes | --ntasks | --ntasks-per-* | --tasks-per-node | --nodelist | --chdir \\
                        | --cpus-per-* | --gpus | --gpus-per-* | --gres | --mem | --mem-per-* | --*[-_]bind | --mpi | --time \\
                        | --output | --error | --input | --job-name | --jobid | --partition | --account | --qos | --export \\
                        | --exclude | --distribution | --constraint | --hint | --wait | --container-image | --container-mounts)
                        [ $# -gt 1 ] || fail "$1 needs a value"
                        _option=$1 _value=$2; shift ;;
                    --*) _option=$1 ;;
                    -?*) _value=${1#-?}; _option=${1%"$_value"} ;;
                    *) break ;;
                esac
                shift
                case $_option in
                    -N | --nodes) _nodes=${_value%-*} ;;
                    -n | --ntasks) _tasks=$_value ;;
                    --ntasks-per-node | --tasks-per-node) _each=$_value ;;
                    -w | --nodelist) _list=$_value ;;
                    --gpus-per-task) _gpus=$_value ;;
                    -c | --cpus-per-task) export SLURM_CPUS_PER_TASK="$_value" ;;
                    -D | --chdir) cd "$_value" || exit 1 ;;
                    -u | --unbuffered) ;;
                    *) echo "srun: Tarn's srun ignores $_option" >&2 ;;
                esac
            done
            [ $# -gt 0 ] || fail "no program was given"
            _gpus=${_gpus##*:}
            for _value in "$_nodes" "$_tasks" "$_each" "$_gpus" "${SLURM_NTASKS-}" "${SLURM_NTASKS_PER_NODE-}"; do
                case $_value in 0* | *[!0-9]*) fail "'$_value' is not a count from 1" ;; esac
            done

            # This node's place among those of the step, if it is one of them.
            _place=$SLURM_NODEID
            if [ -n "$_list" ]; then
                _ranks=$("$TARN_TOOLS/scontrol" ranks "$_list") || exit 1
                # Scripts ask this of their first node, and need the answer on all.
                case "$*" in 'hostname -'[iI] | 'hostname --ip-address')
                    exec "$TARN_TOOLS/scontrol" show hostnames "$_list" ;;
                esac
                _nodes=0 _place=
                for _value in $_ranks; do
                    [ "$_value" = "$SLURM_NODEID" ] && _place=$_nodes
                    _nodes=$((_nodes + 1))
                done
                [ -n "$_place" ] || exit 0
            fi
            : "${_nodes:=$SLURM_NNODES}"
            [ "$_nodes" -le "$SLURM_NNODES" ] || fail "the job has only $SLURM_NNODES of the $_nodes nodes asked for"
            [ -n "$_tasks$_each" ] || [ "$_nodes" != "$SLURM_NNODES" ] || _tasks=${SLURM_NTASKS-}
            : "${_tasks:=$((_nodes * ${_each:-${SLURM_NTASKS_PER_NODE:-1}}))}"
            [ "$_place" -lt "$_nodes" ] || exit 0
            _spare=$((_tasks % _nodes))
            _count=$((_tasks / _nodes + (_place < _spare)))
            _first=$((_tasks / _nodes * _place + (_place < _spare ? _place : _spare)))

            task() {
                export SLURM_LOCALID=$_local SLURM_PROCID=$((_first + _local)) SLURM_NTASKS=$_tasks SLURM_NPROCS=$_tasks
                export SLURM_STEP_NUM_TASKS=$_tasks SLURM_STEP_NODELIST="${_list:-$SLURM_JOB_NODELIST}"
                # Tarn's RANK and WORLD_SIZE count nodes, and a task's must count tasks.
                if [ "${RANK-}" = "$SLURM_NODEID" ]; then
                    export RANK=$SLURM_PROCID LOCAL_RANK=$_local
                    [ "${WORLD_SIZE-}" != "$SLURM_NNODES" ] || WORLD_SIZE=$_tasks
                fi
                if [ -n "$_gpus" ]; then
                    _value=$((_local * _gpus + 1))-$((_local * _gpus + _gpus))
                    CUDA_VISIBLE_DEVICES=$(echo "${CUDA_VISIBLE_DEVICES-}" | command -p cut -d, -f"$_value")
                fi
                exec "$@"
            }
            _local=0 _started= _worst=0
            [ "$_count" -ne 1 ] || task "$@"
            while [ "$_local" -lt "$_count" ]; do
                task "$@" &
                _started="$_started $!" _local=$((_local + 1))
            done
            for _value in $_started; do
                wait "$_value"
                _value=$?
                [ "$_value" -le "$_worst" ] || _worst=$_value
            done
            exit "$_worst"
            """;

    /**
     * {@code show hostnames} prints addresses: scripts connect to what it prints, and no name server need know a node's
     * name. Many scripts end in {@code show job}, whose exit code is then the job's. {@code ranks} is for srun.
     */
    static final String SCONTROL = """
            #!/bin/sh
            case "${1-} ${2-}" in
                'show hostname' | 'show hostnames') _show=address _list=${3:-$SLURM_JOB_NODELIST} ;;
                'ranks '*) _show=rank _list=${2-} ;;
                'show job' | 'show jobid')
                    if [ "${3:-$SLURM_JOB_ID}" != "$SLURM_JOB_ID" ]; then
                        echo "scontrol: Tarn's scontrol shows only this job, $SLURM_JOB_ID" >&2; exit 1
                    fi
                    printf '%s\\n' "JobId=$SLURM_JOB_ID JobName=$SLURM_JOB_NAME" \\
                        "   Account=$SLURM_JOB_ACCOUNT Partition=$SLURM_JOB_PARTITION" \\
                        "   NodeList=$SLURM_JOB_NODELIST" "   NumNodes=$SLURM_NNODES" "   WorkDir=$SLURM_SUBMIT_DIR"
                    exit ;;
                *) echo "scontrol: Tarn's scontrol knows only 'show hostnames' and 'show job'" >&2; exit 1 ;;
            esac
            export _show _list
            command -p awk 'BEGIN {
                count = split(ENVIRON["TARN_NODES"], names, ",")
                split(ENVIRON["TARN_NODE_ADDRESSES"], addresses, ",")
                for (n = count; n > 0; n--) place[names[n]] = place[addresses[n]] = n
                count = split(ENVIRON["_list"], asked, ",")
                for (n = 1; n <= count; n++) {
                    if (!(asked[n] in place)) {
                        print asked[n] " is not a node of this job" | "cat >&2"
                        exit 1
                    }
                    print (ENVIRON["_show"] == "rank" ? place[asked[n]] - 1 : addresses[place[asked[n]]])
                }
            }'
            """;

    private SlurmTools() {}
}
