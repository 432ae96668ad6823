package io.tarn.pool.ledger;

import io.quarkus.runtime.StartupEvent;
import io.tarn.pool.money.Tariff;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Keeps the service from starting with a currency other than its ledger's, whose sums would then mean nothing. */
@Singleton
final class CurrencyCheck {
    void check(@Observes StartupEvent startup, DataSource database, Tariff tariff) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement();
                ResultSet first = sql.executeQuery("select currency from charge limit 1")) {
            if (first.next() && !first.getString(1).equals(tariff.currency().getCurrencyCode())) {
                throw new IllegalStateException("TARN_BILLING_CURRENCY is %s, but the ledger is in %s: set it back."
                        .formatted(tariff.currency(), first.getString(1)));
            }
        }
    }
}
