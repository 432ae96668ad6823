package io.tarn.gateway;

import static io.tarn.kit.testing.TestServers.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Suppliers;
import io.grpc.Status;
import io.quarkus.test.common.QuarkusTestResource;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** The gateway between real Keycloak and fake services, with one project's people and a new pool for each test. */
@QuarkusTestResource(ServicePorts.class)
@Timeout(120)
abstract class GatewayFixture {
    static final String PROJECT = uniqueName("lab");

    private static final Supplier<Client> ADMIN =
            Suppliers.memoize(() -> new Client(TestServers.shared().platformAdminToken()));
    private static final Supplier<Client> OPERATOR = Suppliers.memoize(() -> holderOf("operator"));

    final String pool = uniqueName("pool");
    final String poolPath = "/v1/projects/" + PROJECT + "/pools/" + pool;

    @Inject
    FakeServices services;

    @BeforeEach
    void resetServices() {
        services.reset();
    }

    static Client admin() {
        return ADMIN.get();
    }

    static Client operator() {
        return OPERATOR.get();
    }

    static Client holderOf(String role) {
        return new Client(TestServers.shared().token(uniqueName(role), PROJECT, role));
    }

    static Refusal assertRefused(ThrowingCallable call, Status.Code code, Reason reason) {
        Throwable failure = catchThrowable(call);
        assertThat(Status.fromThrowable(failure).getCode()).as("%s", failure).isEqualTo(code);
        Refusal refusal = Refusal.in(failure).orElseThrow();
        assertThat(refusal.reason()).isEqualTo(reason);
        return refusal;
    }
}
