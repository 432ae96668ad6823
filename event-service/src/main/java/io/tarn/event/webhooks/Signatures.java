package io.tarn.event.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.Base64;

/** The symmetric scheme of Standard Webhooks 1.0.0. */
final class Signatures {
    private static final String SECRET_PREFIX = "whsec_";
    private static final int KEY_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Signatures() {}

    static String newSecret() {
        byte[] key = new byte[KEY_BYTES];
        RANDOM.nextBytes(key);
        return SECRET_PREFIX + Base64.getEncoder().encodeToString(key);
    }

    /** The {@code webhook-signature} header. */
    static String sign(String secret, String id, long epochSecond, String payload) {
        byte[] key = Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length()));
        byte[] signature = Hashing.hmacSha256(key)
                .hashString(id + "." + epochSecond + "." + payload, UTF_8)
                .asBytes();
        return "v1," + Base64.getEncoder().encodeToString(signature);
    }
}
