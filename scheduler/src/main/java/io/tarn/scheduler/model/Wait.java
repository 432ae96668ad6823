package io.tarn.scheduler.model;

import io.tarn.api.v1.Job;

/** Why a queued job has not started. */
public record Wait(Job.WaitCause cause, String reason) {}
