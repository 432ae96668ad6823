package io.tarn.agent.kubernetes;

import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What all of a cluster's machines share.
 *
 * @param outage why the API does not answer, once that has lasted
 * @param log takes sentences for the operator, from any thread
 */
record Services(
        Loop loop,
        Gateway gateway,
        Cluster cluster,
        PodOptions pods,
        Supplier<Optional<String>> outage,
        Consumer<String> log) {}
