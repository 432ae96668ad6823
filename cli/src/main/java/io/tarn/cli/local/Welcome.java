package io.tarn.cli.local;

import io.tarn.agent.session.Trust;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The closing words of {@code up}.
 *
 * @param keycloak the embedded one's URL; empty where an existing one serves
 * @param certificate empty unless other machines are served
 * @param demo what to try on the simulated fleet; empty without one
 */
record Welcome(
        String address,
        Optional<String> keycloak,
        Optional<Certificate> certificate,
        Path passwordFile,
        List<String> demo) {
    record Certificate(Path file, Trust pin) {}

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
                + "; './tarn login' signs it in as a person.");
        keycloak.ifPresent(server -> lines.add("Add people at " + server + "/admin/tarn/console"));
        certificate.ifPresent(served -> lines.addAll(List.of(
                "",
                "Its certificate, for browsers, is " + served.file(),
                "On another machine, sign in with:",
                "  tarn login --address " + address + " --pin " + served.pin(),
                "'tarn machine join-command' prints the line that makes it a machine of Tarn's.")));
        if (demo.isEmpty()) {
            lines.addAll(List.of(
                    "",
                    "Try next:",
                    "  ./tarn job run --pool local -- sh -c 'echo hi; exit 3'",
                    "  ./tarn node list --pool local",
                    "  ./tarn machine simulate --flavor sim-gpu --count 4 --gpus 8"));
        }
        return lines;
    }
}
