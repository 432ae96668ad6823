package io.tarn.pool.costs;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.CsvPiece;
import io.tarn.api.v1.ExportAllCostsRequest;
import io.tarn.api.v1.ExportCostsRequest;
import io.tarn.kit.api.Call;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.pool.money.Tariff;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Streams the ledger as CSV. It reads a batch when the caller has room for it, and holds no connection in between. */
@Singleton
final class CostExport {
    static final int BATCH = 500;
    /** Even with the longest tags on every row, a piece stays under the 4 MiB that gRPC clients take by default. */
    private static final int ROWS_IN_A_PIECE = 50;

    private static final String MONTHS =
            "select project, month, max(sequence) from charge where %s group by project, month order by project collate \"C\", month";

    private static final String CHARGES = """
            select to_jsonb(charge) || jsonb_build_object(
                'amount', charge.amount::text,
                'corrected_kind', corrected.kind,
                'purchase_month', (
                    select min(purchase.month) from charge purchase
                    where coalesce(corrected.kind, charge.kind) = 'REFUND'
                        and purchase.seat_id = charge.seat_id and purchase.kind = 'PURCHASE'
                        and purchase.order_id = coalesce(corrected.order_id, charge.order_id)))
            from charge left join charge corrected on corrected.id = charge.corrects
            where charge.project = $1 and charge.month = $2 and charge.sequence > $3 and charge.sequence <= $4
            order by charge.sequence limit\s""" + BATCH;

    private final Database database;
    private final Tariff tariff;
    private final String provider;

    CostExport(
            Database database,
            Tariff tariff,
            @ConfigProperty(name = "tarn.billing.provider", defaultValue = "Tarn") String provider) {
        this.database = database;
        this.tariff = tariff;
        this.provider = provider;
    }

    Multi<CsvPiece> ofProject(Call call, ExportCostsRequest request) {
        return export(Scope.of(Optional.of(request.getProject()), request.getFromMonth(), request.getToMonth()));
    }

    Multi<CsvPiece> ofAll(Call call, ExportAllCostsRequest request) {
        return export(Scope.of(Optional.empty(), request.getFromMonth(), request.getToMonth()));
    }

    /**
     * A project's charges commit in sequence and never change, so stopping at each month's last sequence gives the ledger
     * as it was at one moment. The header waits for that query: a database that is down is a refusal, not half a file.
     */
    private Multi<CsvPiece> export(Scope scope) {
        return database.transact(transaction -> transaction.select(
                        MONTHS.formatted(scope.condition()),
                        scope.project().orElse(""),
                        scope.first().toString(),
                        scope.last().toString()))
                .onItem()
                .transformToMulti(months -> Multi.createBy()
                        .concatenating()
                        .streams(
                                Multi.createFrom().item(FocusCsv.header()),
                                Multi.createFrom()
                                        .iterable(months)
                                        .onItem()
                                        .transformToMultiAndConcatenate(month ->
                                                rowsOf((String) month[0], (String) month[1], (Long) month[2]))))
                .map(text -> CsvPiece.newBuilder()
                        .setData(ByteString.copyFromUtf8(text))
                        .build());
    }

    private Multi<String> rowsOf(String project, String month, long lastSequence) {
        AtomicLong after = new AtomicLong();
        return Multi.createBy()
                .repeating()
                .uni(() -> database.transact(
                                transaction -> transaction.select(CHARGES, project, month, after.get(), lastSequence))
                        .map(rows -> rows.stream()
                                .map(row -> toRow((JsonObject) row[0]))
                                .toList())
                        .invoke(rows ->
                                after.set(rows.get(rows.size() - 1).charge().getSequence())))
                .whilst(rows -> after.get() < lastSequence)
                .onItem()
                .transformToIterable(rows -> Lists.partition(rows, ROWS_IN_A_PIECE))
                .map(FocusCsv::rows);
    }

    private FocusRow toRow(JsonObject row) {
        return new FocusRow(
                toCharge(row),
                Optional.ofNullable(row.getString("corrected_kind")).map(Charge.Kind::valueOf),
                Optional.ofNullable(row.getString("purchase_month")).map(YearMonth::parse),
                tariff,
                provider);
    }

    private static Charge toCharge(JsonObject row) {
        Charge.Builder charge = Charge.newBuilder()
                .setId(row.getString("id"))
                .setProject(row.getString("project"))
                .setSequence(row.getLong("sequence"))
                .setPool(row.getString("pool"))
                .setPoolId(row.getString("pool_id"))
                .setSeat(row.getString("seat_id"))
                .setFlavor(row.getString("flavor"))
                .setKind(Charge.Kind.valueOf(row.getString("kind")))
                .setAmount(row.getString("amount"))
                .setCurrency(row.getString("currency"))
                .setPeriodStart(Times.toProto(
                        OffsetDateTime.parse(row.getString("period_start")).toInstant()))
                .setPeriodEnd(Times.toProto(
                        OffsetDateTime.parse(row.getString("period_end")).toInstant()))
                .setMonth(row.getString("month"))
                .setSeconds(row.getInteger("seconds"))
                .setOrder(row.getString("order_id"))
                .setCorrects(row.getString("corrects"));
        row.getJsonObject("tags").forEach(tag -> charge.putTags(tag.getKey(), (String) tag.getValue()));
        return charge.build();
    }
}
