package io.tarn.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.local.home.PrivateFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What {@code distribution/pack} makes. Each constant is the pattern of a file's name. */
public final class Archives {
    public static final String WHOLE = "tarn-.*-linux-.*\\.tar";
    public static final String AGENT = "tarn-agent-.*\\.tar";
    public static final String PROTOS = "tarn-protos-.*\\.tar";

    private Archives() {}

    /** As distribution/pom.xml decides it. Otherwise any archives there are left from an earlier build. */
    public static boolean arePacked() {
        boolean quick = System.getProperty("quick") != null;
        return !Boolean.parseBoolean(System.getProperty("archives.skip", Boolean.toString(quick)));
    }

    /** Returns the one folder that the archive holds. */
    public static Path unpack(String archive, Path folder) {
        List<Path> found = PrivateFiles.list(Installation.BUILT.resolve("distribution/target")).stream()
                .filter(file -> file.getFileName().toString().matches(archive))
                .toList();
        assertThat(found).as(archive).hasSize(1);
        List<String> tops = new Command(List.of("tar", "-xvf", found.get(0).toString()), Map.of(), folder)
                .succeeds()
                .lines()
                .map(entry -> entry.split("/", 2)[0])
                .distinct()
                .toList();
        assertThat(tops).hasSize(1);
        return folder.resolve(tops.get(0));
    }
}
