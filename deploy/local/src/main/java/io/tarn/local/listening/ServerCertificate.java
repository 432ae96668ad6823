package io.tarn.local.listening;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.PrivateFiles;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The chain and the key with which a home serves other machines. The server's own certificate comes first. */
public record ServerCertificate(List<X509Certificate> chain, PrivateKey key) {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    /** Checks the operator's, or makes one, and puts it where the servers read it. */
    public static void install(Layout home, Listening listening, Instant now) throws InterruptedException {
        String chainFile = listening.certificate();
        String keyFile = listening.key();
        ServerCertificate certificate = chainFile == null || keyFile == null
                ? new SelfSigned(home).goodFor(listening, now)
                : operators(Path.of(chainFile), Path.of(keyFile), listening, now);
        String chain = Pem.certificates(certificate.chain());
        PrivateFiles.write(chainFile(home), chain);
        PrivateFiles.write(keyFile(home), Pem.key(certificate.key()) + chain);
    }

    public static Path chainFile(Layout home) {
        return home.root().resolve("certificate.pem");
    }

    /** The key and then the chain, as Kafka wants them. */
    public static Path keyFile(Layout home) {
        return home.secretFile("tls.pem");
    }

    /** The last of the installed chain: the one for clients to trust. */
    public static X509Certificate anchor(Layout home) {
        List<X509Certificate> chain = Pem.readCertificates(chainFile(home));
        return chain.get(chain.size() - 1);
    }

    /** When the first of the installed chain's certificates expires. */
    public static Instant expiry(Layout home) {
        return Pem.readCertificates(chainFile(home)).stream()
                .map(link -> link.getNotAfter().toInstant())
                .min(Instant::compareTo)
                .orElseThrow();
    }

    public static String anchorPem(Layout home) {
        return Pem.certificates(List.of(anchor(home)));
    }

    private static ServerCertificate operators(Path chainFile, Path keyFile, Listening listening, Instant now) {
        List<X509Certificate> chain = Pem.readCertificates(chainFile);
        ServerCertificate given = new ServerCertificate(chain, Pem.readKey(keyFile));
        if (!given.keyFits()) {
            throw new LocalFailure(
                    "The key in %s is not that of the first certificate in %s.".formatted(keyFile, chainFile));
        }
        for (int index = 0; index < chain.size(); index++) {
            X509Certificate link = chain.get(index);
            Instant from = link.getNotBefore().toInstant();
            Instant until = link.getNotAfter().toInstant();
            if (now.isBefore(from) || now.isAfter(until)) {
                throw new LocalFailure("Certificate %d in %s is valid from %s to %s, and so not now."
                        .formatted(index + 1, chainFile, from, until));
            }
            if (index > 0
                    && !link.getSubjectX500Principal()
                            .equals(chain.get(index - 1).getIssuerX500Principal())) {
                throw new LocalFailure("In %s, certificate %d must be the issuer of the one before it, and is %s."
                        .formatted(chainFile, index + 1, link.getSubjectX500Principal()));
            }
        }
        if (!given.isFor(listening)) {
            List<String> names = given.names(DNS_NAME);
            names.addAll(given.names(IP_ADDRESS));
            throw new LocalFailure("The certificate in %s is not for %s: its subject alternative names are %s."
                    .formatted(chainFile, listening.host(), names));
        }
        return given;
    }

    private boolean keyFits() {
        try {
            Signature signature =
                    Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(chain.get(0).getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException otherKind) {
            return false;
        }
    }

    boolean isFor(Listening listening) {
        String host = listening.host();
        return listening.hostIsAddress()
                ? names(IP_ADDRESS).stream().map(Listening::resolve).anyMatch(Listening.resolve(host)::equals)
                : names(DNS_NAME).contains(host) || names(DNS_NAME).contains(host.replaceFirst("^[^.]+", "*"));
    }

    private List<String> names(int type) {
        try {
            Collection<List<?>> all = chain.get(0).getSubjectAlternativeNames();
            List<String> names = new ArrayList<>();
            for (List<?> name : all == null ? List.<List<?>>of() : all) {
                if (name.get(0).equals(type)) {
                    names.add(name.get(1).toString().toLowerCase(Locale.ROOT));
                }
            }
            return names;
        } catch (GeneralSecurityException e) {
            throw new LocalFailure("The certificate's names cannot be read: " + e.getMessage() + ".", e);
        }
    }

    @Override
    public String toString() {
        return chain.get(0).getSubjectX500Principal().toString();
    }
}
