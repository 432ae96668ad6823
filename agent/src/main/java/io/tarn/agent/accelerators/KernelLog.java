package io.tarn.agent.accelerators;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tarn.agent.keeper.Scripts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows the kernel's log, in /dev/kmsg or in a file that a logger writes. For use by one thread. */
final class KernelLog {
    private static final int MOST_BYTES = 4 << 20;
    /** Priority, sequence number, microseconds since the boot, and the message. From 8 up, a program wrote it. */
    private static final Pattern RECORD = Pattern.compile("[0-7],(\\d{1,18}),(\\d{1,18}),[^;]*;(.*)");

    private final Path path;
    private final Scripts scripts;
    private final InstantSource clock;
    private final Instant boot;
    private boolean begun;
    private long nextRecord;
    private long offset;
    private @Nullable Object file;

    KernelLog(Path path, Scripts scripts, InstantSource clock, Instant boot) {
        this.path = path;
        this.scripts = scripts;
        this.clock = clock;
        this.boot = boot;
    }

    Path path() {
        return path;
    }

    /** What has been logged since the last call, or for the first since the boot; oldest first. */
    List<Xid> news() throws IOException, InterruptedException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        List<Xid> news = attributes.isRegularFile() ? fromFile(attributes) : fromDevice();
        begun = true;
        return news;
    }

    private List<Xid> fromDevice() throws IOException, InterruptedException {
        Process reader = scripts.start("kmsg.pl", path.toAbsolutePath().toString());
        String records;
        try (InputStream output = reader.getInputStream()) {
            reader.getOutputStream().close();
            records = new String(output.readAllBytes(), ISO_8859_1);
        }
        if (reader.waitFor() != 0) {
            throw new IOException(records.strip());
        }
        List<Xid> news = new ArrayList<>();
        for (String line : records.lines().toList()) {
            Matcher record = RECORD.matcher(line);
            if (record.matches() && Long.parseLong(record.group(1)) >= nextRecord) {
                nextRecord = Long.parseLong(record.group(1)) + 1;
                // The log's clock drifts from the wall's, so it dates only what was there before.
                Instant time = begun ? clock.instant() : boot.plus(Long.parseLong(record.group(2)), ChronoUnit.MICROS);
                Xid.in(record.group(3), time).ifPresent(news::add);
            }
        }
        return news;
    }

    private List<Xid> fromFile(BasicFileAttributes attributes) throws IOException {
        if (!Objects.equals(attributes.fileKey(), file) || attributes.size() < offset) {
            file = attributes.fileKey();
            offset = 0;
        }
        offset = Math.max(offset, attributes.size() - MOST_BYTES);
        String text;
        try (FileChannel channel = FileChannel.open(path)) {
            text = new String(Channels.newInputStream(channel.position(offset)).readNBytes(MOST_BYTES), ISO_8859_1);
        }
        String wholeLines = text.substring(0, text.lastIndexOf('\n') + 1);
        offset += wholeLines.length();
        Instant written =
                begun ? clock.instant() : attributes.lastModifiedTime().toInstant();
        return wholeLines
                .lines()
                .filter(line -> line.contains("NVRM: Xid"))
                .flatMap(line -> LogLine.xidIn(line, written).stream())
                .filter(xid -> !xid.time().isBefore(boot))
                .toList();
    }
}
