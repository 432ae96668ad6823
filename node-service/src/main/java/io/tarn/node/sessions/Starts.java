package io.tarn.node.sessions;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.Refusal;
import io.tarn.kit.store.Database;
import io.tarn.node.Inventory;
import io.tarn.node.runs.Runs;
import io.tarn.node.secrets.SecretValues;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last step before runs go to their agent, and the only one at which they hold secrets. */
@Singleton
final class Starts {
    private final Database database;
    private final SecretValues secrets;
    private final Runs runs;

    Starts(Database database, SecretValues secrets, Runs runs) {
        this.database = database;
        this.secrets = secrets;
        this.runs = runs;
    }

    /** By run id. A run that cannot have all that it asks for is left out, and fails with the cause. */
    Uni<Map<String, RunSpec>> complete(List<RunSpec> specs, Abilities abilities) {
        return secrets.wantedBy(specs).chain(found -> {
            Map<String, RunSpec> ready = new HashMap<>();
            Map<String, String> causes = new HashMap<>();
            for (RunSpec spec : specs) {
                Optional<String> obstacle = abilities.obstacleTo(spec);
                try {
                    obstacle.ifPresentOrElse(
                            cause -> causes.put(spec.getRunId(), cause),
                            () -> ready.put(spec.getRunId(), found.addTo(spec)));
                } catch (Refusal refusal) {
                    causes.put(spec.getRunId(), refusal.getMessage());
                }
            }
            return fail(causes).replaceWith(ready);
        });
    }

    private Uni<Void> fail(Map<String, String> causes) {
        return causes.isEmpty()
                ? Uni.createFrom().voidItem()
                : database.transact(
                        transaction -> Inventory.lock(transaction).chain(() -> runs.failToStart(transaction, causes)));
    }
}
