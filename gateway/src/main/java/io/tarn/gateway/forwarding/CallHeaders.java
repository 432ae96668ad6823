package io.tarn.gateway.forwarding;

import io.tarn.contracts.Headers;
import io.tarn.kit.api.PoolSeen;
import io.tarn.kit.api.Trace;
import io.vertx.core.MultiMap;
import java.util.Optional;

/** All that a service is told besides the request. No other header of a caller's gets through. */
public record CallHeaders(
        Trace trace, Optional<String> authorization, Optional<String> idempotencyKey, Optional<PoolSeen> poolSeen) {
    /** For a question that the gateway asks on the caller's behalf. */
    public CallHeaders withoutIdempotencyKey() {
        return new CallHeaders(trace, authorization, Optional.empty(), poolSeen);
    }

    public CallHeaders with(Optional<PoolSeen> pool) {
        return new CallHeaders(trace, authorization, idempotencyKey, pool);
    }

    void writeTo(MultiMap headers) {
        headers.set(Headers.TRACEPARENT.name(), trace.traceparent());
        authorization.ifPresent(token -> headers.set(Headers.AUTHORIZATION.name(), token));
        idempotencyKey.ifPresent(key -> headers.set(Headers.IDEMPOTENCY_KEY.name(), key));
        poolSeen.ifPresent(pool -> headers.set(Headers.POOL_SEEN.name(), pool.header()));
    }
}
