package io.tarn.cli.tunnels;

import io.tarn.contracts.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A port here, which is 0 for any that is free, and the job's port that it stands for. */
public record PortPair(int local, int remote) {
    private static final Pattern PAIR = Pattern.compile("(?:(\\d{0,5}):)?(\\d{1,5})");
    private static final int LAST_PORT = 65_535;

    public static final class Converter implements ITypeConverter<PortPair> {
        @Override
        public PortPair convert(String text) {
            Matcher pair = PAIR.matcher(text);
            if (pair.matches()) {
                int remote = Integer.parseInt(pair.group(2));
                int local = pair.group(1) == null ? remote : Integer.parseInt("0" + pair.group(1));
                if (remote > 0 && Math.max(local, remote) <= LAST_PORT) {
                    return new PortPair(local, remote);
                }
            }
            throw new TypeConversionException("it must be PORT, LOCAL:PORT or :PORT, with ports from 1 to " + LAST_PORT
                    + ", not " + Refusal.quote(text) + ".");
        }
    }
}
