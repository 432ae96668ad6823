package io.tarn.pool.costs;

import static io.tarn.api.v1.Charge.Kind.ADJUSTMENT;
import static io.tarn.api.v1.Charge.Kind.PURCHASE;
import static io.tarn.api.v1.Charge.Kind.REFUND;
import static io.tarn.api.v1.Charge.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Charge;
import io.tarn.kit.rules.Times;
import io.tarn.pool.money.Tariff;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The columns, values and rules here are those of the FOCUS 1.2 specification. */
class FocusCsvTest {
    private static final List<String> MANDATORY_AND_NEVER_NULL = words("""
            BilledCost BillingAccountId BillingCurrency BillingPeriodEnd BillingPeriodStart ChargeCategory
            ChargePeriodEnd ChargePeriodStart ContractedCost EffectiveCost InvoiceIssuerName ListCost ProviderName
            PublisherName ServiceCategory ServiceName""");
    private static final List<String> MANDATORY_AND_NULLABLE =
            words("BillingAccountName ChargeClass ChargeDescription PricingQuantity PricingUnit");
    /** For a provider that measures usage, has a price list, provisions resources and has tags. */
    private static final List<String> CONDITIONAL = words("""
            ConsumedQuantity ConsumedUnit ListUnitPrice PricingCategory ResourceId ResourceName ResourceType SkuId
            SkuMeter SkuPriceDetails SkuPriceId Tags""");

    private static final List<String> RECOMMENDED = words("ChargeFrequency ServiceSubcategory");
    private static final Tariff BERLIN =
            new Tariff(Currency.getInstance("EUR"), ZoneId.of("Europe/Berlin"), 15, 15, List.of());

    @Test
    void theColumnsOfFocusComeFirstAndTarnsOwnArePrefixed() {
        List<String> header = List.of(FocusCsv.header().strip().split(","));
        List<String> focus = Stream.of(MANDATORY_AND_NEVER_NULL, MANDATORY_AND_NULLABLE, CONDITIONAL, RECOMMENDED)
                .flatMap(List::stream)
                .toList();

        assertThat(header.subList(0, focus.size())).containsExactlyInAnyOrderElementsOf(focus);
        assertThat(header.subList(focus.size(), header.size())).allMatch(name -> name.matches("x_([A-Z][a-z]+)+"));
    }

