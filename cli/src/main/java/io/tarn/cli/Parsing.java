package io.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.jobs.FileArgument;
import io.tarn.cli.output.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.UnmatchedArgumentException;

/** How command lines are read, and how their failures are shown. */
final class Parsing {
    private Parsing() {}

    static CommandLine configure(CommandLine tarn, Shell shell) {
        configureEach(tarn);
        return tarn.setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setOut(new PrintWriter(shell.out(), true, UTF_8))
                .setErr(new PrintWriter(shell.err(), true, UTF_8))
                .setExecutionStrategy(parsed -> new RunLast().execute(FileArgument.reread(parsed, shell.folder())))
                .setParameterExceptionHandler((mistake, arguments) -> explain(mistake))
                .setExecutionExceptionHandler((thrown, command, parsed) -> {
                    Failure failure = Failure.of(thrown);
                    command.getErr().println("tarn: " + Text.harmless(failure.getMessage()));
                    return failure.exitCode();
                });
    }

    private static void configureEach(CommandLine command) {
        command.getCommandSpec()
                .usageMessage()
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(100)
                .longOptionsMaxWidth(30)
                .descriptionHeading("%n")
                .parameterListHeading("%nArguments:%n")
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n");
        // In "job run python train.py --name x", the options after the program are the program's.
        command.setStopAtPositional(command.getCommandSpec().positionalParameters().stream()
                .anyMatch(parameter -> parameter.paramLabel().equals("COMMAND")));
        command.getSubcommands().values().forEach(Parsing::configureEach);
    }

    private static int explain(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        if ("Missing required subcommand".equals(mistake.getMessage())) {
            command.usage(err);
            return Failure.USAGE;
        }
        String problem = String.valueOf(mistake.getMessage());
        if (mistake instanceof UnmatchedArgumentException unmatched) {
            if (!unmatched.isUnknownOption() && !command.getSubcommands().isEmpty()) {
                problem = "Unknown command: '" + unmatched.getUnmatched().get(0) + "'";
            }
            List<String> suggestions = unmatched.getSuggestions();
            Optional<String> advice = unmatched.getUnmatched().stream()
                    .findFirst()
                    .flatMap(word -> Habits.advice(command.getCommandSpec().qualifiedName(), word));
            if (advice.isPresent()) {
                problem += ". " + advice.get();
            } else if (!suggestions.isEmpty()) {
                problem += ". Did you mean "
                        + String.join(" or ", suggestions.stream().limit(3).toList()) + "?";
            }
        }
        err.println("tarn: " + Text.harmless(problem));
        err.println("Run '" + command.getCommandSpec().qualifiedName() + " --help' for usage.");
        return Failure.USAGE;
    }
}
