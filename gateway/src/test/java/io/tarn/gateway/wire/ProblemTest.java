package io.tarn.gateway.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ProblemTest {
    @ParameterizedTest
    @CsvSource({
        "INVALID_ARGUMENT, 400,",
        "LIMIT_EXCEEDED, 400,",
        "UNAUTHENTICATED, 401, WWW-Authenticate",
        "PERMISSION_DENIED, 403,",
        "NOT_FOUND, 404,",
        "ALREADY_EXISTS, 409,",
        "LAST_NODE, 409,",
        "RATE_LIMITED, 429, Retry-After",
        "INTERNAL, 500,",
        "UNAVAILABLE, 503, Retry-After"
    })
    void theReasonGivesTheStatus(Reason reason, int status, String header) {
        Problem problem = Problem.of(new Refusal(reason, "No."));

        assertThat(problem.status()).isEqualTo(status);
        assertThat(problem.headers().keySet().stream().findFirst().orElse(null)).isEqualTo(header);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"REASON_UNSPECIFIED", "UNRECOGNIZED", "INTERNAL"})
    void noRefusalLooksLikeAFault(Reason reason) {
        assertThat(Problem.of(new Refusal(reason, "No.")).status()).isNotEqualTo(500);
    }

    @Test
    void theBodyHasTheReasonTheValuesAndTheTrace() {
        assertThat(Problem.of(Refusal.notFound("pool", "main")).body(new Trace("abc")))
                .isEqualTo(new JsonObject("""
                        {"title": "Not Found", "status": 404, "reason": "NOT_FOUND",
                         "detail": "There is no pool 'main'.", "values": {"pool": "main"}, "traceId": "abc"}"""));
    }
}
