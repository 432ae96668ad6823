package io.tarn.cli.jobs;

import io.tarn.api.v1.SubmitJobRequestOrBuilder;
import io.tarn.contracts.Refusal;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** Warnings about submissions that are valid, and seldom what was meant. */
final class Slips {
    private Slips() {}

    /** The command names a file of this folder, and the job will start in an empty one. */
    static Optional<String> unsentFile(SubmitJobRequestOrBuilder request, Path folder) {
        List<String> words = request.getCommandList();
        if (words.isEmpty()
                || !request.getWorkdir().isEmpty()
                || !request.getUpload().isEmpty()
                || !request.getImage().isEmpty()) {
            return Optional.empty();
        }
        boolean fromPath = request.getScript().isEmpty() && !words.get(0).contains("/");
        return words.stream()
                .skip(fromPath ? 1 : 0)
                .filter(word -> !word.startsWith("/") && new File(folder.toFile(), word).isFile())
                .findFirst()
                .map(word -> "warning: " + Refusal.quote(word)
                        + " is a file here, but the job starts in an empty folder. Send this one with '--upload .'.");
    }

    /** Options may follow a job file, but not its first argument. */
    static Optional<String> strayOption(List<String> arguments, CommandSpec command) {
        if (command.root().commandLine().getParseResult().originalArgs().contains("--")) {
            return Optional.empty();
        }
        return arguments.stream()
                .map(word -> word.split("=", 2)[0])
                .filter(word -> word.startsWith("--") && command.optionsMap().containsKey(word))
                .findFirst()
                .map(option -> "warning: " + option
                        + " follows an argument, so it goes to the job. Put tarn's options before the arguments.");
    }
}
