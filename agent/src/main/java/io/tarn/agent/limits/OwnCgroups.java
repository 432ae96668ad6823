package io.tarn.agent.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The folders of the cgroups that a process is in. */
final class OwnCgroups {
    /** The v2 tree is listed with no controller's name. */
    private static final String UNIFIED = "";

    private final Map<String, Path> byController = new HashMap<>();

    /** @param process its folder in /proc */
    OwnCgroups(Path process) {
        try {
            List<String> mounts = Files.readAllLines(process.resolve("mountinfo"), ISO_8859_1);
            for (String line : Files.readAllLines(process.resolve("cgroup"), ISO_8859_1)) {
                String[] fields = line.split(":", 3);
                for (String controller : fields[1].split(",", -1)) {
                    // A later mount hides an earlier one.
                    mounts.forEach(mount -> folder(mount, controller, fields[2])
                            .ifPresent(folder -> byController.put(controller, folder)));
                }
            }
        } catch (IOException e) {
            byController.clear();
        }
    }

    Optional<Path> unified() {
        return version1(UNIFIED);
    }

    Optional<Path> version1(String controller) {
        return Optional.ofNullable(byController.get(controller));
    }

    /** A container's mount shows only the part of the tree below its root, which is the fourth field. */
    private static Optional<Path> folder(String mount, String controller, String cgroup) {
        List<String> fields = List.of(mount.split(" ", -1));
        List<String> system = fields.subList(fields.indexOf("-") + 1, fields.size());
        boolean holdsIt = controller.equals(UNIFIED)
                ? system.get(0).equals("cgroup2")
                : system.get(0).equals("cgroup")
                        && List.of(system.get(2).split(",", -1)).contains(controller);
        if (!holdsIt || cgroup.startsWith("/..") || !Path.of(cgroup).startsWith(unescape(fields.get(3)))) {
            return Optional.empty();
        }
        return Optional.of(
                        unescape(fields.get(4)).resolve(unescape(fields.get(3)).relativize(Path.of(cgroup))))
                .filter(Files::isDirectory);
    }

    private static Path unescape(String field) {
        return Path.of(field.replace("\\040", " ").replace("\\134", "\\"));
    }
}
