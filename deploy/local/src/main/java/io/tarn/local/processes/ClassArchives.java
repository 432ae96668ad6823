package io.tarn.local.processes;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Settings;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Class-data sharing. A Java process writes the classes that it loaded to an archive as it exits, and later starts
 * map them. Before each start the JVM itself judges the archive, so one that is damaged, or is of another JDK or
 * build, is only recorded again.
 */
public final class ClassArchives {
    private static final String SETTING = "TARN_LOCAL_CLASS_SHARING";
    private static final Path NOWHERE = Path.of("/dev/null");

    /** Debuggers, profilers and an operator's own sharing, all of which recording gets in the way of. */
    private static final Pattern EXCLUDING_OPTION = Pattern.compile(
            "-(agent|javaagent|Xrun|Xshare|XX:(StartFlightRecording|SharedArchiveFile|ArchiveClassesAtExit|AOT)).*");

    private final Path folder;
    private final boolean wanted;

    private ClassArchives(Layout home, boolean wanted) {
        this.folder = home.programs().resolve("classes");
        this.wanted = wanted;
    }

    public static ClassArchives of(Layout home, Settings settings) {
        String value = settings.get(SETTING).orElse("on");
        if (!List.of("on", "off").contains(value)) {
            throw new LocalFailure(SETTING + " is 'on' or 'off', and not '" + value + "'.");
        }
        return new ClassArchives(home, value.equals("on"));
    }

    static ClassArchives none(Layout home) {
        return new ClassArchives(home, false);
    }

    /** The same launch, using its archive or else recording one, where it can do either. */
    Launch applyTo(String name, Launch launch) throws InterruptedException {
        if (!wanted
                || !launch.command().get(0).endsWith("/bin/java")
                || launch.command().stream().anyMatch(EXCLUDING_OPTION.asMatchPredicate())) {
            return launch;
        }
        Path archive = folder.resolve(name + ".jsa");
        Launch using = with(launch, "-XX:SharedArchiveFile=" + archive);
        if (Files.exists(archive) && Files.exists(servedMark(name)) && loads(using, "-XX:+VerifySharedSpaces")) {
            return using;
        }
        PrivateFiles.delete(servedMark(name));
        PrivateFiles.delete(archive);
        PrivateFiles.folder(folder);
        // A JVM that cannot record, as without the JDK's own archive, refuses to start if it is asked to.
        return !archive.toString().contains(File.pathSeparator) && loads(launch, "-XX:+RecordDynamicDumpInfo")
                ? with(launch, "-XX:ArchiveClassesAtExit=" + archive, "-Xlog:cds*=off")
                : launch;
    }

    /** A process that ends before this has loaded too little for its archive to be kept. */
    void noteServing(String name) {
        if (wanted && !Files.exists(servedMark(name))) {
            try {
                PrivateFiles.write(servedMark(name), "");
            } catch (LocalFailure e) {
                Supervisor.log(e.getMessage());
            }
        }
    }

    private Path servedMark(String name) {
        return folder.resolve(name + ".served");
    }

    /** Makes the JVM and runs nothing in it. A truncated archive may crash it. */
    private static boolean loads(Launch launch, String option) throws InterruptedException {
        try {
            with(
                            launch,
                            option,
                            "-Xshare:on",
                            "-XX:+SuppressFatalErrorMessage",
                            "-XX:-CreateCoredumpOnCrash",
                            "--dry-run")
                    .complete("A trial start", NOWHERE, NOWHERE);
            return true;
        } catch (LocalFailure refused) {
            return false;
        }
    }

    private static Launch with(Launch launch, String... options) {
        List<String> command = new ArrayList<>(launch.command());
        command.addAll(1, List.of(options));
        return new Launch(command, launch.environment(), launch.folder());
    }
}
