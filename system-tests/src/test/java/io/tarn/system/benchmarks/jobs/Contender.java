package io.tarn.system.benchmarks.jobs;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A system that runs jobs, each a line of shell. It is started once for each run, and the workspace stops it. */
interface Contender {
    /** How many jobs each system's one machine may run at once. */
    int SLOTS = 512;

    enum Role {
        TARN,
        PEER,
        LIMIT
    }

    /** One user's connection, used by one thread. */
    interface Client extends Closeable {
        /** Returns once the job is accepted. */
        void submit(String script) throws IOException;
    }

    String name();

    Role role();

    /** False with settings that hold jobs back in order to start them together. */
    default boolean startsJobsAtOnce() {
        return true;
    }

    /** Returns its processes by name, once it can run a job. */
    Map<String, ProcessHandle> start(Workspace workspace) throws Exception;

    List<Client> connect(int clients) throws Exception;

    /** Whether it counts every job as ended. */
    boolean isIdle() throws Exception;
}
