package io.tarn.local.processes;

import java.io.IOException;
import java.util.List;

/** Something that the supervisor keeps running. Its methods are called from one thread. */
public interface Program {
    String name();

    /** The programs that must be serving before this one starts. They stop after it. */
    default List<String> needs() {
        return List.of();
    }

    /** False while it has nothing to do. Asked several times a second until it is true. */
    default boolean isWanted() {
        return true;
    }

    Launch launch();

    Probe probe();

    /** Runs before every start, so it does only what is not yet done. */
    default void prepare() throws IOException, InterruptedException {}

    /** Runs each time that the probe first passes. Returns false to be asked again shortly. */
    default boolean finishStart() {
        return true;
    }

    default String stopSignal() {
        return "TERM";
    }
}
