package io.tarn.kit.events;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.MachineSkew;
import io.tarn.api.v1.ServiceReport;
import java.util.List;

/** A bean of the service that hears machines' clocks, for its {@link ServiceReport}. */
public interface SkewedMachines {
    Uni<List<MachineSkew>> list();
}
