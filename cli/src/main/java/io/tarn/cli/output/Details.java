package io.tarn.cli.output;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Size;
import io.tarn.contracts.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One thing's fields, one to a line. */
public final class Details {
    private final List<List<String>> rows = new ArrayList<>();

    /** An empty value is left out. */
    public Details field(String label, Object value) {
        return fields(label, value.toString().isEmpty() ? List.of() : List.of(value.toString()));
    }

    public Details fields(String label, List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            rows.add(List.of(i == 0 ? label + ":" : "", Text.harmless(values.get(i))));
        }
        return this;
    }

    public Details size(Size size) {
        return field("Architecture", size.getArchitecture())
                .field("CPUs", Quantities.formatMillis(size.getCpuMillis()))
                .field("Memory", Quantities.describeBytes(size.getMemoryBytes()))
                .field("Accelerators", (size.getAccelerators() + " " + size.getAcceleratorModel()).strip());
    }

    public Details devices(List<Accelerator> accelerators) {
        return fields("Devices", accelerators.stream().map(Details::device).toList());
    }

    public static String device(Accelerator device) {
        String known = Stream.of(
                        device.getModel(),
                        device.getUuid(),
                        device.getDisabled() ? "(out of service)" : "",
                        device.getMissing() ? "(missing)" : "")
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
        return device.getIndex() + (known.isEmpty() ? "" : ": " + known);
    }

    public Details faults(List<Fault> faults) {
        return fields("Faults", faults.stream().map(Details::fault).toList());
    }

    private static String fault(Fault fault) {
        String device = fault.getAccelerator().isEmpty() ? "" : " (accelerator " + fault.getAccelerator() + ")";
        return fault.getKind() + device + ": " + fault.getMessage();
    }

    public List<String> lines() {
        return Table.align(rows);
    }
}
