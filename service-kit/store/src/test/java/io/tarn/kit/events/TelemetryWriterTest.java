package io.tarn.kit.events;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.api.Trace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TelemetryWriterTest {
    private record Settings(Optional<String> prefix, int partitions, Duration retention) implements KafkaSettings {}

    @Test
    void whileKafkaDoesNotAnswerABatchIsGivenUpWholeAndCounted() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            Broker broker = new Broker(
                    Map.of("bootstrap.servers", "localhost:" + mute.getLocalPort()),
                    new Settings(Optional.empty(), 1, Duration.ofDays(1)),
                    "test");
            TelemetryWriter writer = new TelemetryWriter(broker);
            Event<NodeMeasured> event =
                    Event.of("pool", NodeMeasured.getDefaultInstance(), Trace.start(), Instant.EPOCH);
            AtomicInteger dropped = new AtomicInteger();
            try {
                writer.offer(Collections.nCopies(1_000, event), dropped::incrementAndGet)
                        .await()
                        .atMost(Duration.ofSeconds(90));
            } finally {
                // A producer that is closed waits out its request, unless the other side hangs up.
                mute.close();
                writer.close();
                broker.close();
            }

            assertThat(dropped).hasValue(1_000);
        }
    }
}
