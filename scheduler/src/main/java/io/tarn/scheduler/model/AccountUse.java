package io.tarn.scheduler.model;

/**
 * What an account, or with an empty user a whole queue, has and has had.
 *
 * @param recentShare its decayed use as a part of the pool, from 0 to 1, in the resource of which it used most
 */
public record AccountUse(Account account, int queued, Load held, double recentShare) {}
