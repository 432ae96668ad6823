package io.tarn.agent;

import java.nio.file.Path;

/** Another agent or simulator holds the state folder's lock. */
public final class FolderInUseException extends AgentException {
    private static final long serialVersionUID = 1;

    public FolderInUseException(Path folder) {
        super("Another agent is using the state folder " + folder + ". Stop it, or give this one a folder of its own.");
    }
}
