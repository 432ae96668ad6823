package io.tarn.system.faults.history;

/** A line that a real job wrote as it started or ended. */
public record Mark(boolean start, String run, String job, String node, long micros) {
    /** For bash, with the file of marks and the seconds to last as its arguments. */
    public static final String SCRIPT = """
            mark() { echo "$1 $TARN_RUN_ID $TARN_JOB_ID $TARN_NODE ${EPOCHREALTIME/[.,]/}" >> "$0"; }
            trap 'mark end' EXIT
            mark start
            sleep "$1"
            """;

    public static Mark parse(String line) {
        String[] words = line.split(" ", -1);
        return new Mark(words[0].equals("start"), words[1], words[2], words[3], Long.parseLong(words[4]));
    }
}
