package io.tarn.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.IgnoreNode;

/** The .gitignore rules in force in one folder: its own, then those of the folders around it. */
final class IgnoreRules {
    private record Level(Path folder, IgnoreNode rules) {}

    /** Innermost first, which is the order in which they overrule each other. */
    private final List<Level> levels;

    private IgnoreRules(List<Level> levels) {
        this.levels = levels;
    }

    /** What the repository around a folder says, up to but without the folder's own file. */
    static IgnoreRules around(Path folder) throws IOException {
        if (Files.exists(folder.resolve(".git"))) {
            return new IgnoreRules(List.of()).with(folder, gitFolder(folder).resolve("info/exclude"));
        }
        Path parent = folder.getParent();
        return parent != null && isInRepository(parent) ? around(parent).entering(parent) : new IgnoreRules(List.of());
    }

    IgnoreRules entering(Path folder) throws IOException {
        return with(folder, folder.resolve(".gitignore"));
    }

    boolean ignores(Path path, boolean isFolder) {
        if (path.endsWith(".git")) {
            return true;
        }
        for (Level level : levels) {
            Boolean ignored =
                    level.rules().checkIgnored(level.folder().relativize(path).toString(), isFolder);
            if (ignored != null) {
                return ignored;
            }
        }
        return false;
    }

    private IgnoreRules with(Path folder, Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return this;
        }
        String text = new String(Files.readAllBytes(file), UTF_8);
        if (text.indexOf(0) >= 0) {
            // Its rules would match nothing, and the files that they keep back would be sent.
            throw new Failure(
                    file + " is not UTF-8 text (UTF-16, perhaps), so git cannot read it either. Save it as UTF-8.");
        }
        IgnoreNode rules = new IgnoreNode();
        // Git skips a byte order mark; JGit does not.
        rules.parse(new ByteArrayInputStream(text.replaceFirst("^\\x{feff}", "").getBytes(UTF_8)));
        return new IgnoreRules(Stream.concat(Stream.of(new Level(folder, rules)), levels.stream())
                .toList());
    }

    private static boolean isInRepository(Path folder) {
        Path parent = folder.getParent();
        return Files.exists(folder.resolve(".git")) || (parent != null && isInRepository(parent));
    }

    /** In a linked work tree or a submodule, .git is a file that points to it. */
    private static Path gitFolder(Path root) throws IOException {
        Path git = root.resolve(".git");
        if (Files.isRegularFile(git)) {
            git = root.resolve(
                    Files.readString(git).replaceFirst("^gitdir:", "").strip());
        }
        Path common = git.resolve("commondir");
        return Files.isRegularFile(common)
                ? git.resolve(Files.readString(common).strip())
                : git;
    }
}
