package io.tarn.cli.removal;

import io.tarn.api.v1.Reason;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Consent;
import io.tarn.cli.options.RunningJobs;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Output;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that removes nodes or a pool, and the two ways of going about it. */
public final class RemovalOptions {
    @Mixin
    private final RunningJobs jobs = new RunningJobs();

    @Option(names = "--dry-run", order = 52, description = "Say what would happen, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final Output output = new Output();

    /** For scripts: one call, and no question. */
    public void atOnce(Shell shell, Supplier<Removal> finder) {
        boolean drain = jobs.drain();
        Removal removal = finder.get();
        report(shell, removal, removal.call(drain, jobs.force(), dryRun));
    }

    /** For people: shows what would happen, and asks. */
    public void afterAsking(Shell shell, Consent consent, Supplier<Removal> finder) {
        boolean drain = jobs.drain();
        Removal removal = finder.get();
        // Asked as a drain, the installation names the running jobs and the refund instead of refusing.
        Removal.Outcome plan = removal.call(!jobs.force(), jobs.force(), true);
        if (dryRun) {
            report(shell, removal, plan);
        } else {
            details(removal, plan).lines().forEach(shell::tell);
        }
        if (!plan.jobs().isEmpty() && !drain && !jobs.force()) {
            throw new Refusal(
                    Reason.NODE_HAS_JOBS,
                    "Jobs are running, so nothing was done. Give --drain to wait for them, or --force to "
                            + removal.forcing() + " them.");
        }
        if (!dryRun) {
            consent.require(shell, Verbs.name(removal.verb()) + " " + plan.subject() + "?");
            report(shell, removal, removal.call(drain, jobs.force(), false));
        }
    }

    private Details details(Removal removal, Removal.Outcome plan) {
        return new Details()
                .field("Remove", plan.subject())
                .field("Verb", Verbs.name(removal.verb()))
                .field("Refund", plan.refund().getAmount().isEmpty() ? "none" : refund(plan))
                .field(
                        plan.jobs().isEmpty() ? "Running jobs" : jobsLabel(removal),
                        plan.jobs().isEmpty() ? "none" : String.join(", ", plan.jobs()));
    }

    private void report(Shell shell, Removal removal, Removal.Outcome outcome) {
        List<String> lines = new ArrayList<>();
        lines.add(
                dryRun
                        ? Verbs.conditional(removal.verb()) + " " + outcome.subject() + "."
                        : Verbs.progressive(removal.verb()) + " " + outcome.subject() + "." + removal.afterwards());
        if (!outcome.refund().getAmount().isEmpty()) {
            lines.add("Refund: " + refund(outcome) + ".");
        }
        if (!outcome.jobs().isEmpty()) {
            lines.add(jobsLabel(removal) + ": " + String.join(", ", outcome.jobs()) + ".");
        }
        output.print(shell, outcome.reply(), lines);
    }

    private String refund(Removal.Outcome outcome) {
        boolean stillUsed = jobs.drain() && !outcome.jobs().isEmpty();
        return Cells.money(outcome.refund()) + (stillUsed ? ", less any further hours that the jobs take" : "");
    }

    private String jobsLabel(Removal removal) {
        if (jobs.force()) {
            return "Jobs to " + removal.forcing();
        }
        return jobs.drain() ? "Jobs to wait for" : "Running jobs";
    }
}
