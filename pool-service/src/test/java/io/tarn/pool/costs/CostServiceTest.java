package io.tarn.pool.costs;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Cost;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.CsvPiece;
import io.tarn.api.v1.ExportAllCostsRequest;
import io.tarn.api.v1.ExportCostsRequest;
import io.tarn.api.v1.ListAllCostsRequest;
import io.tarn.api.v1.ListCostsRequest;
import io.tarn.api.v1.ListCostsResponse;
import io.tarn.api.v1.Reason;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The ledger is written here row by row, so that it can span months. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class CostServiceTest {
    private static final String INSERT_CHARGE = """
                insert into charge (id, project, sequence, pool, pool_id, seat_id, flavor, kind, amount, currency,
                    period_start, period_end, month, seconds, order_id, corrects, revision, tags, create_time)
                values ($1, $2, $3, $4, $4, $2 || $4, 'a100', $5, $6::text::numeric, 'USD',
                    '2001-01-05T10:00Z', '2001-01-05T11:00Z', $7, 60, $8, $9, 0, $10::text::jsonb, now())""";

    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    private final String project = TestServers.uniqueName("costs");
    private final String other = project + "-b";
    private CostServiceGrpc.CostServiceBlockingStub costs;
    private long sequence;

    @BeforeEach
    void haveALedger() {
        costs = as(TestServers.shared().platformAdminToken());
        charge(project, "2001-01", "train", "PURCHASE", "1000.00", "", "{\"team\": \"vision\"}");
        charge(project, "2001-01", "serve", "USAGE", "0.10000001", "", "{\"team\": \"\"}");
        charge(project, "2001-02", "train", "REFUND", "-446.17", "", "{\"team\": \"vision\"}");
        charge(project, "2001-01", "serve", "USAGE", "0.20000002", "", "{}");
        charge(project, "2001-02", "serve", "ADJUSTMENT", "-0.00000001", project + 2, "{\"team\": \"=' or ''='\"}");
        charge(project, "2001-02", "train", "ADJUSTMENT", "0.17", project + 3, "{\"team\": \"vision\"}");
        charge(other, "2001-01", "train", "USAGE", "12345678901234.00000001", "", "{}");
    }

    @Test
    void withNoGroupingAProjectIsOneExactSum() {
        ListCostsResponse reply = costs.listCosts(request().build());

        assertThat(reply.getCostsList()).singleElement().satisfies(cost -> {
            assertThat(List.of(cost.getUsage(), cost.getPurchases(), cost.getRefunds(), cost.getAdjustments()))
                    .containsExactly("0.30000003", "1000.00", "-446.17", "0.16999999");
            assertThat(cost.getTotal()).isEqualTo(reply.getTotal());
            assertThat(cost.getCharges()).isEqualTo(6);
        });
        assertThat(reply.getTotal().getAmount()).isEqualTo("554.30000002");
        assertThat(reply.getTotal().getCurrency()).isEqualTo("USD");
    }

    @Test
    void costsAreGroupedAndFiltered() {
        assertThat(lines(request().addGroupBy(Cost.Dimension.POOL).addGroupBy(Cost.Dimension.MONTH)))
                .containsExactly(
                        "2001-01 serve 0.30000003",
                        "2001-01 train 1000.00",
                        "2001-02 serve -0.00000001",
                        "2001-02 train -446.00");
        assertThat(lines(request().setGroupByTag("team")))
                .containsExactly("0.20000002", "[] 0.10000001", "[=' or ''='] -0.00000001", "[vision] 554.00");
        assertThat(lines(request()
                        .addGroupBy(Cost.Dimension.FLAVOR)
                        .setPool("train")
                        .setFromMonth("2001-02")))
                .containsExactly("a100 -446.00");
        assertThat(lines(request().setToMonth("2001-01"))).containsExactly("1000.30000003");
        assertThat(lines(request().setFromMonth("2001-03"))).isEmpty();
    }

    @Test
    void everyPageCarriesTheTotalOfAll() {
        ListCostsResponse first = costs.listCosts(
                request().addGroupBy(Cost.Dimension.POOL).setPageSize(1).build());

        assertThat(first.getTotal().getAmount()).isEqualTo("554.30000002");
        assertThat(reasonOf(() -> costs.listCosts(
                        request().setPageToken(first.getNextPageToken()).build())))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void badMonthsAreRefused() {
        assertThatThrownBy(() -> lines(request().setFromMonth("January"))).hasMessageContaining("fromMonth must be");
        assertThatThrownBy(() -> lines(request().setFromMonth("2001-02").setToMonth("2001-01")))
                .hasMessageContaining("must not be before");
        assertThatThrownBy(() ->
                        rows(costs.exportCosts(export().setToMonth("2001-13").build())))
                .hasMessageContaining("toMonth must be");
    }

    @Test
    void aBillingReaderSeesAllProjectsAndAnOwnerDoesNot() throws IOException {
        var reader = as(TestServers.shared().tokenWithRealmRole("costs-reader", "billing-reader"));
        var owner = as(TestServers.shared().token("costs-owner", project, "owner"));
        ListAllCostsRequest all = ListAllCostsRequest.newBuilder()
                .setFromMonth("2001-01")
                .setToMonth("2001-01")
                .build();
        ExportAllCostsRequest export =
                ExportAllCostsRequest.newBuilder().setToMonth("2001-01").build();

        assertThat(reader.listAllCosts(all).getCostsList())
                .map(cost -> cost.getProject() + " " + cost.getTotal().getAmount())
                .containsSequence(project + " 1000.30000003", other + " 12345678901234.00000001");
        assertThat(rows(reader.exportAllCosts(export)))
                .map(row -> row.get("BillingAccountId"))
                .filteredOn(name -> name.startsWith(project))
                .containsExactly(project, project, project, other);
        assertThat(reasonOf(() -> owner.listAllCosts(all))).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(reasonOf(() -> owner.exportAllCosts(export).forEachRemaining(piece -> {})))
                .isEqualTo(Reason.PERMISSION_DENIED);
    }

    @Test
    void theExportFilesRefundsAndAdjustmentsWithWhatTheyUndo() throws IOException {
        assertThat(rows(costs.exportCosts(export().build())))
                .map(row -> String.join(" ", row.get("BilledCost"), row.get("ChargeCategory"), row.get("ChargeClass")))
                .containsExactly(
                        "1000.00 Purchase ",
                        "0.10000001 Usage ",
                        "0.20000002 Usage ",
                        "-446.17 Purchase Correction",
                        "-0.00000001 Usage Correction",
                        "0.17 Purchase Correction");
    }

    @Test
    void aLongExportHasEveryChargeOnceAndAnEmptyOneItsHeader() throws IOException {
        int count = 3 * CostExport.BATCH;
        copyFirstCharge("2001-06", count);

        assertThat(rows(costs.exportCosts(export().setFromMonth("2001-06").build())))
                .map(row -> Integer.parseInt(row.get("x_Sequence")))
                .isEqualTo(IntStream.rangeClosed(101, 100 + count).boxed().toList());
        assertThat(text(costs.exportCosts(export().setFromMonth("2001-07").build())))
                .isEqualTo(FocusCsv.header());
    }

    private CostServiceGrpc.CostServiceBlockingStub as(String token) {
        return CostServiceGrpc.newBlockingStub(ServiceProbe.of(url).as(token));
    }

    private ListCostsRequest.Builder request() {
        return ListCostsRequest.newBuilder().setProject(project);
    }

    private ExportCostsRequest.Builder export() {
        return ExportCostsRequest.newBuilder().setProject(project);
    }

    /** One to a page. */
    private List<String> lines(ListCostsRequest.Builder request) {
        List<String> lines = new ArrayList<>();
        do {
            ListCostsResponse page = costs.listCosts(request.setPageSize(1).build());
            for (Cost cost : page.getCostsList()) {
                String tag = cost.hasTagValue() ? "[" + cost.getTagValue() + "]" : "";
                lines.add(String.join(
                                " ",
                                cost.getMonth(),
                                cost.getPool(),
                                cost.getFlavor(),
                                tag,
                                cost.getTotal().getAmount())
                        .strip()
                        .replaceAll(" +", " "));
            }
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return lines;
    }

    private static List<CSVRecord> rows(Iterator<CsvPiece> pieces) throws IOException {
        return FocusCsvTest.read(text(pieces));
    }

    private static String text(Iterator<CsvPiece> pieces) {
        StringBuilder text = new StringBuilder();
        pieces.forEachRemaining(piece -> text.append(piece.getData().toStringUtf8()));
        return text.toString();
    }

    private void charge(
            String of, String month, String pool, String kind, String amount, String corrects, String tags) {
        String order = kind.equals("PURCHASE") || kind.equals("REFUND") ? "order-1" : "";
        execute(INSERT_CHARGE, of + ++sequence, of, sequence, pool, kind, amount, month, order, corrects, tags);
    }

    private void copyFirstCharge(String month, int times) {
        execute("""
                insert into charge
                select (jsonb_populate_record(charge, jsonb_build_object(
                    'id', id || '-' || n, 'sequence', 100 + n, 'month', $2::text))).*
                from charge, generate_series(1, $3::integer) n where id = $1""", project + 1, month, times);
    }

    private void execute(String sql, Object... parameters) {
        database.transact(transaction -> transaction.execute(sql, parameters))
                .await()
                .indefinitely();
    }
}
