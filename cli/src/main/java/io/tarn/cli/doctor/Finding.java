package io.tarn.cli.doctor;

/** Something that is wrong. Its fields are the JSON's. */
record Finding(Check check, String problem, String remedy) {
    enum Check {
        PROCESS,
        DISK,
        CERTIFICATE,
        SERVICE,
        KAFKA,
        OUTBOX,
        CONSUMER_LAG,
        DEAD_LETTERS,
        CLOCK,
        MACHINE
    }
}
