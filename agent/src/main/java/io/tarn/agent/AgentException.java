package io.tarn.agent;

/** Something that the operator has to put right. The message is a plain sentence for them. */
public class AgentException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AgentException(String message) {
        super(message);
    }

    public AgentException(String message, Throwable cause) {
        super(message, cause);
    }
}
