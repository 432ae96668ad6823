package io.tarn.scheduler.model;

/** One user in one queue: what fair share counts use against. */
public record Account(String queue, String user) {}
