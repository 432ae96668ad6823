package io.tarn.cli.options;

import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.output.Text;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The question before a step that cannot be undone, and the option that answers it beforehand. */
public final class Consent {
    @Option(
            names = {"-y", "--yes"},
            order = 55,
            description = "Go ahead without asking.")
    private boolean yes;

    public boolean isGiven() {
        return yes;
    }

    /** Returns only if the answer is yes. */
    public void require(Shell shell, String question) {
        if (yes) {
            return;
        }
        shell.err().print(Text.harmless(question) + " [y/N] ");
        shell.err().flush();
        Optional<String> answer = shell.keyboard().readLine();
        if (answer.isEmpty() || !shell.keyboard().isTerminal()) {
            shell.err().println();
        }
        if (answer.isEmpty()) {
            throw new Failure("No answer came on standard input, so nothing was done. Give --yes to go ahead unasked.");
        }
        if (!answer.get().strip().matches("(?i)y|yes")) {
            throw new Failure("Nothing was done.");
        }
    }
}
