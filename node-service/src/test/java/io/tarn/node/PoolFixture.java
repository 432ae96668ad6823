package io.tarn.node;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.StatusRuntimeException;
import io.quarkus.test.common.http.TestHTTPResource;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a pool, and two days that it can skip before its tokens expire. */
abstract class PoolFixture {
    static final Fault HOT = Fault.newBuilder()
            .setKind(Fault.Kind.DEVICE_FAULT)
            .setAccelerator("1")
            .setMessage("Accelerator 1 is too hot.")
            .build();

    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    FakePool pool;

    @BeforeEach
    void makeAPool() {
        clock.skip(Duration.ofDays(-2));
        pool = new FakePool(ServiceProbe.of(url), clock);
        // What an earlier test heard of the gateway may lie in this one's future.
        pool.outage(Duration.ofSeconds(11));
    }

    @AfterEach
    void removeIt() {
        try {
            pool.close();
        } finally {
            clock.reset();
        }
    }

    /** Makes the calls at the same moment. A call that was admitted has no reason. */
    static List<Reason> race(List<Runnable> calls) {
        ExecutorService threads = Executors.newFixedThreadPool(calls.size());
        CountDownLatch start = new CountDownLatch(1);
        List<CompletableFuture<Reason>> outcomes = calls.stream()
                .map(call -> CompletableFuture.supplyAsync(
                        () -> {
                            Uninterruptibles.awaitUninterruptibly(start);
                            return outcomeOf(call);
                        },
                        threads))
                .toList();
        start.countDown();
        threads.shutdown();
        return outcomes.stream().map(CompletableFuture::join).toList();
    }

    static Reason outcomeOf(Runnable call) {
        try {
            call.run();
            return Reason.REASON_UNSPECIFIED;
        } catch (StatusRuntimeException e) {
            return Refusal.in(e).orElseThrow(() -> e).reason();
        }
    }
}
