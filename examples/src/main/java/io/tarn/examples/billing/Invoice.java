package io.tarn.examples.billing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a project owes for one month, by pool, flavor and kind of charge. Nothing is rounded. */
final class Invoice {
    private record Line(String pool, String flavor, String kind) {}

    private final String month;
    private final Map<Line, BigDecimal> lines = new LinkedHashMap<>();
    private final List<JsonNode> counted = new ArrayList<>();
    private String currency = "";
    private long charges;
    private boolean closed;

    Invoice(String month) {
        this.month = month;
    }

    /** Passes over the events that move no money, and so over those of a type that is added later. */
    void apply(JsonNode event) {
        JsonNode charge = event.path("charge");
        if (charge.path("month").asText().equals(month)) {
            lines.merge(
                    new Line(
                            charge.path("pool").asText(),
                            charge.path("flavor").asText(),
                            charge.path("kind").asText()),
                    new BigDecimal(charge.path("amount").asText()),
                    BigDecimal::add);
            currency = charge.path("currency").asText();
            charges++;
            counted.add(event);
        } else if (event.at("/month/month").asText().equals(month)) {
            close(new BigDecimal(event.at("/month/total/amount").asText()));
            counted.add(event);
        } else if (event.path("type").asText().equals("RESTORED")) {
            forgetAfter(Sequencer.keptSequence(event));
        }
    }

    /** Tarn's ledger no longer has those events. It sends again what is still owed. */
    private void forgetAfter(long sequence) {
        List<JsonNode> kept = counted.stream()
                .filter(event -> Sequencer.sequenceOf(event) <= sequence)
                .toList();
        counted.clear();
        lines.clear();
        charges = 0;
        closed = false;
        kept.forEach(this::apply);
    }

    private void close(BigDecimal tarnsTotal) {
        if (tarnsTotal.compareTo(total()) != 0) {
            throw new IllegalStateException("Tarn closed %s at %s, but its charges add up to %s."
                    .formatted(month, tarnsTotal.toPlainString(), total().toPlainString()));
        }
        closed = true;
    }

    private BigDecimal total() {
        return lines.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    ObjectNode toJson() {
        ObjectNode invoice =
                JsonNodeFactory.instance.objectNode().put("month", month).put("closed", closed);
        ArrayNode items = invoice.putArray("lines");
        lines.forEach((line, amount) -> items.addObject()
                .put("pool", line.pool())
                .put("flavor", line.flavor())
                .put("kind", line.kind())
                .put("amount", amount.toPlainString()));
        return invoice.put("charges", charges)
                .put("total", total().toPlainString())
                .put("currency", currency);
    }
}
