package io.tarn.examples.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SequencerTest {
    private static final int EVENTS = 7;

    private final List<Long> read = new ArrayList<>();
    private final Sequencer sequencer = new Sequencer(
            last -> LongStream.rangeClosed(last + 1, EVENTS)
                    .limit(2)
                    .mapToObj(SequencerTest::event)
                    .toList(),
            event -> read.add(event.path("sequence").asLong()));

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "all there,               1 2 3 4 5 6 7,     0, 0",
        "a batch sent twice,      1 2 3 2 3 4 5 6 7, 2, 0",
        "the start has expired,   6 7,               0, 5",
        "a gap that comes later,  1 4 2 3 5 6 7,     2, 2",
        "the end is not yet sent, 1 2,               0, 5"
    })
    void eachEventIsReadOnceAndInOrder(String name, String topic, long repeats, long fetched) {
        Stream.of(topic.split(" ")).map(Long::valueOf).map(SequencerTest::event).forEach(sequencer::accept);
        sequencer.catchUp();

        assertThat(read).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
        assertThat(sequencer.repeats()).isEqualTo(repeats);
        assertThat(sequencer.fetched()).isEqualTo(fetched);
    }

    @Test
    void aGapThatCannotBeFilledStopsIt() {
        assertThatThrownBy(() -> sequencer.accept(event(9))).hasMessageContaining("Event 8 ");
    }

    @Test
    void aRestoreIsTheOneGapThatNeedsNoFilling() {
        ObjectNode restored =
                JsonNodeFactory.instance.objectNode().put("sequence", "900").put("type", "RESTORED");
        restored.putObject("restore").put("keptSequence", "7");

        Stream.of(event(1), restored, event(901)).forEach(sequencer::accept);

        assertThat(read).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 900L, 901L);
    }

    private static JsonNode event(long sequence) {
        return JsonNodeFactory.instance.objectNode().put("sequence", Long.toString(sequence));
    }
}
