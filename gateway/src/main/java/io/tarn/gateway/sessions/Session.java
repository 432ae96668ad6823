package io.tarn.gateway.sessions;

import io.tarn.gateway.identity.CodeFlow.Grant;
import io.vertx.core.json.JsonObject;
import java.time.Instant;

/**
 * What a signed-in browser's cookie holds.
 *
 * @param id stays the same when the refresh token is renewed
 */
record Session(String id, String refreshToken, Instant issued) {
    static final String COOKIE = "session";

    static Session of(String id, Grant grant) {
        return new Session(id, grant.refreshToken(), grant.issued());
    }

    static Session parse(JsonObject json) {
        return new Session(json.getString("id"), json.getString("refreshToken"), json.getInstant("issued"));
    }

    JsonObject json() {
        return JsonObject.of("id", id, "refreshToken", refreshToken, "issued", issued);
    }

    /** The cookie may be ahead of this replica, if another has renewed it. */
    Session orNewer(Grant grant) {
        return grant.issued().isAfter(issued) ? of(id, grant) : this;
    }
}
