package io.tarn.system;

import static io.tarn.system.harness.Installation.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final Path README = CHECKOUT.resolve("README.md").normalize();
    private static final Pattern FENCED = Pattern.compile("(?ms)^```.*?^```");
    private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)#\\s]*)(?:#([^)\\s]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    /** A link within the checkout. Its anchor is empty if it leads to a whole file. */
    private record Link(Path file, String anchor) {}

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>(brokenLinks(README));
        for (Path page : pages()) {
            broken.addAll(brokenLinks(page));
        }

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(links(README)).extracting(Link::file).containsAll(pages());
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                # A node's `way`
                [good](#a-nodes-way), [good](page.md#a-nodes-way), [outside](https://example.com/gone.md)
                [bad](gone.md), [bad](#comment)
                ```sh
                # comment
                ```
                """);

        assertThat(brokenLinks(page)).containsExactly("page.md -> gone.md#", "page.md -> page.md#comment");
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(README.resolveSibling("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Link link : links(page)) {
            if (!Files.exists(link.file())
                    || !(link.anchor().isEmpty() || anchors(link.file()).contains(link.anchor()))) {
                broken.add(
                        "%s -> %s#%s".formatted(page.getFileName(), link.file().getFileName(), link.anchor()));
            }
        }
        return broken;
    }

    private static List<Link> links(Path page) throws IOException {
        return LINK.matcher(prose(page))
                .results()
                .map(link -> new Link(
                        link.group(1).isEmpty()
                                ? page
                                : page.resolveSibling(link.group(1)).normalize(),
                        link.group(2) == null ? "" : link.group(2)))
                .toList();
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return FENCED.matcher(Files.readString(page)).replaceAll("");
    }
}
