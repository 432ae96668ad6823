package io.tarn.gateway.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListAuditRecordsRequest;
import io.tarn.api.v1.ListBillingEventsRequest;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.QueryProjectUsageRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SetMemberRequest;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.api.v1.UpdateQueueRequest;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BindingTest {
    private static final String JOBS = "/v1/projects/lab/pools/main/jobs";
    private static final Routes ROUTES = new Routes(ApiMethod.PUBLIC);

    @Test
    void aQueryTakesEitherSpellingRepeatsAndAnyCase() {
        assertThat(bind("GET", JOBS, "page_size=5&pageToken=a;b%2B&state=queued&state=Running&mine=TRUE", ""))
                .isEqualTo(ListJobsRequest.newBuilder()
                        .setProject("lab")
                        .setPool("main")
                        .setPageSize(5)
                        .setPageToken("a;b+")
                        .addState(Job.State.QUEUED)
                        .addState(Job.State.RUNNING)
                        .setMine(true)
                        .build());
    }

    @Test
    void aPatchTakesAFieldMaskInJsonSpelling() {
        UpdateQueueRequest request = (UpdateQueueRequest) bind(
                "PATCH",
                "/v1/projects/lab/pools/main/queues/fast",
                "",
                "{\"settings\": {\"weight\": 3}, \"updateMask\": \"weight,userLimit.gpu\"}");

        assertThat(request.getQueue()).isEqualTo("fast");
        assertThat(request.getUpdateMask().getPathsList()).containsExactly("weight", "user_limit.gpu");
    }

    @Test
    void aQueryTakesALengthOfTime() {
        String usage = "/v1/projects/lab/usage";

        assertThat(((QueryProjectUsageRequest) bind("GET", usage, "period=300s", ""))
                        .getPeriod()
                        .getSeconds())
                .isEqualTo(300);
        for (String bad : new String[] {"5m", "s", "", "1.s.s", "9".repeat(30) + "s"}) {
            assertInvalid(() -> bind("GET", usage, "period=" + bad, ""), "period must be a number of seconds");
        }
    }

    @Test
    void aQueryTakesATime() {
        String trail = "/v1/projects/lab/auditRecords";

        assertThat(((ListAuditRecordsRequest) bind("GET", trail, "startTime=1970-01-01T01:01:00%2B01:00", ""))
                        .getStartTime()
                        .getSeconds())
                .isEqualTo(60);
        assertInvalid(() -> bind("GET", trail, "startTime=2027-02-30T00:00:00Z", ""), "startTime must be a time");
    }

    @Test
    void aQueryTakesANumberOf64Bits() {
        String events = "/v1/projects/lab/billingEvents";

        assertThat(((ListBillingEventsRequest) bind("GET", events, "afterSequence=99999999999", "")).getAfterSequence())
                .isEqualTo(99_999_999_999L);
        assertInvalid(() -> bind("GET", events, "afterSequence=1.5", ""), "afterSequence must be a whole number");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "colour=red | unknown parameter 'colour'. This route takes: pageSize, pageToken, state, mine, queue, array, foldArrays.",
                "project=other | unknown parameter 'project'",
                "pageSize=many | pageSize must be a whole number",
                "pageSize=99999999999 | pageSize must be a whole number",
                "pageSize=1&page_size=2 | pageSize must be given only once",
                "mine=yes | mine must be true or false",
                "state=done | state must be one of QUEUED, STARTING",
                "pageToken=%zz | malformed percent-escape"
            })
    void aBadQueryIsRefusedByName(String query, String message) {
        assertInvalid(() -> bind("GET", JOBS, query, ""), message);
    }

    @Test
    void aBodyIsProto3Json() {
        SubmitJobRequest request = (SubmitJobRequest) bind(
                "POST",
                JOBS,
                "",
                "\uFEFF{\"command\": [\"é\"],\r\n\"time_limit\": \"60s\", \"resources\": {\"cpu\": 2}}\r\n");

        assertThat(request.getProject()).isEqualTo("lab");
        assertThat(request.getCommandList()).containsExactly("é");
        assertThat(request.getTimeLimit().getSeconds()).isEqualTo(60);
        assertThat(request.getResources().getCpu()).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "{}"})
    void anEmptyBodyIsAnEmptyObject(String body) {
        assertThat(bind("POST", JOBS + "/7:cancel", "", body))
                .isEqualTo(CancelJobRequest.newBuilder()
                        .setProject("lab")
                        .setPool("main")
                        .setJob("7")
                        .build());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"comand\": []} | comand is not accepted",
                "{\"resources\": {\"cpus\": 1}} | cpus",
                "{\"name\": {}} | name is not accepted",
                "{\"priority\": 1.5} | priority is not accepted",
                "{\"command\": [null]} | command is not accepted",
                "{\"timeLimit\": \"soon\"} | timeLimit is not accepted",
                "{\"timeLimit\": \"2h\"} | timeLimit takes a number of seconds such as \"300s\".",
                "{\"type\": \"notebook\"} | type takes one of TRAINING,",
                "{\"resources\": {\"gpu\": \"1\", \"cpus\": 1}} | The fields are: cpu, memory, gpu, gpuModels.",
                "{\"array\": \"0-3\"} | array takes an object with: indexes, maxRunning.",
                "{\"dependencies\": [\"7\"]} | dependencies takes objects with: job, after.",
                "{\"dependencies\": [{}, {\"after\": \"any\"}]} | after takes one of SUCCESS, FAILURE, ANY.",
                "{\"dependencies\": [null]} | dependencies is not accepted",
                "{command: []} | not JSON at line 1, column 2",
                "{\"command\": [ | not JSON",
                "{\"name\": \"a\", \"name\": \"b\"} | Duplicate field",
                "{} {} | one JSON object",
                "[] | one JSON object",
                "{\"project\": \"other\"} | project in the body differs"
            })
    void aBadBodyIsRefusedWithItsCause(String body, String message) {
        assertInvalid(() -> bind("POST", JOBS, "", body), message);
    }

    @Test
    void aDeepBodyIsRefused() {
        assertInvalid(() -> bind("POST", JOBS, "", "{\"name\":" + "[".repeat(100_000)), "nesting depth");
    }

    @Test
    void fieldsInTheWrongPlaceAreNotIgnored() {
        assertInvalid(() -> bind("DELETE", "/v1/projects/a/pools/b", "", "{\"force\": true}"), "query parameters");
        assertInvalid(() -> bind("POST", JOBS, "priority=1", "{}"), "This route takes: none");
    }

    @Test
    void aPathVariableIsDecodedOnce() {
        SetMemberRequest request = (SetMemberRequest) bind("PUT", "/v1/projects/lab/members/a+b%2F%2541%3A", "", "");

        assertThat(request.getUser()).isEqualTo("a+b/%41:");
        assertInvalid(() -> bind("GET", "/v1/projects/%zz", "", ""), "project has a malformed");
    }

    private static Message bind(String httpMethod, String path, String query, String body) {
        return Binding.bind((Routes.Found) ROUTES.find(httpMethod, path), query, body.getBytes(UTF_8));
    }

    private static void assertInvalid(ThrowingCallable binding, String message) {
        assertThatThrownBy(binding)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(Reason.INVALID_ARGUMENT))
                .hasMessageContaining(message);
    }
}
