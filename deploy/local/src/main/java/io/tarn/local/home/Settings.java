package io.tarn.local.home;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The TARN_* settings of an installation: those of its settings file, overridden by the environment's. */
public record Settings(Map<String, String> values) {
    private static final Pattern LINE = Pattern.compile("(?i)(?:export\\s+)?(TARN_[A-Z0-9_]+)\\s*=(.*)");
    private static final Pattern QUOTED = Pattern.compile("\\s*(['\"])(.*?)\\1(?:\\s+#.*)?");

    /** A # inside double quotes, as in a JAAS line's password, starts no comment. */
    private static final Pattern COMMENTED = Pattern.compile("((?:[^\"\\s]++|\"[^\"]*+\"|\\s++(?!#))*+)\\s+#.*");

    public Settings {
        values = Map.copyOf(values);
    }

    /** The file may hold passwords, so it is made, and kept, for its owner alone. */
    public static Settings read(Layout home, Map<String, String> environment) {
        PrivateFiles.keepPrivate(home.settings(), "# One TARN_NAME=value a line: see docs/reference/running.md.\n");
        return parse(
                PrivateFiles.read(home.settings()).orElse(""), home.settings().toString(), environment);
    }

    static Settings parse(String text, String source, Map<String, String> environment) {
        Map<String, String> values = new TreeMap<>();
        List<String> lines =
                text.replaceFirst("^\uFEFF", "").lines().map(String::strip).toList();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = "Line " + (index + 1) + " of " + source;
            if (line.contains("\u00A0")) {
                throw new LocalFailure(
                        place + " has a no-break space, as text from a web page may: retype its spaces.");
            }
            if (line.contains("\0")) {
                throw new LocalFailure(place + " has a NUL character: save the file as UTF-8 text.");
            }
            Matcher setting = LINE.matcher(line);
            if (!setting.matches()) {
                throw new LocalFailure(place + " is not of the form TARN_NAME=value.");
            }
            values.put(setting.group(1).toUpperCase(Locale.ROOT), value(setting.group(2), place));
        }
        environment.forEach((name, value) -> {
            if (name.startsWith("TARN_")) {
                values.put(name, value);
            }
        });
        values.values().removeIf(String::isEmpty);
        return new Settings(values);
    }

    private static String value(String text, String place) {
        Matcher quoted = QUOTED.matcher(text);
        if (quoted.matches()) {
            return quoted.group(2);
        }
        if (text.strip().matches("['\"\u2018\u201C].*")) {
            throw new LocalFailure(place + " has a value that starts with a quote but is not in a pair of plain ones.");
        }
        Matcher commented = COMMENTED.matcher(text);
        return (commented.matches() ? commented.group(1) : text).strip();
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** A setting that must be there because another is. */
    public String neededBy(String other, String name) {
        return get(name).orElseThrow(() -> new LocalFailure(other + " is set, so " + name + " must be set too."));
    }

    /** The items of a comma-separated setting. */
    public List<String> list(String name) {
        return split(name, "\\s*,\\s*");
    }

    /** How many processes each of the four services has. With more, the embedded PostgreSQL could lack connections. */
    public int replicas() {
        String count = get("TARN_LOCAL_REPLICAS").orElse("1");
        if (!count.matches("[1-3]")) {
            throw new LocalFailure("TARN_LOCAL_REPLICAS must be 1, 2 or 3, and is '" + count + "'.");
        }
        return Integer.parseInt(count);
    }

    /** The operator's JVM options for one process, as in TARN_JVM_OPTIONS_JOB_SERVICE. */
    public List<String> jvmOptions(String process) {
        return split("TARN_JVM_OPTIONS_" + process.toUpperCase(Locale.ROOT).replace('-', '_'), "\\s+");
    }

    private List<String> split(String name, String separator) {
        return Pattern.compile(separator)
                .splitAsStream(get(name).orElse("").strip())
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
