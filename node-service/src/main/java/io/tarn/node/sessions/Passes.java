package io.tarn.node.sessions;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Runs one pass at a time. Any number of requests that come meanwhile, from any thread, cause one more. */
public final class Passes {
    private final Consumer<Runnable> pass;
    private final AtomicInteger requests = new AtomicInteger();

    /** @param pass is given what to call once it is over; until it does, no other begins */
    public Passes(Consumer<Runnable> pass) {
        this.pass = pass;
    }

    public void request() {
        if (requests.getAndIncrement() == 0) {
            run();
        }
    }

    private void run() {
        int served = requests.get();
        pass.accept(() -> {
            if (requests.addAndGet(-served) > 0) {
                run();
            }
        });
    }
}
