package io.tarn.agent.session;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import io.grpc.ChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.tarn.agent.AgentException;
import io.tarn.contracts.CertificatePin;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Which certificates prove a server to be the installation: those that have, or were signed by, a pinned public key.
 * With no pin, those that Java's own authorities have signed. Either way a certificate must name the host.
 */
public record Trust(List<String> pins) {
    public static final Trust SYSTEM = new Trust(List.of());

    public Trust {
        pins = List.copyOf(pins);
    }

    /** One pin, or several with commas. */
    public static Trust parse(String text) {
        List<String> pins = Splitter.on(',').trimResults().splitToList(text.toLowerCase(Locale.ROOT));
        for (String pin : pins) {
            if (!pin.matches("sha256:[0-9a-f]{64}")) {
                throw new AgentException("A pin is sha256: and 64 hexadecimal digits, as 'tarn up' prints it, not "
                        + Refusal.quote(pin) + ".");
            }
        }
        return new Trust(pins);
    }

    public static Trust pinning(X509Certificate certificate) {
        return new Trust(List.of(CertificatePin.of(certificate)));
    }

    /** Why a connection failed, if that was for its certificate. */
    public static Optional<String> objection(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(cause -> cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException)
                .findFirst()
                .map(cause -> cause instanceof Untrusted
                        ? String.valueOf(cause.getMessage())
                        : "its certificate is not for this name or address (" + cause.getMessage() + ")");
    }

    public boolean isPinned() {
        return !pins.isEmpty();
    }

    public ChannelCredentials channelCredentials() {
        return TlsChannelCredentials.newBuilder()
                .trustManager(new Checker(pins))
                .build();
    }

    public SSLSocketFactory sockets() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new Checker(pins)}, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return String.join(",", pins);
    }

    private static final class Untrusted extends CertificateException {
        private static final long serialVersionUID = 1;

        Untrusted(String clause, @Nullable Throwable cause) {
            super(clause, cause);
        }
    }

    /** Anyone can send the pinned certificate along, so it only anchors the usual check of the chain. */
    private record Checker(List<String> pins) implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            List<X509Certificate> anchors = Stream.of(chain)
                    .filter(certificate -> pins.contains(CertificatePin.of(certificate)))
                    .toList();
            if (!pins.isEmpty() && anchors.isEmpty()) {
                throw new Untrusted(
                        "its certificate does not match the pin, so it is another server or has a new key; ask its operator for the pin",
                        null);
            }
            try {
                validator(anchors).checkServerTrusted(chain, type);
            } catch (GeneralSecurityException | IOException e) {
                String cause = Throwables.getRootCause(e).getMessage();
                throw new Untrusted(
                        pins.isEmpty()
                                ? ("its certificate is not trusted here (%s); give --pin or TARN_PIN,"
                                                + " which 'tarn up' prints for its operator")
                                        .formatted(cause)
                                : "its certificate is not valid under the pinned key (" + cause + ")",
                        e);
            }
        }

        private static X509TrustManager validator(List<X509Certificate> anchors)
                throws GeneralSecurityException, IOException {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate anchor : anchors) {
                store.setCertificateEntry("pinned-" + store.size(), anchor);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(anchors.isEmpty() ? null : store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("Only servers are trusted.");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
