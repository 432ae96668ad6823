package io.tarn.system.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The limit: the same jobs, eight at a time, with no queue and no record. */
final class Xargs implements Contender {
    private OutputStream lines = OutputStream.nullOutputStream();

    @Override
    public String name() {
        return "xargs, the limit";
    }

    @Override
    public Role role() {
        return Role.LIMIT;
    }

    @Override
    public Map<String, ProcessHandle> start(Workspace workspace) throws IOException {
        lines = workspace
                .start("xargs", Programs.isolated(Map.of(), "xargs", "-r", "-P8", "-n1", "-d\\n", "sh", "-c"))
                .getOutputStream();
        return workspace.daemons();
    }

    @Override
    public List<Client> connect(int clients) {
        return Collections.nCopies(clients, new Client() {
            @Override
            public void submit(String script) throws IOException {
                lines.write((script + "\n").getBytes(UTF_8));
                lines.flush();
            }

            @Override
            public void close() {
                // The pipe is shared, and ends with the process.
            }
        });
    }

    @Override
    public boolean isIdle() {
        return true;
    }
}
