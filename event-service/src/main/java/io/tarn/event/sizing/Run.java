package io.tarn.event.sizing;

import com.google.protobuf.Duration;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.RunUsage;
import io.tarn.kit.rules.Rule;

/**
 * One run on one node.
 *
 * @param capacity its node's; all 0 if that is not known
 * @param shown as callers see it. While it runs, its use is that of its node's latest reading
 */
@Rule
record Run(Held asked, Held capacity, Stage stage, JobUsage.Run shown) {
    enum Stage {
        RUNNING,
        SUCCEEDED,
        /** Failed, or was stopped. */
        CUT_SHORT
    }

    RunUsage used() {
        return shown.getUsed();
    }

    /** For how long it was measured. */
    double seconds() {
        Duration length = used().getDuration();
        return sane(length.getSeconds() + length.getNanos() / 1e9);
    }

    /** What an agent reports may be any number. This is one that can be summed, rounded and stored. */
    static double sane(double reported) {
        return reported > 0 ? Math.min(reported, 0x1p56) : 0;
    }
}
