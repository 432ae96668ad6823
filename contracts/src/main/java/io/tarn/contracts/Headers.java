package io.tarn.contracts;

import io.grpc.Metadata;

/** The gRPC metadata that Tarn reads. Over REST the first three are HTTP headers. */
public final class Headers {
    public static final Metadata.Key<String> AUTHORIZATION = key("authorization");
    public static final Metadata.Key<String> IDEMPOTENCY_KEY = key("idempotency-key");
    public static final Metadata.Key<String> TRACEPARENT = key("traceparent");

    /** From the gateway to a service: {@code <pool id>/<version>} of the pool that the request names. */
    public static final Metadata.Key<String> POOL_SEEN = key("tarn-pool-seen");

    private Headers() {}

    private static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
