package io.tarn.pool.ledger;

import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Charge;
import io.tarn.kit.rules.Times;
import io.vertx.core.json.JsonObject;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.hibernate.reactive.mutiny.Mutiny;

@Entity
@Table(name = "charge")
public class ChargeRow {
    @Id
    String id;

    String project;
    public long sequence;
    String pool;
    String poolId;
    String seatId;
    String flavor;

    @Enumerated(EnumType.STRING)
    Charge.Kind kind;

    BigDecimal amount;

    String currency;
    Instant periodStart;
    Instant periodEnd;
    String month;
    int seconds;
    String orderId;
    String corrects;
    int revision;
    JsonObject tags;
    Instant createTime;

    ChargeRow() {}

    ChargeRow(Charge charge) {
        this.id = charge.getId();
        this.project = charge.getProject();
        this.sequence = charge.getSequence();
        this.pool = charge.getPool();
        this.poolId = charge.getPoolId();
        this.seatId = charge.getSeat();
        this.flavor = charge.getFlavor();
        this.kind = charge.getKind();
        this.amount = new BigDecimal(charge.getAmount());
        this.currency = charge.getCurrency();
        this.periodStart = Times.fromProto(charge.getPeriodStart());
        this.periodEnd = Times.fromProto(charge.getPeriodEnd());
        this.month = charge.getMonth();
        this.seconds = charge.getSeconds();
        this.orderId = charge.getOrder();
        this.corrects = charge.getCorrects();
        this.revision = charge.getRevision();
        this.tags = new JsonObject(new HashMap<String, Object>(charge.getTagsMap()));
        this.createTime = Times.fromProto(charge.getCreateTime());
    }

    public static Map<String, List<Charge>> bySeat(List<ChargeRow> rows) {
        return rows.stream().map(ChargeRow::toProto).collect(groupingBy(Charge::getSeat));
    }

    /** The seats' purchases and refunds, by seat. */
    public static Uni<Map<String, List<Charge>>> prepaymentsOf(Mutiny.StatelessSession session, List<String> seats) {
        if (seats.isEmpty()) {
            return Uni.createFrom().item(Map.of());
        }
        return session.createSelectionQuery(
                        "from ChargeRow where seatId in :seats and kind in (PURCHASE, REFUND) order by sequence",
                        ChargeRow.class)
                .setParameter("seats", seats)
                .getResultList()
                .map(ChargeRow::bySeat);
    }

    public Charge toProto() {
        Charge.Builder charge = Charge.newBuilder()
                .setId(id)
                .setProject(project)
                .setSequence(sequence)
                .setPool(pool)
                .setPoolId(poolId)
                .setSeat(seatId)
                .setFlavor(flavor)
                .setKind(kind)
                .setAmount(amount.toPlainString())
                .setCurrency(currency)
                .setPeriodStart(Times.toProto(periodStart))
                .setPeriodEnd(Times.toProto(periodEnd))
                .setMonth(month)
                .setSeconds(seconds)
                .setOrder(orderId)
                .setCorrects(corrects)
                .setRevision(revision)
                .setCreateTime(Times.toProto(createTime));
        new TreeSet<>(tags.fieldNames()).forEach(key -> charge.putTags(key, tags.getString(key)));
        return charge.build();
    }
}
