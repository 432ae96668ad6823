package io.tarn.system.benchmarks.jobs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.IntStream;

/** Ports on 127.0.0.1. */
final class Loopback {
    private Loopback() {}

    /** Below the range of outgoing connections and of Tarn's own choices, so that they stay free. */
    static List<Integer> freePorts(int count) {
        return IntStream.range(14_000, 15_000)
                .filter(Loopback::isFree)
                .limit(count)
                .boxed()
                .toList();
    }

    static boolean isFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
