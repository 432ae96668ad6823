package io.tarn.system.benchmarks.jobs;

/** Ends the benchmark, with a sentence for whoever ran it. */
final class BenchmarkFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    BenchmarkFailure(String sentence) {
        super(sentence);
    }
}
