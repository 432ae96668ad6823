package io.tarn.system.faults.nemesis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A proxy from one loopback port to another. While it is cut it swallows what is sent, and neither side is told. */
public final class Link implements AutoCloseable {
    private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final int targetPort;
    private final AtomicInteger connections = new AtomicInteger();
    private boolean cut;

    public Link(int targetPort) throws IOException {
        this.targetPort = targetPort;
        threads.execute(this::accept);
    }

    public int port() {
        return entrance.getLocalPort();
    }

    /** How many it has accepted. */
    int connections() {
        return connections.get();
    }

    public synchronized void cut() {
        cut = true;
    }

    /** Connections that may have lost bytes are of no more use. */
    public synchronized void mend() {
        open.forEach(this::drop);
        cut = false;
    }

    private synchronized boolean isCut() {
        return cut;
    }

    private void accept() {
        while (!entrance.isClosed()) {
            try {
                join(entrance.accept());
            } catch (IOException closedOrTargetDown) {
                // The caller finds its connection closed.
            }
        }
    }

    private void join(Socket caller) throws IOException {
        connections.incrementAndGet();
        open.add(caller);
        try {
            Socket target = new Socket(InetAddress.getLoopbackAddress(), targetPort);
            open.add(target);
            threads.execute(() -> copy(caller, target));
            threads.execute(() -> copy(target, caller));
        } catch (IOException e) {
            drop(caller);
            throw e;
        }
    }

    private void copy(Socket from, Socket to) {
        byte[] bytes = new byte[16 << 10];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
                if (!isCut()) {
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
        } catch (IOException broken) {
            // As at its end.
        }
        drop(from);
        if (!isCut()) {
            drop(to);
        }
    }

    private void drop(Socket socket) {
        open.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        mend();
        threads.shutdown();
    }
}
