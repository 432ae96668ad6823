package io.tarn.cli.operations;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.options.Consent;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.cli.pools.Seats;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that begins an operation, and its steps: show the plan, ask, begin, follow. */
public final class Launch {
    @Mixin
    private final PoolChoice pools = new PoolChoice();

    @Option(names = "--dry-run", order = 52, description = "Say what would happen, and change nothing.")
    private boolean dryRun;

    @Option(names = "--no-wait", order = 56, description = "Print the operation's id, and do not follow it.")
    private boolean noWait;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            order = 57,
            description = "Begin one operation, however often the command is repeated with this key.")
    private @Nullable String key;

    @Mixin
    private final Output output = new Output();

    /**
     * For what is easily undone: asks nothing.
     *
     * @param request all but its project, pool and {@code validate_only}, which every operation's request has
     */
    public <Q extends Message> void atOnce(Session session, MethodDescriptor<Q, Operation> method, Q request) {
        run(session, method, request, Optional.empty());
    }

    /** As {@link #atOnce}, but first shows what would happen and asks, unless the answer has been given. */
    public <Q extends Message> void afterAsking(
            Session session, MethodDescriptor<Q, Operation> method, Q request, Consent consent) {
        if (key != null && !dryRun && !consent.isGiven()) {
            // The plan for a repeat would be refused, since the first call has made the nodes busy.
            throw Failure.usage("--idempotency-key goes with --yes.");
        }
        run(session, method, request, consent.isGiven() ? Optional.empty() : Optional.of(consent));
    }

    private <Q extends Message> void run(
            Session session, MethodDescriptor<Q, Operation> method, Q request, Optional<Consent> question) {
        String idempotencyKey = idempotencyKey();
        Shell shell = session.shell();
        String pool = pool(session, request);
        Q whole = with(with(request, "project", session.project()), "pool", pool);
        if (dryRun || question.isPresent()) {
            Operation plan = session.api().change(method, with(whole, "validate_only", true));
            List<String> details = OperationViews.plan(plan).lines();
            if (dryRun) {
                output.print(
                        shell,
                        plan,
                        Stream.concat(Stream.of("Would " + Wording.task(plan) + "."), details.stream())
                                .toList());
                return;
            }
            details.forEach(shell::tell);
            String task = Wording.task(plan);
            question.get().require(shell, Character.toUpperCase(task.charAt(0)) + task.substring(1) + "?");
        }
        Operation begun = begin(shell, () -> session.api().change(method, whole, idempotencyKey));
        report(session, new OperationName(session.project(), pool, begun.getId()), begun);
    }

    private static Operation begin(Shell shell, Supplier<Operation> call) {
        String doubt = "The operation may have begun: see 'tarn operation list'.";
        AtomicBoolean answered = new AtomicBoolean();
        shell.signals().beforeExit(() -> {
            if (!answered.get()) {
                shell.tell(doubt);
            }
        });
        try {
            return call.get();
        } catch (RuntimeException e) {
            if (Refusal.in(e).isEmpty() || Api.isRefusal(e, Reason.UNAVAILABLE)) {
                shell.tell(doubt);
            }
            throw e;
        } finally {
            answered.set(true);
        }
    }

    private void report(Session session, OperationName name, Operation begun) {
        Shell shell = session.shell();
        if (!output.isJson()) {
            shell.tell("Operation " + name.id() + ": " + Wording.task(begun) + ".");
            if (begun.getJobsCount() > 0) {
                shell.tell(OperationViews.jobsLabel(begun) + ": " + Wording.some(begun.getJobsList()) + ".");
            }
        }
        if (!noWait) {
            new OperationFollower(session, name, output).follow(begun);
            return;
        }
        output.print(shell, begun, name.id());
        if (!output.isJson() && begun.getState() == Operation.State.RUNNING) {
            OperationFollower.tellHowToFollow(shell, name);
        }
    }

    private String idempotencyKey() {
        if (key != null && !key.matches("[!-~]+")) {
            throw Failure.usage("--idempotency-key must be ASCII letters, digits and punctuation, with no spaces.");
        }
        return key == null ? Api.newKey() : key;
    }

    private String pool(Session session, Message request) {
        List<?> nodes =
                (List<?>) request.getField(request.getDescriptorForType().findFieldByName("nodes"));
        return nodes.isEmpty()
                ? pools.one(session)
                : Seats.poolOf(session, nodes.get(0).toString(), pools);
    }

    @SuppressWarnings("unchecked") // A message's builder builds that message's type.
    private static <Q extends Message> Q with(Q request, String field, Object value) {
        return (Q) request.toBuilder()
                .setField(request.getDescriptorForType().findFieldByName(field), value)
                .build();
    }
}
