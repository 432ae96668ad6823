package io.tarn.node.secrets;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Opens secrets for the runs that name them, and for nothing else. */
@Singleton
public final class SecretValues {
    private final Database database;
    private final Seals seals;

    SecretValues(Database database, Seals seals) {
        this.database = database;
        this.seals = seals;
    }

    public Uni<Found> wantedBy(List<RunSpec> runs) {
        Set<String> ids = runs.stream()
                .flatMap(run -> run.getSecretNamesList().stream().map(name -> SecretRow.id(run.getProject(), name)))
                .collect(toSet());
        if (ids.isEmpty()) {
            return Uni.createFrom().item(new Found(Map.of()));
        }
        return database.read(session -> session.createSelectionQuery("from SecretRow where id in :ids", SecretRow.class)
                        .setParameter("ids", ids)
                        .getResultList())
                .map(rows -> new Found(rows.stream().collect(toMap(row -> row.id, row -> row))));
    }

    public final class Found {
        private final Map<String, SecretRow> byId;

        private Found(Map<String, SecretRow> byId) {
            this.byId = byId;
        }

        /** Refuses, with a sentence for the job's submitter, if a secret is missing or cannot be opened. */
        public RunSpec addTo(RunSpec run) {
            RunSpec.Builder spec = run.toBuilder();
            run.getSecretNamesList().forEach(name -> spec.putSecrets(name, value(run.getProject(), name)));
            return spec.build();
        }

        private String value(String project, String name) {
            SecretRow row = byId.get(SecretRow.id(project, name));
            if (row == null) {
                throw new Refusal(Reason.NOT_FOUND, "The project has no secret " + Refusal.quote(name) + ".");
            }
            return seals.open(row.id, row.sealed)
                    .orElseThrow(() -> new Refusal(
                            Reason.NO_SECRETS_KEY,
                            "The secret " + Refusal.quote(name)
                                    + " was stored under another TARN_SECRETS_KEY. Set it again."));
        }
    }
}
