package io.tarn.gateway.identity;

import io.tarn.contracts.CertificatePin;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The chain with which the gateway serves TLS. */
@Singleton
final class OwnCertificate {
    private final String pin;

    OwnCertificate(@ConfigProperty(name = "tarn.tls.certificate") Optional<String> chain) {
        this.pin = chain.map(OwnCertificate::pinOfRoot).orElse("");
    }

    /** Empty without TLS, and for a chain with no self-signed certificate, whose keys a renewal may change. */
    String pin() {
        return pin;
    }

    private static String pinOfRoot(String file) {
        try (InputStream chain = Files.newInputStream(Path.of(file))) {
            return CertificateFactory.getInstance("X.509").generateCertificates(chain).stream()
                    .map(X509Certificate.class::cast)
                    .filter(certificate ->
                            certificate.getIssuerX500Principal().equals(certificate.getSubjectX500Principal()))
                    .map(CertificatePin::of)
                    .findFirst()
                    .orElse("");
        } catch (IOException | CertificateException e) {
            throw new IllegalArgumentException("TARN_TLS_CERTIFICATE must name a PEM file of certificates alone.", e);
        }
    }
}
