package io.tarn.cli.files;

import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Permissions as tar writes them. Set-id and sticky bits are never carried. */
final class Modes {
    private static final String ALL = "rwxrwxrwx";

    private Modes() {}

    static int bits(Set<PosixFilePermission> permissions) {
        return Integer.parseInt(
                PosixFilePermissions.toString(permissions)
                        .replaceAll("[rwx]", "1")
                        .replace('-', '0'),
                2);
    }

    static Set<PosixFilePermission> permissions(int bits) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < ALL.length(); i++) {
            text.append((bits & (0400 >> i)) == 0 ? '-' : ALL.charAt(i));
        }
        return PosixFilePermissions.fromString(text.toString());
    }
}
