package io.tarn.gateway.forwarding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.wire.GrpcFrames;
import io.tarn.kit.api.Trace;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ReplicasTest {
    private final Vertx gateway = Vertx.vertx();
    private final Context loop = gateway.getOrCreateContext();
    private final Replica first = new Replica("first");
    private final Replica second = new Replica("second");
    private final Services services = servicesAt(first.address() + ", " + second.address());

    @AfterEach
    void stop() {
        List.of(first, second).forEach(Replica::stop);
        gateway.close();
    }

    @Test
    void aCallThatCannotConnectGoesToTheNextReplica() {
        first.stop();

        assertThat(whoAnswers()).isEqualTo("second");
    }

    @Test
    void aReplicaThatHangsIsLeftAndNotReturnedTo() {
        assertThat(whoAnswers()).isEqualTo("first");
        first.hang();

        assertThatThrownBy(this::whoAnswers).hasMessageContaining("pool-service does not answer");
        assertThat(whoAnswers()).isEqualTo("second");
        first.released.countDown();
        assertThat(whoAnswers()).isEqualTo("second");
    }

    @Test
    void aReplicaThatHangsBeforeItsFirstCallFailsNone() {
        first.hang();

        assertThat(whoAnswers()).isEqualTo("second");
    }

    @Test
    void withAllDownTheCallerIsToldToTryAgain() {
        first.stop();
        second.stop();

        assertThatThrownBy(this::whoAnswers).hasMessageContaining("pool-service does not answer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "", ":80", "host:eighty"})
    void aMalformedAddressIsNamed(String address) {
        assertThatThrownBy(() -> servicesAt("127.0.0.1:1," + address))
                .hasMessageEndingWith("_SERVICE must be host:port, or several with commas, and has '" + address + "'.");
    }

    private Services servicesAt(String addresses) {
        SmallRyeConfigBuilder config = new SmallRyeConfigBuilder();
        List.of("pool", "node", "job", "event")
                .forEach(service -> config.withDefaultValue("tarn." + service + "-service", addresses));
        return new Services(gateway, config.build());
    }

    /** With a deadline that no test waits for, so that only the gateway's pings end a call that hangs. */
    private String whoAnswers() {
        CompletableFuture<String> name = new CompletableFuture<>();
        loop.runOnContext(turn -> services.call(
                        ApiMethod.of(PoolServiceGrpc.getGetPoolMethod()),
                        new CallHeaders(Trace.start(), Optional.empty(), Optional.empty(), Optional.empty()),
                        GetPoolRequest.getDefaultInstance(),
                        Duration.ofHours(1))
                .subscribe()
                .with(pool -> name.complete(((Pool) pool).getName()), name::completeExceptionally));
        return name.join();
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    /** Answers every call with a pool that has its name. */
    private static final class Replica {
        private final Vertx vertx = Vertx.vertx();
        private final Context loop = vertx.getOrCreateContext();
        private final CountDownLatch released = new CountDownLatch(1);
        private final HttpServer server;

        Replica(String name) {
            CompletableFuture<HttpServer> listening = new CompletableFuture<>();
            loop.runOnContext(turn -> vertx.createHttpServer()
                    .requestHandler(request -> request.response()
                            .putTrailer(GrpcFrames.STATUS, "0")
                            .end(GrpcFrames.frame(
                                    Pool.newBuilder().setName(name).build())))
                    .listen(0, "127.0.0.1")
                    .onComplete(listening::complete, listening::completeExceptionally));
            server = listening.join();
        }

        String address() {
            return "127.0.0.1:" + server.actualPort();
        }

        void hang() {
            CountDownLatch hanging = new CountDownLatch(1);
            loop.runOnContext(turn -> {
                hanging.countDown();
                Uninterruptibles.awaitUninterruptibly(released);
            });
            Uninterruptibles.awaitUninterruptibly(hanging);
        }

        void stop() {
            released.countDown();
            await(vertx.close());
        }
    }
}
