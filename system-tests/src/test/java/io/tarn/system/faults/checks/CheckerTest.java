package io.tarn.system.faults.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckerTest {
    @Test
    void aSoundHistoryPasses() throws IOException {
        assertThat(violations(sound())).isEmpty();
    }

    /** Each row sets one value of the sound history, or with none removes it. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a lost job              | /state/pools/real/jobs/0                     |             | its effect is missing
            a job made twice        | /state/pools/real/jobs/-                     | {id: j9, state: SUCCEEDED} | 4 jobs in real, for 3
            a change made twice     | /state/audit/-                               | {traceId: k2} | 2 audit records of SUBMIT
            a refusal with effect   | /state/audit/-                               | {traceId: k12} | 1 audit records of UNSUBSCRIBE
            a repeat told otherwise | /history/requests/1/attempts/2/reply/id      | j9          | got another reply
            a lost renewal          | /state/orders/1                              |             | 0 renewals of paid
            a renewal made twice    | /state/orders/-                              | {pool: paid, type: RENEWAL} | 2 renewals of paid
            an expansion made twice | /state/orders/-                              | {pool: paid, type: EXPANSION} | 2 expansions of paid
            a lost replacement      | /state/pools/paid/operations/0               |             | 0 replacements in paid
            a lost pool             | /state/pools/real/exists                     | false       | its effect is missing
            a lost resize           | /history/requests/8/attempts/0/reply/seats/1 |             | 1 open seats, and its changes add up to 2
            a lost removal          | /state/pools/paid/seats/-                    | {id: s2, state: FILLED} \
                                    | 2 open seats, and its changes add up to 1
            another refund          | /history/requests/10/attempts/0/reply/refund/amount | 5    | its effect is missing
            the last node gone      | /state/pools/paid/seats/0/state              | WAITING     | lost its last node
            an unfinished job       | /state/pools/real/jobs/0/state               | RUNNING     | not SUCCEEDED
            a lost cancel           | /state/pools/real/jobs/2/state               | RUNNING     | not CANCELLED
            an endless operation    | /state/pools/paid/operations/0/state         | RUNNING     | has not ended
            a run started twice     | /history/marks/1/start                       | true        | Run r1 started 2 times
            a job started twice     | /history/marks/2/job                         | j1          | Job j1 started 2 times
            a job that never ran    | /history/marks/3                             |             | j2 succeeded without running
            a run of no job         | /history/marks/2/job                         | j9          | j9 ran, and nobody was told
            runs that overlap       | /history/marks/2/micros                      | 15          | n1 was overcommitted
            a node shown too full   | /history/requests/5/attempts/0/reply/nodes/0/cpuMillis/used | 2001 | shown overcommitted
            a gap in the topic      | /state/topic/1                               |             | sequence 3 where 2 is due
            a repeat that differs   | /state/topic/2/charge/amount                 | '"9"'       | sequence 1 where 3 is due
            a topic that ends early | /state/topic/3                               |             | 2 events differ from the API's 3
            another ledger          | /state/charges/0/amount                      | '"9"'       | charges differ from the ledger's
            a missed event          | /history/watched/paid/0                      |             | was sent 1 events
            a repeated event        | /history/watched/paid/-                      | {subject: p} | was sent 3 events
            a hole in the history   | /state/pools/paid/operations/0/state         | FAILED      | missed a step of op1
            a hang                  | /history/requests/1/attempts/0/end           | 16001       | hung for 15001 ms
            a hang past a pause     | /history/faults/2                            |             | hung for 20000 ms
            an internal error       | /history/requests/1/attempts/0/status        | 500         | got 500
            an undue refusal        | /history/requests/11/attempts/0/reply/reason | NOT_FOUND   | got 409
            a dropped connection    | /history/faults/1                            |             | got 0
            no answer ever          | /history/requests/2/attempts/1               |             | never answered
            a false success         | /history/faults/0/end                        | 11500       | while PostgreSQL stood still
            """)
    void aBrokenHistoryFails(String name, String place, String value, String violation) throws IOException {
        JsonNode broken = sound();
        JsonPointer pointer = JsonPointer.compile(place);
        JsonNode parent = broken.at(pointer.head());
        if (value == null) {
            ((ArrayNode) parent).remove(pointer.last().getMatchingIndex());
        } else if (parent instanceof ArrayNode items) {
            items.add(new YAMLMapper().readTree(value));
        } else {
            ((ObjectNode) parent).set(pointer.last().getMatchingProperty(), new YAMLMapper().readTree(value));
        }

        assertThat(violations(broken)).as(name).anyMatch(sentence -> sentence.contains(violation));
    }

    private static List<String> violations(JsonNode run) throws IOException {
        return Checker.violations(
                Rest.JSON.treeToValue(run.path("history"), History.class),
                Rest.JSON.treeToValue(run.path("state"), FinalState.class));
    }

    private static JsonNode sound() throws IOException {
        try (InputStream text = CheckerTest.class.getResourceAsStream("/faults/sound.yaml")) {
            return new YAMLMapper().readTree(text);
        }
    }
}
