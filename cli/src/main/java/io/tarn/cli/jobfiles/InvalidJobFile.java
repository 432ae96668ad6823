package io.tarn.cli.jobfiles;

/** The only way in which reading a job file's text fails. */
public final class InvalidJobFile extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;

    InvalidJobFile(int line, String problem) {
        super(problem, null, false, false);
        this.line = line;
    }

    /** From 1. */
    public int line() {
        return line;
    }
}
