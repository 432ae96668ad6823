package io.tarn.cli.secrets;

import com.google.protobuf.ByteString;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.util.Optional;

/** Takes a secret's value from where no other user, and no shell's history, sees it. */
final class SecretInput {
    /** More than any secret may have, so that the installation names the limit. */
    private static final int MOST_READ_BYTES = 1 << 20;

    private SecretInput() {}

    static String ofVariable(Shell shell, String name) {
        return Optional.ofNullable(shell.environment().get(name))
                .orElseThrow(() -> Failure.usage("The variable " + Refusal.quote(name) + " is not set here."));
    }

    static String read(Shell shell, String name) throws IOException {
        if (shell.keyboard().isTerminal()) {
            return Optional.ofNullable(System.console())
                    .map(console -> console.readPassword("Value of %s: ", name))
                    .map(String::new)
                    .orElseThrow(() -> Failure.usage("No value was typed. Give it on standard input, as from a file."));
        }
        return text(ByteString.copyFrom(shell.keyboard().bytes().readNBytes(MOST_READ_BYTES)));
    }

    /** Less the byte order mark and the last line end that an editor, or {@code echo}, adds. */
    static String text(ByteString bytes) {
        if (bytes.size() < MOST_READ_BYTES && !bytes.isValidUtf8()) {
            throw Failure.usage("A secret is UTF-8 text. Encode anything else first, as with base64.");
        }
        return bytes.toStringUtf8().replaceFirst("\\A\uFEFF", "").replaceFirst("\\r?\\n\\z", "");
    }
}
