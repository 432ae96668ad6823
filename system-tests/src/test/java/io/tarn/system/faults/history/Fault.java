package io.tarn.system.faults.history;

/**
 * What was done to a process, timed in milliseconds of the epoch. A kill lasts from before its signal until the next
 * process serves. A pause lasts from after its signal until before the next.
 */
public record Fault(Kind kind, String target, long start, long end) {
    public enum Kind {
        KILL,
        PAUSE,
        /** An agent's traffic is lost, both ways. */
        CUT
    }

    public boolean overlaps(Attempt attempt) {
        return start <= attempt.end() && attempt.start() <= end;
    }

    public long millisDuring(Attempt attempt) {
        return Math.max(0, Math.min(end, attempt.end()) - Math.max(start, attempt.start()));
    }
}
