package io.tarn.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.Failure;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A CSV file that is read by the names of its columns, in any order and letter case, below any title. */
final class Sheet {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int LAST_HEADER_LINE = 100;
    /** As in 8000, 8000.0 and 8e+03. Three zeros after a point or comma could be thousands, and are refused. */
    private static final Pattern NUMBER = Pattern.compile("\\+?\\d{1,18}([.,]00?|([.,]\\d{1,18})?[eE]\\+?\\d{1,2})?");

    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?(totals?|sum):?");

    private static final Pattern PADDING = Pattern.compile("^[\\h\\v]+|[\\h\\v]+$");

    private final Path file;
    private final int headerLine;
    private final CSVFormat format;
    private final List<String> columns;
    private final List<Row> earlierRows = new ArrayList<>();

    private Sheet(Path file, int headerLine, CSVFormat format, List<String> columns) {
        this.file = file;
        this.headerLine = headerLine;
        this.format = format;
        this.columns = columns;
    }

    static <T> List<T> read(Path file, List<String> required, Function<Row, T> reader) throws IOException {
        List<String> lines = lines(file);
        if (lines.stream().allMatch(String::isBlank)) {
            throw new Failure(file + " is empty.");
        }
        Sheet sheet = findHeader(file, lines, required);
        List<T> items = sheet.rows(lines, reader);
        if (items.isEmpty()) {
            throw new Failure(file + " has no rows below its header.");
        }
        return items;
    }

    private static List<String> lines(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Failure(file + " is a folder, not a CSV file.");
        }
        try {
            String text = Files.readString(file, UTF_8);
            if (text.indexOf(0) >= 0) {
                throw new CharacterCodingException();
            }
            return text.replace("\uFEFF", "").lines().toList();
        } catch (CharacterCodingException e) {
            throw new Failure(file + " is not UTF-8 text. Save it as CSV in UTF-8.");
        }
    }

    private static Sheet findHeader(Path file, List<String> lines, List<String> required) {
        List<String> fewestMissing = required;
        for (int line = 0; line < Math.min(lines.size(), LAST_HEADER_LINE); line++) {
            for (char separator : SEPARATORS) {
                List<String> columns = columnNames(lines.get(line), separator);
                List<String> missing = required.stream()
                        .filter(name -> !columns.contains(name))
                        .toList();
                if (missing.isEmpty()) {
                    CSVFormat format = CSVFormat.DEFAULT
                            .builder()
                            .setDelimiter(separator)
                            .setIgnoreEmptyLines(false)
                            .setIgnoreSurroundingSpaces(true)
                            .get();
                    return new Sheet(file, line + 1, format, columns);
                }
                fewestMissing = missing.size() < fewestMissing.size() ? missing : fewestMissing;
            }
        }
        throw new Failure(file + " has no column " + String.join(" or ", fewestMissing) + ". It needs a header with "
                + String.join(", ", required) + ", separated by commas, semicolons or tabs.");
    }

    /** Unquoted, since a title may be any text: "CPU milli" is cpu_milli. */
    private static List<String> columnNames(String line, char separator) {
        List<String> names = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int at = 0; at <= line.length(); at++) {
            if (at == line.length() || (line.charAt(at) == separator && !quoted)) {
                String name = unpadded(line.substring(start, at).replace("\"", ""));
                names.add(name.toLowerCase(Locale.ROOT).replaceAll("[\\h-]+", "_"));
                start = at + 1;
            } else if (line.charAt(at) == '"') {
                quoted = !quoted;
            }
        }
        return names;
    }

    private static String unpadded(String cell) {
        return PADDING.matcher(cell).replaceAll("");
    }

    private <T> List<T> rows(List<String> lines, Function<Row, T> reader) throws IOException {
        List<T> items = new ArrayList<>();
        long line = headerLine + 1L;
        try (CSVParser parser = CSVParser.parse(String.join("\n", lines.subList(headerLine, lines.size())), format)) {
            for (CSVRecord record : parser) {
                Row row = new Row(line, record.stream().map(Sheet::unpadded).toList());
                if (row.cells.stream().anyMatch(cell -> !cell.isEmpty())) {
                    row.requireNoStrayCells();
                    items.add(reader.apply(row));
                    earlierRows.add(row);
                }
                line = headerLine + parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            throw new Failure(file + ", line " + line + ": a quoted value is not closed, or has text after its quote.");
        }
        return items;
    }

    final class Row {
        private final long line;
        private final List<String> cells;

        private Row(long line, List<String> cells) {
            this.line = line;
            this.cells = cells;
        }

        private void requireNoStrayCells() {
            if (cells.stream().skip(columns.size()).anyMatch(cell -> !cell.isEmpty())) {
                throw mistake("it has " + cells.size() + " values, and the header has " + columns.size()
                        + ". Quote a value that has the separator in it");
            }
        }

        /** Empty if the file has no such column. */
        String text(String column) {
            int index = columns.indexOf(column);
            if (index != columns.lastIndexOf(column)) {
                throw new Failure(file + " has two columns named " + column + ".");
            }
            return index < 0 || index >= cells.size() ? "" : cells.get(index);
        }

        String required(String column) {
            String text = text(column);
            if (text.isEmpty()) {
                throw mistake(column + " is empty");
            }
            return text;
        }

        /** Refuses a spreadsheet's row of totals, which is known by its name and by the sum in another column. */
        String name(String column, String summed) {
            String name = required(column);
            if (TOTAL.matcher(name).matches()
                    && earlierRows.size() > 1
                    && number(summed, Long.MAX_VALUE)
                            == earlierRows.stream()
                                    .mapToLong(row -> row.number(summed, Long.MAX_VALUE))
                                    .sum()) {
                throw mistake(Refusal.quote(name) + " sums up the rows above it. Delete that row");
            }
            return name;
        }

        long number(String column, long most) {
            String text = required(column);
            BigDecimal number = NUMBER.matcher(text).matches() ? new BigDecimal(text.replace(',', '.')) : null;
            if (number == null
                    || number.stripTrailingZeros().scale() > 0
                    || number.compareTo(BigDecimal.valueOf(most)) > 0) {
                throw mistake(column + " must be a whole number from 0 to " + most + " in plain digits, not "
                        + Refusal.quote(text));
            }
            return number.longValue();
        }

        long number(String column, long most, long ifEmpty) {
            return text(column).isEmpty() ? ifEmpty : number(column, most);
        }

        Failure mistake(String what) {
            return new Failure(file + ", line " + line + ": " + what + ".");
        }
    }
}
