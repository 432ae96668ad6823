package io.tarn.local.home;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Why the installation cannot go on, in one sentence that is shown to the operator as it is. */
public final class LocalFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String sentence;

    public LocalFailure(String sentence) {
        this.sentence = sentence;
    }

    public LocalFailure(String sentence, Throwable cause) {
        super(cause);
        this.sentence = sentence;
    }

    /** Says what went wrong, and then the system's reason in plain words. */
    public static LocalFailure of(String what, IOException cause) {
        return new LocalFailure(what + ": " + reason(cause) + ".", cause);
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "there is no such file or folder";
        }
        if (cause instanceof AccessDeniedException denied) {
            return "permission is denied at " + denied.getFile();
        }
        if (cause instanceof FileAlreadyExistsException existing) {
            return existing.getFile() + " is in the way";
        }
        return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }

    @Override
    public String getMessage() {
        return sentence;
    }
}
