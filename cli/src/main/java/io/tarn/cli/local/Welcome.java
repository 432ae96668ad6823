package io.tarn.cli.local;

import io.tarn.agent.session.Trust;
import io.tarn.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The closing words of {@code up}.
 *
 * @param keycloak the embedded one's URL; empty where an existing one serves
 * @param certificate empty unless other machines are served
 * @param missingFromPath the folder of the tarn script, unless the shell finds that by its name
 * @param demo what to try on the simulated fleet; empty without one
 */
record Welcome(
        String address,
        Optional<String> keycloak,
        Optional<Certificate> certificate,
        Path passwordFile,
        Optional<Path> missingFromPath,
        List<String> demo) {
    record Certificate(Path file, Trust pin) {}

    static Optional<Path> missingFromPath(Path scriptFolder, Shell shell) {
        Optional<Path> found = Stream.of(shell.variable("PATH").orElse("").split(":", -1))
                .map(folder -> shell.folder().resolve(folder).resolve("tarn"))
                .filter(Files::isRegularFile)
                .findFirst();
        try {
            return found.isPresent() && Files.isSameFile(found.get(), scriptFolder.resolve("tarn"))
                    ? Optional.empty()
                    : Optional.of(scriptFolder);
        } catch (IOException e) {
            return Optional.of(scriptFolder);
        }
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("", "Tarn is running. Open the console at " + address + "/"));
        lines.add(
                keycloak.isPresent()
                        ? "Sign in as admin, whose first password is in " + passwordFile
                        : "Sign in as a person of your Keycloak realm.");
        if (!demo.isEmpty()) {
            lines.addAll(List.of("", "Try these on the simulated fleet:"));
            demo.forEach(line -> lines.add("  " + line));
        }
        lines.add("");
        lines.add("This command is signed in as platform-admin, in project " + PoolPlan.PROJECT
                + "; 'tarn login' signs it in as a person.");
        lines.add("Add people with 'tarn user create'"
                + keycloak.map(server -> ", or at " + server + "/admin/tarn/console")
                        .orElse("."));
        certificate.ifPresent(served -> lines.addAll(List.of(
                "",
                "Its certificate, for browsers, is " + served.file(),
                "On another machine, sign in with:",
                "  tarn login --address " + address + " --pin " + served.pin(),
                "'tarn machine join-command' prints the line that makes it a machine of Tarn's.")));
        missingFromPath.ifPresent(folder -> lines.addAll(List.of(
                "",
                "To run it as 'tarn':",
                "  export PATH='" + folder.toString().replace("'", "'\\''") + "':$PATH")));
        if (demo.isEmpty()) {
            lines.addAll(List.of(
                    "",
                    "Try next:",
                    "  tarn job run --pool local -- sh -c 'echo hi; exit 3'",
                    "  tarn node list --pool local",
                    "  tarn machine simulate --flavor sim-gpu --count 4 --gpus 8"));
        }
        return lines;
    }
}
