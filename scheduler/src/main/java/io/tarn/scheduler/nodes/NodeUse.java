package io.tarn.scheduler.nodes;

import io.tarn.api.v1.Job;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One node, and what is placed on it. A node of {@link Nodes} changes only through that; a copy is free to try things on. */
public final class NodeUse {
    /** However little they ask for: each costs the machine a few processes. */
    public static final int MOST_JOBS = 1_000;

    private final Map<String, Hold> holds = new LinkedHashMap<>();
    private Offer offer;
    private int[] freeMillis;
    private int devicesInService;
    private @Nullable Set<String> models;
    private @Nullable String firstModel;
    private long cpuMillisUsed;
    private long memoryBytesUsed;
    private int jobs;
    private int wholeAccelerators;
    private int largestShare;
    private int totalFreeMillis;
    private int exclusiveJobs;

    /** Its place in the order of names. */
    int slot;

    public NodeUse(Offer offer) {
        this.offer = offer;
        freeMillis = allFree();
        sumUpDevices();
    }

    private int[] allFree() {
        int[] free = new int[offer.devices().size()];
        devicesInService = 0;
        for (int index = 0; index < free.length; index++) {
            free[index] = offer.disabled().contains(index) ? 0 : 1000;
            devicesInService += free[index] / 1000;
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
        models = null;
        firstModel = null;
        freeMillis = allFree();
        sumUpDevices();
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
        jobs += sign;
        exclusiveJobs += demand.exclusive() ? sign : 0;
        for (Device device : hold.devices()) {
            int index = indexOf(device);
            if (index < freeMillis.length) {
                freeMillis[index] -= sign * demand.acceleratorShare();
            }
        }
        sumUpDevices();
    }

    /** A node is scored many times for each time that it changes. */
    private void sumUpDevices() {
        wholeAccelerators = 0;
        largestShare = 0;
        totalFreeMillis = 0;
        for (int free : freeMillis) {
            wholeAccelerators += free == 1000 ? 1 : 0;
            largestShare = Math.max(largestShare, free);
            totalFreeMillis += Math.max(0, free);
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

    /** Whether it would fit if the node were empty. */
    public boolean couldFit(Demand demand) {
        return demand.cpuMillis() <= offer.cpuMillis()
                && demand.memoryBytes() <= offer.memoryBytes()
                && demand.accelerators() <= devicesInService;
    }

    /** Of its accelerators. */
    public Set<String> models() {
        if (models == null) {
            models = offer.devices().stream().map(Device::model).collect(Collectors.toSet());
        }
        return models;
    }

    /** Of a node that has accelerators. Nodes share one string, so that scoring many fetches it once. */
    public String firstModel() {
        if (firstModel == null) {
            firstModel = offer.devices().get(0).model().intern();
        }
        return firstModel;
    }

    /** As many devices as the job needs, or as there are, that have its share of {@code room}: those with least {@code free}. */
    public List<Device> fullestDevices(Demand demand, IntUnaryOperator room, IntUnaryOperator free) {
        return offer.devices().stream()
                .filter(device -> room.applyAsInt(device.index()) >= demand.acceleratorShare())
                .sorted(Comparator.comparingInt(device -> free.applyAsInt(device.index())))
                .limit(demand.accelerators())
                .toList();
    }

    /** The first thing that the node has too little of for the job; null if there is room. */
    public Job.@Nullable WaitCause lack(Demand demand) {
        if (exclusiveJobs > 0 || (demand.exclusive() && jobs > 0)) {
            return Job.WaitCause.EXCLUSIVE;
        }
        if (jobs >= MOST_JOBS) {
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
        return Math.max(wholeAccelerators * 1000, largestShare);
    }

    /** How many are wholly free. */
    public int wholeAccelerators() {
        return wholeAccelerators;
    }

    /** Of all accelerators together. */
    public int totalFreeMillis() {
        return totalFreeMillis;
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
        return jobs;
    }
}
