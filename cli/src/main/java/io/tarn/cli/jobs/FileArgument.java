package io.tarn.cli.jobs;

import io.tarn.cli.jobfiles.JobFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Reads {@code tarn job submit FILE} as {@code --file FILE}, so that options may follow a job file, although those that
 * follow a program are the program's. What comes after "--" is always a command.
 */
public final class FileArgument {
    static final String OPTION = "--file";

    private FileArgument() {}

    /** Any other command line is returned as it is. */
    public static ParseResult reread(ParseResult whole, Path folder) {
        ParseResult last = whole;
        while (last.hasSubcommand()) {
            last = last.subcommand();
        }
        if (!last.commandSpec().qualifiedName().matches("tarn job (run|submit)")
                || last.hasMatchedOption(OPTION)
                || last.isUsageHelpRequested()
                || !last.hasMatchedPositional(0)) {
            return whole;
        }
        List<String> words = new ArrayList<>(whole.originalArgs());
        int first =
                words.size() - last.matchedPositional(0).originalStringValues().size();
        if (words.get(first - 1).equals("--") || !JobFiles.isJobFile(folder, words.get(first))) {
            return whole;
        }
        words.set(first, OPTION + "=" + words.get(first));
        CommandLine tarn = whole.commandSpec().commandLine();
        try {
            return tarn.parseArgs(words.toArray(String[]::new));
        } catch (UnmatchedArgumentException unknown) {
            throw new ParameterException(
                    unknown.getCommandLine(), unknown.getMessage() + ". Put '--' before a script's own options.");
        }
    }
}
