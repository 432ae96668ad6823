package io.tarn.cli.jobfiles;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.Failure;
import io.tarn.cli.output.Cells;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Tells job files from programs, and one kind of job file from another. */
public final class JobFiles {
    private static final int LARGEST = 1 << 20;
    private static final int LONGEST_NAME = 128;
    private static final Pattern DOCUMENT = Pattern.compile("(?is).*\\.(ya?ml|json)");
    private static final Pattern BATCH_SCRIPT = Pattern.compile("(?is).*\\.(sbatch|slurm|pbs)");
    private static final Pattern SHELL_SCRIPT = Pattern.compile("(?is).*\\.(ba)?sh");

    private JobFiles() {}

    /**
     * Whether the first word of a job's command line names a job file. A file that could be run stays a program, unless
     * it opens with directives.
     */
    public static boolean isJobFile(Path folder, String word) {
        Path file;
        try {
            file = folder.resolve(word);
        } catch (InvalidPathException noFile) {
            return false;
        }
        boolean named =
                DOCUMENT.matcher(word).matches() || BATCH_SCRIPT.matcher(word).matches();
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            return named;
        }
        byte[] head = head(file);
        String text = withUnixLines(decoded(head).orElseGet(() -> new String(head, ISO_8859_1)));
        if (Files.isExecutable(file)) {
            // Some file systems call every file executable.
            return (named && !text.startsWith("#!")) || (text.indexOf(0) < 0 && Directives.opensWithAny(text));
        }
        return named || (text.indexOf(0) < 0 && isScript(word, text));
    }

    public static JobFile read(String name, Submitter submitter) {
        Path file = submitter.folder().resolve(name);
        if (Files.isDirectory(file)) {
            throw Failure.usage(name + " is a folder, not a job file.");
        }
        byte[] bytes = head(file);
        if (bytes.length > LARGEST) {
            throw Failure.usage(name + " is larger than a job file may be, which is 1 MiB.");
        }
        String text = decoded(bytes)
                .filter(decoded -> decoded.indexOf(0) < 0)
                .orElseThrow(() -> Failure.usage(
                        name + ":" + firstUndecodedLine(bytes) + ": This is not UTF-8 text. Save the file as UTF-8."));
        try {
            return parse(String.valueOf(file.getFileName()), text, submitter);
        } catch (InvalidJobFile invalid) {
            throw Failure.usage(name + ":" + invalid.line() + ": " + invalid.getMessage());
        }
    }

    /** Fails only with {@link InvalidJobFile}. */
    static JobFile parse(String fileName, String written, Submitter submitter) {
        String text = withUnixLines(written);
        if (text.isBlank()) {
            throw new InvalidJobFile(1, "The file is empty.");
        }
        if (!isScript(fileName, text)) {
            if (fileName.toLowerCase(Locale.ROOT).endsWith(".json")) {
                Yaml.refuseJsonComments(text);
            }
            return JobDocument.read(text);
        }
        Draft draft = new Draft(text, submitter);
        draft.request().setName(Cells.shortened(fileName, LONGEST_NAME));
        Directives slurm = Directives.ofSlurm(text);
        Directives pbs = Directives.ofPbs(text);
        boolean onlyPbs = slurm.opening().isEmpty() && !pbs.opening().isEmpty();
        if (onlyPbs || (slurm.isEmpty() && (!pbs.isEmpty() || fileName.endsWith(".pbs")))) {
            pbs.warnOfIgnored(draft);
            PbsScript.read(pbs.opening(), draft);
        } else if (!slurm.isEmpty() || BATCH_SCRIPT.matcher(fileName).matches()) {
            slurm.warnOfIgnored(draft);
            pbs.opening().stream()
                    .findFirst()
                    .ifPresent(line ->
                            draft.warn(line.number(), "The #PBS lines are ignored, as the script has #SBATCH lines."));
            SlurmScript.read(slurm.opening(), draft);
        }
        return draft.finish();
    }

    private static boolean isScript(String fileName, String text) {
        if (text.startsWith("#!")) {
            return true;
        }
        return !DOCUMENT.matcher(fileName).matches()
                && (Directives.hasAny(text)
                        || BATCH_SCRIPT.matcher(fileName).matches()
                        || SHELL_SCRIPT.matcher(fileName).matches());
    }

    /** A lone carriage return ends a line only in a file that has no other kind of line end. */
    private static String withUnixLines(String text) {
        return text.contains("\n") ? text.replace("\r\n", "\n") : text.replace('\r', '\n');
    }

    private static long firstUndecodedLine(byte[] bytes) {
        return 1
                + new String(bytes, UTF_8)
                        .chars()
                        .takeWhile(character -> character != 0xfffd && character != 0)
                        .filter(character -> character == '\n')
                        .count();
    }

    /** One byte more than a job file may have, at most. */
    private static byte[] head(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(LARGEST + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As UTF-8, or as its byte order mark says. */
    private static Optional<String> decoded(byte[] bytes) {
        try {
            return Optional.of(IOUtils.toString(new YamlUnicodeReader(new ByteArrayInputStream(bytes))));
        } catch (CharacterCodingException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
