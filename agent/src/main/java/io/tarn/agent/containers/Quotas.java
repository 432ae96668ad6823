package io.tarn.agent.containers;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Tells whether an engine's storage can limit what a container writes. */
final class Quotas {
    private Quotas() {}

    /** @param mounts the lines of /proc/self/mounts, in which a later one hides an earlier */
    static boolean areKept(String driver, Path root, List<String> mounts) {
        return Set.of("overlay", "overlay2").contains(driver)
                && mounts.stream()
                        .map(line -> line.split(" ", -1))
                        .filter(fields -> root.startsWith(fields[1].replace("\\040", " ")))
                        .reduce((earlier, later) -> later)
                        .filter(fields -> fields[2].equals("xfs"))
                        .filter(fields -> List.of(fields[3].split(",", -1)).contains("prjquota"))
                        .isPresent();
    }
}
