package io.tarn.cli.jobfiles;

import static io.tarn.cli.jobfiles.Scripts.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.tarn.api.v1.SubmitJobRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobDocumentTest {
    private static final String BODY = """
            {
            \t"name": "é \\ud83d\\ude00 a\\/b",
            \t"command":["python","train.py"],
            \t"resources": {"cpu": "0.5", "memory": "1Gi", "gpu": "0.5", "gpuModels": ["a100"]},
            \t"nodeCount": 2.0, "askedNodes": ["a", "b"], "exclusive": true, "priority": -3, "timeLimit": "5400s",
            \t"environment": {"SEED": "010"}, "type": "INFERENCE", "queue": "batch", "retries": 2, "maxRequeues": 0,
            \t"dependencies": [{"job": "a1"}, {"job": "b2", "after": "FAILURE"}], "hold": true,
            \t"array": {"indexes": "0-9", "maxRunning": 2}
            }
            """;

    @Test
    void theRestBodyMeansWhatItDoesToTheApi() throws InvalidProtocolBufferException {
        assertThat(parse("job.json", BODY).request()).isEqualTo(overRest(BODY));
    }

    @Test
    void yamlHasTheSameFieldsWithTheOptionsSpellings() throws InvalidProtocolBufferException {
        assertThat(parse("job.yml", """
                ---
                name: é 😀 a/b   # a comment
                command:
                  - python
                  - train.py
                resources: {cpu: 500m, memory: 1GiB, gpu: .5, gpu_models: a100}
                node_count: 2
                askedNodes: [a, b]
                exclusive: yes
                priority: -3
                timeLimit: 1h30m
                environment:
                  SEED: 010
                type: inference
                queue: batch
                retries: 2
                maxRequeues: 0
                dependencies: [a1, {job: b2, after: failure}]
                hold: True
                array: 0-9%2
                workdir:
                """).request()).isEqualTo(overRest(BODY));
    }

    @Test
    void fieldsThatTheApiPrintsEmptyAreNotSet() throws InvalidProtocolBufferException {
        SubmitJobRequest request = overRest("{'command': ['true'], 'resources': {}, 'dependencies': [{'job': 'a'}]}");
        String printed = JsonFormat.printer().alwaysPrintFieldsWithNoPresence().print(request);

        assertThat(parse("job.json", printed).request()).isEqualTo(request);
    }

    @Test
    void wordsAreTheTextThatWasWritten() {
        assertThat(parse("job.yaml", "command: [echo, no, 0.10, 1e3, 0x1F, null, 12:30, 2027-01-01]")
                        .request()
                        .getCommandList())
                .containsExactly("echo", "no", "0.10", "1e3", "0x1F", "null", "12:30", "2027-01-01");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gpus: 2                           | There is no field 'gpus'
            resources: {gpus: 2}              | The fields are cpu, memory, gpu, gpuModels
            name: again                       | name is given twice
            command: python train.py          | command must be a list of words
            timeLimit: 90                     | ambiguous
            resources: {memory: 8000}         | needs a unit
            resources: 4                      | resources must be pairs
            retries: -1                       | retries: it must be a whole number from 0
            hold: maybe                       | true or false
            environment: {1A: b}              | cannot be a variable's name
            queue: [a, b]                     | queue must be a single value
            upload: ./code                    | --upload DIR
            queue: !important x               | needs quotes
            queue: a: b                       | not valid YAML or JSON
            queue: *nowhere                   | not valid YAML or JSON
            --- {name: other}                 | this is a second
            """)
    void aMistakeIsRefusedAtItsLine(String line, String message) {
        assertThatThrownBy(() -> parse("job.yaml", "name: fit\n" + line + "\n"))
                .isInstanceOfSatisfying(
                        InvalidJobFile.class,
                        invalid -> assertThat(invalid.line()).isEqualTo(2))
                .hasMessageContaining(message);
    }

    @Test
    void aCommentInJsonIsNotTakenForAWord() {
        String url = "{\"command\": [\"curl\", \"\\\"http://a/*" + "\\n".repeat(100_000) + "\",\n";

        assertThat(parse("job.json", url + "\"-s\"]}").request().getCommandList())
                .hasSize(3);
        assertThatThrownBy(() -> parse("job.json", url + "// quiet\n\"-s\"]}")).hasMessageContaining("no comments");
    }

    @Test
    void aNoBreakSpaceIsNamed() {
        assertThatThrownBy(() -> parse("job.yaml", "name:\u00a0fit\nqueue: batch\n"))
                .hasMessageContaining("no-break space");
    }

    @Test
    void aFileCannotStandForMoreThanARequestHolds() {
        String aliases = "name: &a " + "x".repeat(100_000) + "\ncommand: [" + "*a, ".repeat(100) + "]";

        assertThatThrownBy(() -> parse("job.yaml", aliases)).hasMessageContaining("larger than a request may be");
        assertThatThrownBy(() -> parse("job.json", "[".repeat(100_000))).hasMessageContaining("nested deeper");
    }

    private static SubmitJobRequest overRest(String body) throws InvalidProtocolBufferException {
        SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder();
        JsonFormat.parser().merge(body, request);
        return request.build();
    }
}
