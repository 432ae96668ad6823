package io.tarn.scheduler.model;

import java.util.List;

/** A job's part on one node. */
public record Slot(String nodeId, String nodeName, List<Device> devices) {}
