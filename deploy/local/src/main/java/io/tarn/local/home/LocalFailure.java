package io.tarn.local.home;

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

    @Override
    public String getMessage() {
        return sentence;
    }
}
