package io.tarn.agent.session;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One thread, to which a session and its workload are confined. Once it is closed, tasks are dropped. */
public final class Loop implements AutoCloseable {
    private final ScheduledThreadPoolExecutor executor;
    private final Consumer<Throwable> failures;

    /** A step on the loop. */
    public interface Task {
        void run() throws IOException;
    }

    /** @param failures takes whatever a task throws */
    public Loop(String name, Consumer<Throwable> failures) {
        this.executor = new ScheduledThreadPoolExecutor(1, daemons(name), new ThreadPoolExecutor.DiscardPolicy());
        this.failures = failures;
        executor.setRemoveOnCancelPolicy(true);
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public static ThreadFactory daemons(String name) {
        return body -> {
            Thread thread = new Thread(body, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    public void execute(Task task) {
        executor.execute(guarded(task));
    }

    /** Returns what cancels it. */
    public Runnable after(Duration delay, Task task) {
        Future<?> scheduled = executor.schedule(guarded(task), delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    /** Now, and then again each time that the period has passed. */
    public void repeat(Duration period, Task task) {
        execute(() -> {
            task.run();
            after(period, () -> repeat(period, task));
        });
    }

    /** Waits for the tasks that are already due. */
    @Override
    public void close() {
        executor.shutdown();
        try {
            executor.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Runnable guarded(Task task) {
        return () -> {
            try {
                task.run();
            } catch (IOException | RuntimeException | Error e) {
                failures.accept(e);
            }
        };
    }
}
