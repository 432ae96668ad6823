package io.tarn.cli.operations;

import io.tarn.api.v1.GetHealingRequest;
import io.tarn.api.v1.Healing;
import io.tarn.api.v1.HealingServiceGrpc;
import io.tarn.api.v1.UpdateHealingRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "healing", description = "Let a pool mend its own nodes.")
public final class HealingCommand {
    private final Session session;

    public HealingCommand(Session session) {
        this.session = session;
    }

    enum Switch {
        ON,
        OFF
    }

    static final class Switches extends Converters.Choice<Switch> {
        Switches() {
            super(Switch.class);
        }
    }

    @Command(
            name = "show",
            aliases = "get",
            description = "Show a pool's self-healing, and whether its breaker has tripped.")
    void show(@Mixin PoolChoice pools, @Mixin Output output) {
        String pool = pools.one(session);
        GetHealingRequest request = GetHealingRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .build();
        print(pool, session.api().read(HealingServiceGrpc.getGetHealingMethod(), request), output);
    }

    @Command(
            name = "set",
            description = {
                "Turn a pool's self-healing on or off. What is not given stays as it is.",
                "On a fault it requeues the node's jobs, reboots it, and failing that replaces it."
            },
            footer = {"%nExample:", "  tarn healing set on --standby 1 --pool training"})
    void set(
            @Parameters(
                            paramLabel = "on|off",
                            arity = "0..1",
                            converter = Switches.class,
                            description = "Whether it heals.")
                    @Nullable
                    Switch wanted,
            @Option(
                            names = "--standby",
                            paramLabel = "N",
                            converter = Converters.Count.class,
                            description =
                                    "How many of the pool's nodes of each flavor wait, paused and paid for, to take over.")
                    @Nullable
                    Integer standby,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        if (wanted == null && standby == null) {
            throw Failure.usage("Give on, off or --standby.");
        }
        String pool = pools.one(session);
        UpdateHealingRequest.Builder request =
                UpdateHealingRequest.newBuilder().setProject(session.project()).setPool(pool);
        if (wanted != null) {
            request.setEnabled(wanted == Switch.ON);
        }
        if (standby != null) {
            request.setStandbyNodes(standby);
        }
        print(pool, session.api().change(HealingServiceGrpc.getUpdateHealingMethod(), request.build()), output);
    }

    private void print(String pool, Healing healing, Output output) {
        String standby =
                healing.getStandbyNodes() + " of each flavor" + (healing.getEnabled() ? "" : ", once it is on");
        Details details = new Details()
                .field("Pool", pool)
                .field("Self-healing", healing.getEnabled() ? "on" : "off")
                .field("Standby nodes", healing.getStandbyNodes() == 0 ? "none" : standby)
                .field(
                        "Breaker",
                        healing.getBreakerTripped()
                                ? "tripped: so many nodes have failed together that none is rebooted or replaced"
                                : "not tripped");
        output.print(session.shell(), healing, details);
    }
}
