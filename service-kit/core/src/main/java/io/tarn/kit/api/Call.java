package io.tarn.kit.api;

import io.tarn.kit.access.Caller;
import java.util.Optional;

/**
 * What is known of a call besides its request. By the time a use case sees it, the caller has the method's permission.
 *
 * @param method the gRPC method's full name
 */
public record Call(
        String method, Caller caller, Trace trace, Optional<String> idempotencyKey, Optional<PoolSeen> poolSeen) {}
