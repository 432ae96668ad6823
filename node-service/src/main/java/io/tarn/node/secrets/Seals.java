package io.tarn.node.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.quarkus.runtime.Startup;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Encrypts secrets with AES-256-GCM. A sealed value opens only under the id that it was sealed for. */
@Startup
@Singleton
final class Seals {
    private static final int SHORTEST_KEY = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final SecureRandom random = new SecureRandom();
    private final Optional<String> key;

    Seals(@ConfigProperty(name = "tarn.secrets-key") Optional<String> key) {
        this.key = key.map(String::strip);
        if (this.key.filter(text -> text.length() < SHORTEST_KEY).isPresent()) {
            throw new IllegalArgumentException(
                    "TARN_SECRETS_KEY must be random text of at least " + SHORTEST_KEY + " characters.");
        }
    }

    byte[] seal(String id, String value) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            return Bytes.concat(nonce, cipher(Cipher.ENCRYPT_MODE, id, nonce).doFinal(value.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime cannot encrypt with AES-GCM", e);
        }
    }

    /** Empty if it was sealed with another key, or for another id. */
    Optional<String> open(String id, byte[] sealed) {
        try {
            return Optional.of(new String(
                    cipher(Cipher.DECRYPT_MODE, id, sealed).doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES),
                    UTF_8));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    /** Tells values apart, and without the key is no help in guessing one. */
    String fingerprint(String value) {
        return keyed("fingerprint " + value).toString();
    }

    private Cipher cipher(int mode, String id, byte[] nonceFirst) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(keyed("seal").asBytes(), "AES"),
                new GCMParameterSpec(TAG_BITS, nonceFirst, 0, NONCE_BYTES));
        cipher.updateAAD(id.getBytes(UTF_8));
        return cipher;
    }

    private HashCode keyed(String text) {
        String known = key.orElseThrow(() -> new Refusal(
                Reason.NO_SECRETS_KEY,
                "This installation has no key for secrets. Its operator must give node-service TARN_SECRETS_KEY."));
        return Hashing.hmacSha256(known.getBytes(UTF_8)).hashString(text, UTF_8);
    }
}
