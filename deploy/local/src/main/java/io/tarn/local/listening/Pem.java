package io.tarn.local.listening;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tarn.local.home.LocalFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Certificates and keys as text. One file may hold both. */
final class Pem {
    private static final String CERTIFICATE = "CERTIFICATE";
    private static final String KEY = "PRIVATE KEY";

    private Pem() {}

    /** At least one. */
    static List<X509Certificate> readCertificates(Path file) {
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            List<X509Certificate> chain = new ArrayList<>();
            for (byte[] block : blocks(file, CERTIFICATE)) {
                chain.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block)));
            }
            if (chain.isEmpty()) {
                throw new LocalFailure(file + " has no certificate in PEM, which starts with BEGIN CERTIFICATE.");
            }
            return chain;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new LocalFailure(file + " has a damaged certificate: " + e.getMessage() + ".", e);
        }
    }

    static PrivateKey readKey(Path file) {
        try {
            List<byte[]> keys = blocks(file, KEY);
            if (keys.size() != 1) {
                throw new LocalFailure(file + " must hold one key in PEM with no passphrase, which starts with BEGIN"
                        + " PRIVATE KEY. 'openssl pkey -in OLD -out NEW' makes that of any other.");
            }
            PKCS8EncodedKeySpec encoded = new PKCS8EncodedKeySpec(keys.get(0));
            try {
                return KeyFactory.getInstance("RSA").generatePrivate(encoded);
            } catch (InvalidKeySpecException notRsa) {
                return KeyFactory.getInstance("EC").generatePrivate(encoded);
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new LocalFailure("The key in " + file + " is damaged, or is neither RSA nor EC.", e);
        }
    }

    private static List<byte[]> blocks(Path file, String label) {
        try {
            return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END " + label + "-----")
                    .matcher(Files.readString(file, ISO_8859_1))
                    .results()
                    .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                    .toList();
        } catch (IOException e) {
            throw LocalFailure.of("The file " + file + " cannot be read", e);
        }
    }

    static String certificates(List<X509Certificate> chain) {
        try {
            StringBuilder text = new StringBuilder();
            for (X509Certificate certificate : chain) {
                text.append(block(CERTIFICATE, certificate.getEncoded()));
            }
            return text.toString();
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException(e);
        }
    }

    static String key(PrivateKey key) {
        return block(KEY, key.getEncoded());
    }

    private static String block(String label, byte[] bytes) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }
}
