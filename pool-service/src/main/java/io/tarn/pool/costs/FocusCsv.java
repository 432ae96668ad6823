package io.tarn.pool.costs;

import com.google.protobuf.Timestamp;
import io.vertx.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** The columns of FinOps FOCUS 1.2 that apply to Tarn, then Tarn's own, as RFC 4180 CSV. A null is an empty field. */
final class FocusCsv {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[=+\\-@]");
    /** Where a spreadsheet that splits at semicolons would start a cell, and what would drive a terminal. */
    private static final Pattern UNSAFE_IN_JSON = Pattern.compile("[;\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");

    private static final List<Column> COLUMNS = List.of(
            number("BilledCost", FocusRow::amount),
            text("BillingAccountId", row -> row.charge().getProject()),
            text("BillingAccountName", row -> row.charge().getProject()),
            text("BillingCurrency", row -> row.charge().getCurrency()),
            time("BillingPeriodEnd", row -> row.tariff().startOf(row.month().plusMonths(1))),
            time("BillingPeriodStart", row -> row.tariff().startOf(row.month())),
            text("ChargeCategory", row -> row.isUsage() ? "Usage" : "Purchase"),
            text("ChargeClass", row -> row.isCorrection() ? "Correction" : ""),
            text("ChargeDescription", FocusRow::description),
            text("ChargeFrequency", row -> row.isUsage() ? "Usage-Based" : "One-Time"),
            time("ChargePeriodEnd", row -> second(row.charge().getPeriodEnd())),
            time("ChargePeriodStart", row -> second(row.charge().getPeriodStart())),
            new Column(
                    "ConsumedQuantity",
                    row -> row.isUsage() ? Integer.toString(row.charge().getSeconds()) : null),
            text("ConsumedUnit", row -> row.isUsage() ? "Seconds" : ""),
            number("ContractedCost", FocusRow::amount),
            // A prepaid seat has no usage rows for its purchase to be spread over.
            number("EffectiveCost", FocusRow::amount),
            text("InvoiceIssuerName", FocusRow::provider),
            number("ListCost", FocusRow::amount),
            number("ListUnitPrice", row -> row.pricing().unitPrice()),
            text("PricingCategory", row -> "Standard"),
            number("PricingQuantity", row -> row.pricing().quantity()),
            text("PricingUnit", row -> row.pricing().unit()),
            text("ProviderName", FocusRow::provider),
            text("PublisherName", FocusRow::provider),
            text("ResourceId", row -> row.charge().getPoolId()),
            text("ResourceName", row -> row.charge().getPool()),
            text("ResourceType", row -> "Pool"),
            text("ServiceCategory", row -> "Compute"),
            text("ServiceName", row -> "Dedicated Pools"),
            text("ServiceSubcategory", row -> "Virtual Machines"),
            text("SkuId", row -> row.charge().getFlavor()),
            text("SkuMeter", row -> "Seat Time"),
            pairs("SkuPriceDetails", row -> Map.of("InstanceType", row.charge().getFlavor())),
            text("SkuPriceId", row -> row.charge().getFlavor() + (row.isUsage() ? "/hourly" : "/monthly")),
            pairs("Tags", row -> row.charge().getTagsMap()),
            text("x_ChargeId", row -> row.charge().getId()),
            text("x_ChargeKind", row -> row.charge().getKind().name()),
            text("x_CorrectedChargeId", row -> row.charge().getCorrects()),
            text("x_OrderId", row -> row.charge().getOrder()),
            text("x_SeatId", row -> row.charge().getSeat()),
            number("x_Sequence", row -> BigDecimal.valueOf(row.charge().getSequence())));

    private FocusCsv() {}

    private record Column(String name, Function<FocusRow, @Nullable String> cell) {}

    static String header() {
        return CSVFormat.RFC4180.format(COLUMNS.stream().map(Column::name).toArray())
                + CSVFormat.RFC4180.getRecordSeparator();
    }

    static String rows(List<FocusRow> rows) {
        StringBuilder text = new StringBuilder();
        try (CSVPrinter csv = CSVFormat.RFC4180.print(text)) {
            for (FocusRow row : rows) {
                for (Column column : COLUMNS) {
                    csv.print(column.cell().apply(row));
                }
                csv.println();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static Column number(String name, Function<FocusRow, BigDecimal> value) {
        return new Column(name, row -> value.apply(row).toPlainString());
    }

    private static Column time(String name, Function<FocusRow, Instant> value) {
        return new Column(name, row -> value.apply(row).toString());
    }

    private static Instant second(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds());
    }

    /** Empty text is null. */
    private static Column text(String name, Function<FocusRow, String> value) {
        return new Column(name, row -> {
            String text = value.apply(row);
            if (text.isEmpty()) {
                return null;
            }
            return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        });
    }

    /** FOCUS forbids altering tags. The cell starts with a brace and so is no formula, and JSON's escapes do the rest. */
    private static Column pairs(String name, Function<FocusRow, Map<String, String>> value) {
        return new Column(name, row -> {
            Map<String, String> pairs = new TreeMap<>(value.apply(row));
            if (pairs.isEmpty()) {
                return null;
            }
            return UNSAFE_IN_JSON
                    .matcher(Json.encode(pairs))
                    .replaceAll(
                            unsafe -> "\\\\u%04x".formatted((int) unsafe.group().charAt(0)));
        });
    }
}
