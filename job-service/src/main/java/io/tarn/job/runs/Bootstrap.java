package io.tarn.job.runs;

import io.tarn.api.v1.BatchSystem;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes a script into a command that any agent can run. A fixed shell program writes the script to a file and becomes
 * its interpreter. The script travels in variables, which no other user can read and no shell parses.
 */
@Rule
final class Bootstrap {
    /** At three bytes each, well under the 128 KiB that Linux allows a variable. */
    private static final int CHARACTERS_A_PART = 32_000;

    /** As the kernel reads it: a program, and the rest of the line as one argument. */
    private static final Pattern INTERPRETER = Pattern.compile("#![ \\t]*(\\S{1,1024})[ \\t]*([^\\n]{0,1024})");

    private static final String MAKE_FOLDER = """
            set -e
            tarn_folder=$(command -p mktemp -d "${TARN_RUN_FOLDER:-${TMPDIR:-/tmp}}/tarn.XXXXXX")
            """;

    /**
     * The stand-ins come last, so that a user's own come first, unless the srun found is a real Slurm's, beside its
     * sbatch. A login shell sets its PATH afresh, and bash reads BASH_ENV after that.
     */
    private static final String SLURM = """
            export SLURM_SUBMIT_DIR="${SLURM_SUBMIT_DIR-$PWD}" SLURM_JOB_NODELIST="${SLURM_JOB_NODELIST-$TARN_NODES}"
            export SLURM_NODELIST="${SLURM_NODELIST-$SLURM_JOB_NODELIST}" TARN_TOOLS="$tarn_folder/bin"
            command -p mkdir "$TARN_TOOLS"
            printf %s "$TARN_SRUN" > "$TARN_TOOLS/srun"
            printf %s "$TARN_SCONTROL" > "$TARN_TOOLS/scontrol"
            unset TARN_SRUN TARN_SCONTROL
            command -p chmod +x "$TARN_TOOLS"/*
            echo 'case :$PATH: in *":$TARN_TOOLS:"*) ;; *) PATH=$PATH:$TARN_TOOLS ;; esac
                tarn_srun=$(command -v srun || :)
                [ ! -e "${tarn_srun%/*}/sbatch" ] || PATH=$TARN_TOOLS:$PATH' > "$tarn_folder/path"
            . "$tarn_folder/path"
            export BASH_ENV="${BASH_ENV-$tarn_folder/path}"
            """;

    private static final String PBS = """
            export PBS_O_WORKDIR="${PBS_O_WORKDIR-$PWD}" PBS_O_HOME="${PBS_O_HOME-$HOME}" PBS_O_PATH="${PBS_O_PATH-$PATH}"
            export PBS_NODEFILE="${PBS_NODEFILE-$tarn_folder/nodes}"
            command -p awk 'BEGIN {
                count = split(ENVIRON["TARN_NODES"], nodes, ",")
                for (n = 1; n <= count; n++) for (p = 0; p < ENVIRON["PBS_NUM_PPN"] + 0 && p < 10000; p++) print nodes[n]
            }' > "$tarn_folder/nodes"
            """;

    private static final String RUN_SCRIPT = """
            tarn_part=0
            while eval "tarn_text=\\${TARN_SCRIPT_$tarn_part-}" && [ -n "$tarn_text" ]; do
                printf %s "$tarn_text"
                unset "TARN_SCRIPT_$tarn_part"
                tarn_part=$((tarn_part + 1))
            done > "$tarn_folder/script"
            command -p chmod +x "$tarn_folder/script"
            tarn_interpreter=$1 tarn_option=$2
            shift 2
            exec "$tarn_interpreter" ${tarn_option:+"$tarn_option"} "$tarn_folder/script" "$@"
            """;

    private static final String RUN_COMMAND = "exec \"$@\"\n";

    private Bootstrap() {}

    /** A plain command stays as it is. */
    static List<String> command(SubmitJobRequest request) {
        String preparation = switch (request.getBatchSystem()) {
            case SLURM -> SLURM;
            case PBS -> PBS;
            default -> "";
        };
        boolean scripted = !request.getScript().isEmpty();
        if (!scripted && preparation.isEmpty()) {
            return request.getCommandList();
        }
        List<String> words = new ArrayList<>(
                List.of("/bin/sh", "-c", MAKE_FOLDER + preparation + (scripted ? RUN_SCRIPT : RUN_COMMAND), "tarn"));
        if (scripted) {
            Matcher line = INTERPRETER.matcher(request.getScript());
            words.addAll(line.lookingAt() ? List.of(line.group(1), line.group(2).strip()) : List.of("bash", ""));
        }
        words.addAll(request.getCommandList());
        return words;
    }

    /** What the command takes out of its environment again. */
    static Map<String, String> variables(SubmitJobRequest request) {
        Map<String, String> variables = new HashMap<>();
        String script = withUnixLines(request.getScript());
        int start = 0;
        while (start < script.length()) {
            int end = Math.min(script.length(), start + CHARACTERS_A_PART);
            if (end < script.length() && Character.isLowSurrogate(script.charAt(end))) {
                end++;
            }
            variables.put("TARN_SCRIPT_" + variables.size(), script.substring(start, end));
            start = end;
        }
        if (request.getBatchSystem() == BatchSystem.SLURM) {
            variables.put("TARN_SRUN", SlurmTools.SRUN);
            variables.put("TARN_SCONTROL", SlurmTools.SCONTROL);
        }
        return variables;
    }

    /** A shell takes a carriage return for part of a word. The first line shows whether the file was saved with them. */
    private static String withUnixLines(String script) {
        return script.startsWith("\r\n", script.indexOf('\n') - 1) ? script.replace("\r\n", "\n") : script;
    }
}
