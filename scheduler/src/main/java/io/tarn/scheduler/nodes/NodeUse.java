package io.tarn.scheduler.nodes;

import io.tarn.api.v1.Job;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One node, and what is placed on it. A node of {@link Nodes} changes only through that; a copy is free to try things on. */
public final class NodeUse {
    /** However little they ask for: each costs the machine a few processes. */
    public static final int MOST_JOBS = 1_000;

    private final Map<String, Hold> holds = new LinkedHashMap<>();
    private Offer offer;
    private int[] freeMillis;
    private long cpuMillisUsed;
    private long memoryBytesUsed;
    private int exclusiveJobs;

    /** Its place in the order of names. */
    int slot;

    public NodeUse(Offer offer) {
        this.offer = offer;
        freeMillis = allFree(offer);
    }

    private static int[] allFree(Offer offer) {
        int[] free = new int[offer.devices().size()];
        for (int index = 0; index < free.length; index++) {
            free[index] = offer.disabled().contains(index) ? 0 : 1000;
        }
        return free;
    }

    public NodeUse copy() {
        NodeUse copy = new NodeUse(offer);
        holds.values().forEach(copy::add);
        return copy;
    }

    public Offer offer() {
        return offer;
    }

    /** What is placed stays, even if the node has been measured smaller, and follows its devices to their new indexes. */
    void setOffer(Offer changed) {
        List<Hold> held = List.copyOf(holds.values());
        held.forEach(hold -> remove(hold.jobId()));
        offer = changed;
        freeMillis = allFree(changed);
        held.forEach(this::add);
    }

    public Collection<Hold> holds() {
        return Collections.unmodifiableCollection(holds.values());
    }

    public void add(Hold hold) {
        remove(hold.jobId());
        holds.put(hold.jobId(), hold);
        count(hold, 1);
    }

    public void remove(String jobId) {
        Hold hold = holds.remove(jobId);
        if (hold != null) {
            count(hold, -1);
        }
    }

    private void count(Hold hold, int sign) {
        Demand demand = hold.demand();
        cpuMillisUsed += (long) sign * demand.cpuMillis();
        memoryBytesUsed += sign * demand.memoryBytes();
        exclusiveJobs += demand.exclusive() ? sign : 0;
        for (Device device : hold.devices()) {
            int index = indexOf(device);
            if (index < freeMillis.length) {
                freeMillis[index] -= sign * demand.acceleratorShare();
            }
        }
    }

    /** Past the last index for a device that is gone. */
    private int indexOf(Device held) {
        List<Device> devices = offer.devices();
        if (held.uuid().isEmpty() || devices.isEmpty() || devices.get(0).uuid().isEmpty()) {
            return held.index();
        }
        int index = 0;
        while (index < devices.size() && !devices.get(index).uuid().equals(held.uuid())) {
            index++;
        }
        return index;
    }

    public boolean fits(Demand demand) {
        return lack(demand) == null;
    }

    /** The first thing that the node has too little of for the job; null if there is room. */
    public Job.@Nullable WaitCause lack(Demand demand) {
        if (exclusiveJobs > 0 || (demand.exclusive() && !holds.isEmpty())) {
            return Job.WaitCause.EXCLUSIVE;
        }
        if (holds.size() >= MOST_JOBS) {
            return Job.WaitCause.JOB_COUNT;
        }
        if (demand.acceleratorMillis() > 0 && demand.acceleratorMillis() > freeAcceleratorMillis()) {
            return Job.WaitCause.ACCELERATORS;
        }
        if (freeCpuMillis() < demand.cpuMillis()) {
            return Job.WaitCause.CPU;
        }
        return freeMemoryBytes() < demand.memoryBytes() ? Job.WaitCause.MEMORY : null;
    }

    /** The most accelerator that one job could get: all the wholly free ones, or else the largest free share. */
    public int freeAcceleratorMillis() {
        int whole = 0;
        int largest = 0;
        for (int free : freeMillis) {
            whole += free == 1000 ? 1000 : 0;
            largest = Math.max(largest, free);
        }
        return Math.max(whole, largest);
    }

    public int deviceCount() {
        return freeMillis.length;
    }

    /** 0 for one that is out of service. */
    public int freeMillisOf(int index) {
        return Math.max(0, freeMillis[index]);
    }

    public long freeCpuMillis() {
        return Math.max(0, offer.cpuMillis() - cpuMillisUsed);
    }

    public long freeMemoryBytes() {
        return Math.max(0, offer.memoryBytes() - memoryBytesUsed);
    }

    public int jobs() {
        return holds.size();
    }
}
