package io.tarn.event.sizing;

import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.JobUsage.Verdict;
import io.tarn.kit.rules.Rule;

/** How much of one resource to ask for next, and why. */
@Rule
record Suggestion(long amount, Verdict verdict, String message) {
    static Suggestion change(long asked, long next, String finding, String nextInWords) {
        return new Suggestion(next, next < asked ? Verdict.LESS : Verdict.MORE, finding + ": ask " + nextInWords);
    }

    static Suggestion keep(long asked, String finding) {
        return new Suggestion(asked, Verdict.KEEP, finding + ": keep it");
    }

    static Suggestion none(long asked, String why) {
        return new Suggestion(asked, Verdict.VERDICT_UNSPECIFIED, "no advice: " + why);
    }

    JobUsage.Advice about(JobUsage.Resource resource) {
        return JobUsage.Advice.newBuilder()
                .setResource(resource)
                .setVerdict(verdict)
                .setMessage(message)
                .build();
    }
}
