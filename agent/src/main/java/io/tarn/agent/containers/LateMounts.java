package io.tarn.agent.containers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;

/** Whether keepers can make a machine's mounts once a container runs, when an image's links can mislead no runtime. */
final class LateMounts {
    private LateMounts() {}

    /**
     * Why the engine must make them.
     *
     * @param ownFiles where the engine mounts Tarn's own files, which a later mount would hide
     */
    static Optional<String> obstacle(String kernel, List<Mount> mounts, List<Path> ownFiles) {
        Scanner numbers = new Scanner(kernel).useDelimiter("\\D+");
        // The first with mount_setattr.
        if (numbers.nextInt() * 1000 + numbers.nextInt() < 5_012) {
            return Optional.of("Linux is older than 5.12");
        }
        for (Mount mount : mounts) {
            if (ownFiles.stream().anyMatch(file -> file.startsWith(mount.target()))) {
                return Optional.of("a mount covers " + mount.target());
            }
            Optional<Path> missing = placeInAnother(mount, mounts).filter(place -> !Files.exists(place));
            if (missing.isPresent()) {
                return Optional.of("the mount point " + missing.get() + " does not exist");
            }
        }
        return Optional.empty();
    }

    private static Optional<Path> placeInAnother(Mount inner, List<Mount> mounts) {
        return mounts.stream()
                .filter(outer -> !outer.equals(inner) && inner.target().startsWith(outer.target()))
                .max(Comparator.comparing(Mount::target))
                .map(outer -> outer.source().resolve(outer.target().relativize(inner.target())));
    }
}
