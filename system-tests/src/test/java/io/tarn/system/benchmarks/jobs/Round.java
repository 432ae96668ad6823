package io.tarn.system.benchmarks.jobs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A burst of jobs from all the clients, and then single jobs on the idle system. */
record Round(Contender contender, Workspace workspace, Map<String, ProcessHandle> processes) {
    private static final int CLIENTS = 8;

    /** Single jobs keep to a timetable, or they would fall in step with a scheduler that looks once a second. */
    private static final Duration BETWEEN_SINGLE_JOBS = Duration.ofMillis(270);

    record Result(Figures figures, String processorTime) {}

    Result measure(int jobs, int singleJobs) throws Exception {
        Marks marks = Marks.create(workspace.folder(), jobs);
        List<Contender.Client> clients = connect(CLIENTS);
        ProcessorTime before = ProcessorTime.of(processes);
        double began = Marks.now();
        submitTogether(clients, marks);
        double accepted = Marks.now();
        double lastStart = DoubleStream.of(starts(marks)).max().orElseThrow();
        String processorTime = ProcessorTime.of(processes).describeSince(before, jobs);

        double[] waits = contender.startsJobsAtOnce() ? waitsInMillis(singleJobs) : new double[0];
        return new Result(
                new Figures(
                        Figures.percentile(50, DoubleStream.of(waits)),
                        Figures.percentile(95, DoubleStream.of(waits)),
                        jobs / (lastStart - began),
                        contender.role() == Contender.Role.LIMIT ? Double.NaN : jobs / (accepted - began)),
                processorTime);
    }

    private List<Contender.Client> connect(int count) throws Exception {
        List<Contender.Client> clients = contender.connect(count);
        clients.forEach(workspace::atEnd);
        return clients;
    }

    private static void submitTogether(List<Contender.Client> clients, Marks marks) throws Exception {
        AtomicInteger next = new AtomicInteger();
        List<Callable<Contender.Client>> tasks = new ArrayList<>();
        for (Contender.Client client : clients) {
            tasks.add(() -> {
                for (int job = next.getAndIncrement(); job < marks.jobs(); job = next.getAndIncrement()) {
                    client.submit(marks.script(job));
                }
                return client;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(clients.size());
        try {
            for (Future<Contender.Client> task : threads.invokeAll(tasks)) {
                task.get().close();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof BenchmarkFailure failure ? failure : e;
        } finally {
            threads.shutdown();
        }
    }

    private double[] waitsInMillis(int jobs) throws Exception {
        Marks marks = Marks.create(workspace.folder(), jobs);
        double[] sent = new double[jobs];
        try (Contender.Client client = connect(1).get(0)) {
            long began = System.nanoTime();
            for (int job = 0; job < jobs; job++) {
                TimeUnit.NANOSECONDS.sleep(began + (job + 1) * BETWEEN_SINGLE_JOBS.toNanos() - System.nanoTime());
                sent[job] = Marks.now();
                client.submit(marks.script(job));
            }
        }
        double[] starts = starts(marks);
        return IntStream.range(0, jobs)
                .mapToDouble(job -> (starts[job] - sent[job]) * 1000)
                .toArray();
    }

    private double[] starts(Marks marks) throws Exception {
        workspace.await("every job has written to " + marks.file(), marks::areAllThere);
        workspace.await(contender.name() + " counts every job as ended", contender::isIdle);
        return marks.starts();
    }
}
