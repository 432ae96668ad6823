package io.tarn.gateway.wire;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Failures;
import io.vertx.core.Future;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Sends a call's replies in some format. Each is asked for when the last has left; a caller who leaves cancels. */
public final class Replies implements Flow.Subscriber<Message> {
    private final Exchange exchange;
    private final Format format;
    private Flow.@Nullable Subscription subscription;

    public Replies(Exchange exchange, Format format) {
        this.exchange = exchange;
        this.format = format;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        this.subscription = subscription;
        exchange.response().closeHandler(closed -> cancel()).exceptionHandler(reset -> cancel());
        subscription.request(1);
    }

    @Override
    public void onNext(Message reply) {
        format.write(reply).onComplete(sent -> requireNonNull(subscription).request(1), broken -> cancel());
    }

    @Override
    public void onError(Throwable failure) {
        format.refuse(Failures.explain(failure, exchange.request().path(), exchange.trace()));
    }

    @Override
    public void onComplete() {
        format.end();
    }

    private void cancel() {
        requireNonNull(subscription).cancel();
        format.abandon();
    }

    /** How one response is written. */
    public interface Format {
        Future<Void> write(Message reply);

        void end();

        void refuse(Refusal refusal);

        /** The caller has gone. */
        default void abandon() {}
    }
}