    static Stream<FocusRow> everyShapeOfCharge() {
        return Stream.of(
                row(charge(USAGE, "1.50000000", 3600), null, null),
                row(charge(USAGE, "0.00000003", 1), null, null),
                row(charge(USAGE, "0.00000000", 17), null, null),
                row(charge(USAGE, "9135.78024691", 3599), null, null),
                row(charge(PURCHASE, "1000.00", 0), null, null),
                row(charge(REFUND, "-446.17", 0), null, "2027-03"),
                row(charge(REFUND, "0.00", 0), null, "2027-02"),
                row(charge(ADJUSTMENT, "-0.25000000", -600), USAGE, null),
                row(charge(ADJUSTMENT, "0.10000000", 0), USAGE, null),
                row(charge(ADJUSTMENT, "-0.10000000", 20), USAGE, null),
                row(charge(ADJUSTMENT, "553.83", 0), REFUND, "2027-03"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource
    void everyShapeOfCharge(FocusRow row) throws IOException {
        CSVRecord cells = written(row);
        boolean usage = cells.get("ChargeCategory").equals("Usage");

        assertThat(cells.isConsistent()).isTrue();
        assertThat(MANDATORY_AND_NEVER_NULL).noneMatch(name -> cells.get(name).isEmpty());
        assertThat(words("PricingUnit SkuId SkuPriceId"))
                .noneMatch(name -> cells.get(name).isEmpty());
        assertThat(words("BilledCost ContractedCost EffectiveCost ListCost ListUnitPrice PricingQuantity"))
                .allMatch(name -> cells.get(name).matches("-?\\d+(\\.\\d+)?"));
        assertThat(words("BillingPeriodEnd BillingPeriodStart ChargePeriodEnd ChargePeriodStart"))
                .allMatch(name -> cells.get(name).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ"));
        assertThat(cells.get("BilledCost")).isEqualTo(row.charge().getAmount());
        assertThat(cells.get("ChargeCategory")).isIn("Usage", "Purchase", "Tax", "Credit", "Adjustment");
        assertThat(cells.get("ChargeFrequency"))
                .isIn(usage ? List.of("Usage-Based") : List.of("One-Time", "Recurring"));
        assertThat(cells.get("PricingCategory")).isIn("Standard", "Dynamic", "Committed", "Other");
        assertThat(cells.get("ServiceCategory") + "/" + cells.get("ServiceSubcategory"))
                .isEqualTo("Compute/Virtual Machines");
        assertThat(words("ConsumedQuantity ConsumedUnit"))
                .allMatch(name -> cells.get(name).isEmpty() != usage);
        BigDecimal price = new BigDecimal(cells.get("ListUnitPrice"));
        assertThat(price).isNotNegative();
        assertThat(price.multiply(new BigDecimal(cells.get("PricingQuantity"))).setScale(8, RoundingMode.HALF_UP))
                .isEqualByComparingTo(cells.get("ListCost"));
        assertThat(FocusCsv.rows(List.of(row))).as("a null is no empty string").doesNotContain(",\"\",");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            usage in its own month              | USAGE      |        |         | 2027-03 | Usage    | ''
            usage that a closed month missed    | USAGE      |        |         | 2027-04 | Usage    | Correction
            usage adjusted in its month         | ADJUSTMENT | USAGE  |         | 2027-03 | Usage    | ''
            usage adjusted afterwards           | ADJUSTMENT | USAGE  |         | 2027-04 | Usage    | Correction
            a contract that began earlier       | PURCHASE   |        |         | 2027-05 | Purchase | ''
            a refund in the month of purchase   | REFUND     |        | 2027-05 | 2027-05 | Purchase | ''
            a refund afterwards                 | REFUND     |        | 2027-03 | 2027-04 | Purchase | Correction
            a refund adjusted in that month     | ADJUSTMENT | REFUND | 2027-03 | 2027-03 | Purchase | ''
            a refund adjusted afterwards        | ADJUSTMENT | REFUND | 2027-03 | 2027-04 | Purchase | Correction
            """)
    void onlyAChangeToAnEarlierMonthIsACorrection(
            String story,
            Charge.Kind kind,
            Charge.@Nullable Kind corrected,
            @Nullable String purchaseMonth,
            String month,
            String category,
            String chargeClass)
            throws IOException {
        CSVRecord cells = written(row(charge(kind, "1.00", 60).setMonth(month), corrected, purchaseMonth));

        assertThat(List.of(cells.get("ChargeCategory"), cells.get("ChargeClass")))
                .as(story)
                .containsExactly(category, chargeClass);
    }

    @ParameterizedTest
    @CsvSource({"0.00041667,1,1.5", "32.77000000,3600,32.77", "-10.92333333,-1200,32.77", "0.00000000,5,0"})
    void usageIsPricedByTheHour(String amount, int seconds, String price) throws IOException {
        CSVRecord cells = written(row(charge(USAGE, amount, seconds), null, null));

        assertThat(cells.toMap())
                .containsEntry("ListUnitPrice", price)
                .containsEntry("PricingUnit", "Hours")
                .containsEntry("ConsumedQuantity", "" + seconds);
    }

    @Test
    void theBillingPeriodIsTheZonesMonthInUtc() throws IOException {
        assertThat(written(row(charge(USAGE, "1.5", 3600), null, null)).toMap())
                .containsEntry("BillingPeriodStart", "2027-02-28T23:00:00Z")
                .containsEntry("BillingPeriodEnd", "2027-03-31T22:00:00Z")
                .containsEntry("ChargeClass", "")
                .containsEntry("Tags", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "=\",\n=2;=3\u009b"})
    void namesAndTagsStayTextWhileAmountsStayNumbers(String formula) throws IOException {
        Charge charge = charge(REFUND, "-446.17", 0)
                .setPool(formula)
                .putTags(formula, formula)
                .putTags("部门", "")
                .build();

        CSVRecord cells = written(new FocusRow(charge, Optional.empty(), Optional.empty(), BERLIN, formula));

        assertThat(cells.get("ResourceName")).isEqualTo("'" + formula);
        assertThat(cells.get("ProviderName")).isEqualTo("'" + formula);
        assertThat(cells.get("Tags")).startsWith("{").doesNotContainPattern("[;\\p{Cc}]");
        assertThat(new JsonObject(cells.get("Tags")).getMap()).isEqualTo(Map.of(formula, formula, "部门", ""));
        assertThat(FocusCsv.rows(List.of(row(charge.toBuilder(), null, null)))).startsWith("-446.17,");
    }

    /** For the first hour of March in Berlin, which in UTC is in February. */
    private static Charge.Builder charge(Charge.Kind kind, String amount, int seconds) {
        return Charge.newBuilder()
                .setId("c-1")
                .setProject("lab")
                .setPool("train")
                .setPoolId("p-1")
                .setSeat("s-1")
                .setFlavor("a100")
                .setKind(kind)
                .setAmount(amount)
                .setCurrency("EUR")
                .setSeconds(seconds)
                .setMonth("2027-03")
                .setPeriodStart(Times.toProto(Instant.parse("2027-02-28T23:00:00.25Z")))
                .setPeriodEnd(Times.toProto(Instant.parse("2027-03-01T00:00:00Z")));
    }

    private static FocusRow row(Charge.Builder charge, Charge.@Nullable Kind corrected, @Nullable String purchased) {
        return new FocusRow(
                charge.build(),
                Optional.ofNullable(corrected),
                Optional.ofNullable(purchased).map(YearMonth::parse),
                BERLIN,
                "Tarn");
    }

    private static CSVRecord written(FocusRow row) throws IOException {
        List<CSVRecord> records = read(FocusCsv.header() + FocusCsv.rows(List.of(row)));
        assertThat(records).hasSize(1);
        return records.get(0);
    }

    static List<CSVRecord> read(String csv) throws IOException {
        try (CSVParser parser =
                CSVParser.parse(csv, CSVFormat.RFC4180.builder().setHeader().get())) {
            return parser.getRecords();
        }
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
