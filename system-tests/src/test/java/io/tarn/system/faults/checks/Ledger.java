package io.tarn.system.faults.checks;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.tarn.api.v1.BillingEvent;
import io.tarn.system.faults.history.FinalState;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The billing topic, less its repeats, is the API's events in order with no gap, and its charges are the ledger. */
final class Ledger {
    private Ledger() {}

    static void check(FinalState state, Consumer<String> report) {
        List<BillingEvent> carried =
                state.topic().stream().map(Ledger::event).distinct().toList();
        IntStream.range(0, carried.size())
                .filter(place -> carried.get(place).getSequence() != place + 1)
                .findFirst()
                .ifPresent(place -> report.accept("The topic has sequence "
                        + carried.get(place).getSequence() + " where " + (place + 1) + " is due"));
        if (!carried.equals(state.billingEvents().stream().map(Ledger::event).toList())) {
            report.accept("The topic's " + carried.size() + " events differ from the API's "
                    + state.billingEvents().size());
        }
        List<?> charged = carried.stream()
                .filter(BillingEvent::hasCharge)
                .map(BillingEvent::getCharge)
                .toList();
        List<?> ledger = state.charges().stream()
                .map(charge -> parse("{\"charge\": " + charge + "}").getCharge())
                .toList();
        if (!charged.equals(ledger)) {
            report.accept("The topic's " + charged.size() + " charges differ from the ledger's " + ledger.size());
        }
    }

    /** The topic leaves out fields that have their default value, and the API shows them. */
    private static BillingEvent event(JsonNode json) {
        return parse(json.toString());
    }

    private static BillingEvent parse(String json) {
        BillingEvent.Builder event = BillingEvent.newBuilder();
        try {
            JsonFormat.parser().merge(json, event);
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError("Not a billing event: " + json, e);
        }
        return event.build();
    }
}
