package io.tarn.cli.output;

import io.tarn.api.v1.Size;
import io.tarn.contracts.Quantities;
import java.util.ArrayList;
import java.util.List;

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

    public List<String> lines() {
        return Table.align(rows);
    }
}
