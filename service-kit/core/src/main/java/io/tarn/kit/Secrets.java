package io.tarn.kit;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;

/** Random ids and secrets, and the digests by which secrets are stored. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final BaseEncoding TEXT =
            BaseEncoding.base32Hex().lowerCase().omitPadding();

    private Secrets() {}

    /** Lowercase letters and digits, five bits each. */
    public static String random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return TEXT.encode(bytes).substring(0, length);
    }

    public static String digest(String text) {
        return Hashing.sha256().hashString(text, StandardCharsets.UTF_8).toString();
    }

    public static String digest(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }
}
