package io.tarn.scheduler.model;

import java.time.Instant;

/** What an account's ended runs have used, in seconds times amounts, decayed to the time {@code at}. */
public record Usage(Account account, double cpu, double memory, double accelerators, Instant at) {}
