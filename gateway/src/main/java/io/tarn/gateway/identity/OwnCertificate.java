package io.tarn.gateway.identity;

import io.tarn.contracts.CertificatePin;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The chain with which the gateway serves TLS. */
@Singleton
final class OwnCertificate {
    private final String pin;

    OwnCertificate(@ConfigProperty(name = "tarn.tls.certificate") Optional<String> chain) {
        this.pin = chain.map(OwnCertificate::pinOfLast).orElse("");
    }

    /** Empty without TLS. */
    String pin() {
        return pin;
    }

    private static String pinOfLast(String file) {
        try (InputStream chain = Files.newInputStream(Path.of(file))) {
            return CertificateFactory.getInstance("X.509").generateCertificates(chain).stream()
                    .map(CertificatePin::of)
                    .reduce((earlier, later) -> later)
                    .orElseThrow(() -> new CertificateException("It is empty."));
        } catch (IOException | CertificateException e) {
            throw new IllegalArgumentException("TARN_TLS_CERTIFICATE must name a PEM file of certificates alone.", e);
        }
    }
}
