package io.tarn.cli.api;

import io.tarn.agent.session.Trust;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.contracts.Refusal;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/** Where an installation's gateway listens. Two spellings of one address are equal. */
public record Address(boolean secure, String host, int port) {
    /** With no scheme, a loopback host is plain HTTP and any other is HTTPS. */
    public static Address parse(String text) {
        String spelt = text.strip().toLowerCase(Locale.ROOT);
        try {
            URI uri = new URI(spelt.contains("://") ? spelt : "//" + spelt);
            String host = uri.getHost();
            String scheme = uri.getScheme();
            if (host == null
                    || uri.getUserInfo() != null
                    || uri.getPort() > 65535
                    || uri.getPath().length() > 1
                    || !(scheme == null || scheme.equals("http") || scheme.equals("https"))) {
                throw unreadable(text);
            }
            boolean secure = scheme == null ? !isLoopback(host) : scheme.equals("https");
            return new Address(secure, host, uri.getPort() >= 0 ? uri.getPort() : secure ? 443 : 80);
        } catch (URISyntaxException e) {
            throw unreadable(text);
        }
    }

    private static Failure unreadable(String text) {
        return Failure.usage("An address looks like http://127.0.0.1:8080, not " + Refusal.quote(text) + ".");
    }

    private static boolean isLoopback(String host) {
        return host.equals("localhost") || host.equals("[::1]") || host.matches("127(\\.\\d+){3}");
    }

    public URI uri() {
        return URI.create(toString());
    }

    /** For naming what a home keeps for this installation. */
    public String fileName() {
        return host + "_" + port;
    }

    /** What to tell someone whose call to this installation found no one there. */
    public Refusal unreachable(Throwable cause) {
        Optional<String> objection = Trust.objection(cause);
        if (objection.isPresent()) {
            return new Refusal(Reason.UNAVAILABLE, "Nothing was sent to " + this + ": " + objection.get() + ".");
        }
        return new Refusal(
                Reason.UNAVAILABLE,
                isLoopback(host) && cause instanceof ConnectException
                        ? "Tarn is not running at " + this + ". Start it with 'tarn up'."
                        : "Tarn does not answer at " + this + ": " + cause.getMessage() + ".");
    }

    @Override
    public String toString() {
        return (secure ? "https://" : "http://") + host + ":" + port;
    }
}
