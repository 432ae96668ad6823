package io.tarn.event.usage;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.tarn.api.v1.Metric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of blocks and samples, which makes it stored data: only add to it. Values are whole bytes and millis, or
 * hundredths of the other units, as varints. Along time they are differences, less the low bits that are 0 in all.
 */
final class Packing {
    /** In the place of a metric's number: the columns that follow are this device's. */
    private static final int DEVICE = 0;

    private static final String GPU = "GPU-";
    private static final Pattern GPU_UUID = Pattern.compile("GPU-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private Packing() {}

    static byte[] pack(Block block) {
        return written(out -> {
            Device device = Device.NONE;
            for (Map.Entry<Block.Column, @Nullable Cell[]> column :
                    block.columns().entrySet()) {
                if (!column.getKey().device().equals(device)) {
                    device = column.getKey().device();
                    out.writeUInt32NoTag(DEVICE);
                    write(out, device);
                }
                write(out, column.getKey().metric(), column.getValue(), block.step == Tier.DETAIL.step);
            }
        });
    }

    static Block block(Tier tier, long start, byte[] packed) {
        Block block = Block.of(tier, start);
        read(packed, in -> {
            Device device = Device.NONE;
            while (!in.isAtEnd()) {
                int tag = in.readUInt32();
                if (tag == DEVICE) {
                    device = device(in);
                } else {
                    Metric metric = Metric.forNumber(tag);
                    block.columns().put(new Block.Column(device, metric), cells(in, metric, tier));
                }
            }
        });
        return block;
    }

    private static void write(CodedOutputStream out, Metric metric, @Nullable Cell[] column, boolean single)
            throws IOException {
        int present = 0;
        for (int position = 0; position < column.length; position++) {
            present |= column[position] == null ? 0 : 1 << position;
        }
        out.writeUInt32NoTag(metric.getNumber());
        out.writeUInt32NoTag(present);
        List<Cell> cells = Stream.of(column).filter(Objects::nonNull).toList();
        write(out, cells, cell -> whole(metric, cell.mean()));
        if (!single) {
            write(out, cells, cell -> whole(metric, cell.minimum()));
            write(out, cells, cell -> whole(metric, cell.maximum()));
            write(out, cells, Cell::count);
        }
    }

    private static @Nullable Cell[] cells(CodedInputStream in, Metric metric, Tier tier) throws IOException {
        int present = in.readUInt32();
        int count = Integer.bitCount(present);
        boolean single = tier == Tier.DETAIL;
        long[] means = numbers(in, count);
        long[] minima = single ? means : numbers(in, count);
        long[] maxima = single ? means : numbers(in, count);
        long[] counts = single ? means : numbers(in, count);
        double scale = scale(metric);
        @Nullable Cell[] cells = new Cell[tier.cells()];
        for (int i = 0; i < count; i++, present &= present - 1) {
            cells[Integer.numberOfTrailingZeros(present)] =
                    new Cell(minima[i] / scale, means[i] / scale, maxima[i] / scale, single ? 1 : counts[i]);
        }
        return cells;
    }

    private static void write(CodedOutputStream out, List<Cell> cells, ToLongFunction<Cell> part) throws IOException {
        long[] numbers = new long[cells.size()];
        long bits = 0;
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = part.applyAsLong(cells.get(i));
            bits |= numbers[i];
        }
        int shift = Long.numberOfTrailingZeros(bits) % Long.SIZE;
        out.writeUInt32NoTag(shift);
        long last = 0;
        for (long number : numbers) {
            out.writeSInt64NoTag((number >> shift) - last);
            last = number >> shift;
        }
    }

    private static long[] numbers(CodedInputStream in, int count) throws IOException {
        int shift = in.readUInt32();
        long[] numbers = new long[count];
        long last = 0;
        for (int i = 0; i < count; i++) {
            last += in.readSInt64();
            numbers[i] = last << shift;
        }
        return numbers;
    }

    static byte[] pack(Values values) {
        return written(out -> write(out, values));
    }

    static byte[] pack(Map<Device, Values> devices) {
        return written(out -> {
            for (Map.Entry<Device, Values> device : devices.entrySet()) {
                write(out, device.getKey());
                write(out, device.getValue());
            }
        });
    }

    static byte[] pack(List<Sample.Run> runs) {
        return written(out -> {
            for (Sample.Run run : runs) {
                out.writeStringNoTag(run.job());
                out.writeStringNoTag(run.user());
                write(out, run.values());
            }
        });
    }

    /** A part that is not needed may be empty. */
    static Sample sample(byte[] node, byte[] devices, byte[] runs) {
        Sample sample = new Sample(new Values(), new LinkedHashMap<>(), new ArrayList<>());
        if (node.length > 0) {
            read(node, in -> sample.node().add(values(in)));
        }
        read(devices, in -> {
            while (!in.isAtEnd()) {
                sample.devices().put(device(in), values(in));
            }
        });
        read(runs, in -> {
            while (!in.isAtEnd()) {
                sample.runs().add(new Sample.Run(in.readString(), in.readString(), values(in)));
            }
        });
        return sample;
    }

    private static void write(CodedOutputStream out, Values values) throws IOException {
        int known = 0;
        for (Metric metric : Values.METRICS) {
            known |= values.has(metric) ? 1 << metric.getNumber() : 0;
        }
        out.writeUInt32NoTag(known);
        out.writeUInt64NoTag(values.weight());
        for (; known != 0; known &= known - 1) {
            Metric metric = Metric.forNumber(Integer.numberOfTrailingZeros(known));
            out.writeSInt64NoTag(whole(metric, values.get(metric)));
        }
    }

    private static Values values(CodedInputStream in) throws IOException {
        int known = in.readUInt32();
        Values values = new Values().weighing(in.readUInt64());
        for (; known != 0; known &= known - 1) {
            Metric metric = Metric.forNumber(Integer.numberOfTrailingZeros(known));
            values.set(metric, in.readSInt64() / scale(metric));
        }
        return values;
    }

    /** NVIDIA's UUIDs, as text, would be half of a node's row. */
    private static void write(CodedOutputStream out, Device device) throws IOException {
        boolean nvidia = GPU_UUID.matcher(device.uuid()).matches();
        out.writeSInt32NoTag(device.index());
        out.writeBoolNoTag(nvidia);
        if (nvidia) {
            UUID uuid = UUID.fromString(device.uuid().substring(GPU.length()));
            out.writeFixed64NoTag(uuid.getMostSignificantBits());
            out.writeFixed64NoTag(uuid.getLeastSignificantBits());
        } else {
            out.writeStringNoTag(device.uuid());
        }
    }

    private static Device device(CodedInputStream in) throws IOException {
        int index = in.readSInt32();
        return new Device(index, in.readBool() ? GPU + new UUID(in.readFixed64(), in.readFixed64()) : in.readString());
    }

    private static long whole(Metric metric, double value) {
        return Math.round(value * scale(metric));
    }

    private static double scale(Metric metric) {
        return switch (metric) {
            case ACCELERATOR_UTILIZATION_PERCENT, ACCELERATOR_TEMPERATURE_CELSIUS, ACCELERATOR_POWER_WATTS -> 100;
            default -> 1;
        };
    }

    private interface Io<T> {
        void on(T stream) throws IOException;
    }

    private static byte[] written(Io<CodedOutputStream> writing) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes, 512);
        try {
            writing.on(out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void read(byte[] packed, Io<CodedInputStream> reading) {
        try {
            reading.on(CodedInputStream.newInstance(packed));
        } catch (IOException e) {
            throw new IllegalStateException("Stored usage cannot be read", e);
        }
    }
}
