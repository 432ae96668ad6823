package io.tarn.event.webhooks;

import com.google.common.base.Throwables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jboss.logging.Logger;

/**
 * Makes one attempt. This is the only class of any service that may hold an HTTP client. It follows no redirect, and
 * keeps nothing of a reply but its status and {@code Retry-After}, so a webhook cannot be used to read from a host.
 */
@Singleton
final class WebhookSender {
    static final Duration DEADLINE = Duration.ofSeconds(15);

    private static final Logger LOG = Logger.getLogger(WebhookSender.class);

    /** The JDK's, which looks names up on threads of its own, never on an event loop. */
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();

    private final Clock clock;

    WebhookSender(Clock clock) {
        this.clock = clock;
    }

    /** Always gives an answer, within the deadline. */
    Uni<Answer> send(Destination destination, String secret, String id, String payload) {
        return Uni.createFrom()
                .completionStage(() -> http.sendAsync(
                        request(destination, secret, id, payload), HttpResponse.BodyHandlers.ofInputStream()))
                .map(this::read)
                // The request's own time-out does not cover looking the name up.
                .ifNoItem()
                .after(DEADLINE.plusSeconds(1))
                .failWith(() -> new HttpTimeoutException("No answer"))
                .onFailure()
                .recoverWithItem(failure -> Answer.none(explain(failure)));
    }

    private HttpRequest request(Destination destination, String secret, String id, String payload) {
        long now = clock.instant().getEpochSecond();
        return HttpRequest.newBuilder(URI.create(destination.url()))
                .timeout(DEADLINE)
                .header("content-type", "application/json")
                .header("user-agent", "Tarn")
                .header("webhook-id", id)
                .header("webhook-timestamp", Long.toString(now))
                .header("webhook-signature", Signatures.sign(secret, id, now, payload))
                .POST(HttpRequest.BodyPublishers.ofString(payload))
                .build();
    }

    private Answer read(HttpResponse<InputStream> response) {
        try {
            response.body().close();
        } catch (IOException e) {
            LOG.debug("A receiver's reply could not be closed", e);
        }
        return Answer.of(
                response.statusCode(),
                response.headers()
                        .firstValue("retry-after")
                        .map(header -> retryAfter(header, clock.instant()))
                        .orElse(Duration.ZERO));
    }

    /** Seconds, or an HTTP date. Anything else asks for nothing. */
    static Duration retryAfter(String header, Instant now) {
        if (header.matches("\\d{1,18}")) {
            return Duration.ofSeconds(Long.parseLong(header));
        }
        try {
            return Duration.between(
                    now,
                    ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant());
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }

    /** In words of our own: the client's messages can quote what the host sent. */
    private static String explain(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream().anyMatch(HttpTimeoutException.class::isInstance)) {
            return "The receiver did not answer in " + DEADLINE.toSeconds() + " seconds.";
        } else if (causes.stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "The host's name was not found.";
        } else if (causes.stream().anyMatch(SSLException.class::isInstance)) {
            return "TLS failed: the host must speak it, with a certificate for its name that event-service trusts.";
        } else if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
            return "The host took no connection.";
        } else if (failure instanceof IllegalArgumentException) {
            return "The host's address, or its answer, is malformed.";
        }
        return "The connection broke, or the answer was not HTTP.";
    }
}
