package io.tarn.local.processes;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A Java process sized for a small host. The JVM heeds the last of two options, so later ones override. */
public record Jvm(List<String> options) {
    public static Jvm withHeap(int mebibytes) {
        return new Jvm(List.of(
                "-Xmx" + mebibytes + "m",
                "-Xms" + Math.min(mebibytes / 2, 64) + "m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-UsePerfData",
                "-Dfile.encoding=UTF-8"));
    }

    /** With the quick compiler alone: for what must start soon and is off the path of jobs. */
    public Jvm quickToStart() {
        return with(List.of("-XX:TieredStopAtLevel=1"));
    }

    /** On a few cores the optimising compiler takes more from the jobs than it gives back: see docs/reference/performance.md. */
    public Jvm quickToStartOnSmallHost() {
        return Runtime.getRuntime().availableProcessors() <= 4 ? quickToStart() : this;
    }

    public Jvm with(List<String> more) {
        return new Jvm(Stream.concat(options.stream(), more.stream()).toList());
    }

    public Launch launch(List<String> arguments, Map<String, String> environment, Path folder) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Map<String, String> variables = new TreeMap<>(environment);
        // glibc otherwise keeps freed memory in eight arenas for each core.
        variables.put("MALLOC_ARENA_MAX", "2");
        return new Launch(
                Stream.of(List.of(java), options, arguments)
                        .flatMap(List::stream)
                        .toList(),
                variables,
                folder);
    }
}
