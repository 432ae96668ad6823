package io.tarn.cli.demo;

import static io.tarn.cli.demo.DemoJob.Part.ENDS;
import static io.tarn.cli.demo.DemoJob.Part.IS_CANCELLED;
import static io.tarn.cli.demo.DemoJob.Part.RUNS;
import static io.tarn.cli.demo.DemoJob.Part.WAITS;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.tarn.agent.simulation.AddressRange;
import io.tarn.api.v1.JobType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the demo consists of. {@link Demo} brings it about. */
final class Fleet {
    static final String MAIN_PROJECT = "default";
    static final String SECOND_PROJECT = "demo-vision";
    static final List<String> PROJECTS = List.of(MAIN_PROJECT, SECOND_PROJECT);

    /** For the main project. It only warns. */
    static final String MONTHLY_BUDGET = "300000";

    /** In the main project. Its range is the simulator's own, so machines that are added later can serve it too. */
    static final String NETWORK = "demo-fabric";

    static final String NETWORK_RANGE = AddressRange.DEFAULT.toString();

    // Every simulated GPU has 80 GiB, as these models do.
    static final DemoFlavor A100 =
            new DemoFlavor("demo-a100", DemoFlavor.size(96, 1024, 8, "NVIDIA A100-SXM4-80GB"), "21.60", "11000", 20, 1);
    static final DemoFlavor H100 =
            new DemoFlavor("demo-h100", DemoFlavor.size(32, 256, 2, "NVIDIA H100 PCIe"), "6.40", "3300", 13, 0);
    static final DemoFlavor CPU = new DemoFlavor("demo-cpu", DemoFlavor.size(64, 256, 0, ""), "1.90", "950", 7, 0);
    static final List<DemoFlavor> FLAVORS = List.of(A100, H100, CPU);

    // The rest of this block is of the training pool, whose other five nodes are left to its default queue.
    static final DemoQueue PRETRAINING = new DemoQueue("pretraining", 3, 0, 7);
    static final DemoQueue RESEARCH = new DemoQueue("research", 1, 7, 4);
    static final List<DemoQueue> QUEUES = List.of(PRETRAINING, RESEARCH);
    static final int FAULTY_PLACE = PRETRAINING.lastPlace();
    static final int FAULTY_ACCELERATOR = 3;
    static final int DRAINED_PLACE = RESEARCH.lastPlace();
    static final String DRAIN_COMMENT = "Fan 2 rattles. Keep it empty until the technician has been.";
    static final String DRIVER_VERSION = "580.95.05";

    static final DemoPool TRAINING = new DemoPool(
            MAIN_PROJECT,
            "demo-training",
            A100,
            16,
            NETWORK,
            Optional.empty(),
            List.of(JobType.TRAINING, JobType.NOTEBOOK),
            Map.of("team", "language", "env", "research"),
            List.of(
                    // First, so that its tasks come last in a list of jobs.
                    DemoJob.of(RUNS, "learning-rate-sweep", ofMinutes(2), "8", "64Gi", "1")
                            .oneAfterAnother(900),
                    DemoJob.of(ENDS, "evaluate-checkpoint", ofSeconds(3), "8", "64Gi", "1"),
                    DemoJob.of(ENDS, "merge-adapters", ofMinutes(5), "4", "16Gi", "0")
                            .using("MEMORY", "24Gi"),
                    DemoJob.of(IS_CANCELLED, "debug-data-loader", ofMinutes(30), "4", "32Gi", "1"),
                    // A run of under 10 seconds gets no advice.
                    DemoJob.of(ENDS, "tokenize-corpus", ofSeconds(11), "32", "256Gi", "2")
                            .using("CPUS", "3.5")
                            .using("MEMORY", "22Gi")
                            .using("GPU_PERCENT", "0"),
                    DemoJob.of(RUNS, "forgotten-notebook", ofDays(14), "4", "32Gi", "1")
                            .as(JobType.NOTEBOOK)
                            .using("CPUS", "0.2")
                            .using("GPU_PERCENT", "0"),
                    DemoJob.of(RUNS, "pretrain-13b", ofDays(12), "88", "900Gi", "8")
                            .onNodes(4)
                            .in(PRETRAINING),
                    DemoJob.of(RUNS, "reward-model", ofDays(8), "80", "768Gi", "8")
                            .onNodes(2)
                            .in(PRETRAINING),
                    // No two of these three fit on one node.
                    DemoJob.of(RUNS, "long-context-ablation", ofDays(6), "64", "640Gi", "8")
                            .in(RESEARCH),
                    DemoJob.of(RUNS, "distil-1b", ofDays(9), "48", "384Gi", "6").in(RESEARCH),
                    DemoJob.of(RUNS, "finetune-support-bot", ofDays(7), "32", "256Gi", "4")
                            .in(RESEARCH),
                    DemoJob.of(WAITS, "pretrain-34b", ofDays(16), "88", "900Gi", "8")
                            .onNodes(6)
                            .in(PRETRAINING),
                    DemoJob.of(WAITS, "anneal-13b", ofDays(2), "80", "768Gi", "8")
                            .onNodes(2)
                            .in(PRETRAINING),
                    DemoJob.of(WAITS, "mixture-of-experts", ofDays(4), "64", "640Gi", "8")
                            .in(RESEARCH)));

    // With under a tenth of its term left, the fee would take the whole refund.
    static final DemoPool INFERENCE = new DemoPool(
            MAIN_PROJECT,
            "demo-inference",
            H100,
            6,
            NETWORK,
            Optional.of(new DemoTerm(1, 6)),
            List.of(JobType.INFERENCE),
            Map.of("team", "platform", "env", "production"),
            List.of(
                    DemoJob.of(RUNS, "chat-endpoint", ofDays(20), "24", "192Gi", "2")
                            .onNodes(2),
                    DemoJob.of(RUNS, "embeddings-endpoint", ofDays(20), "6", "32Gi", "0.5"),
                    DemoJob.of(RUNS, "reranker-endpoint", ofDays(20), "4", "24Gi", "0.25")));

    static final DemoPool LEGACY = new DemoPool(
            MAIN_PROJECT,
            "demo-legacy",
            CPU,
            4,
            "",
            Optional.of(new DemoTerm(3, -3)),
            List.of(JobType.TRAINING, JobType.INFERENCE, JobType.NOTEBOOK),
            Map.of("team", "analytics", "env", "staging"),
            List.of(DemoJob.of(RUNS, "churn-forecast", ofDays(10), "24", "96Gi", "0")));

    static final DemoPool DETECTION = new DemoPool(
            SECOND_PROJECT,
            "demo-detection",
            H100,
            4,
            "",
            Optional.empty(),
            List.of(JobType.TRAINING, JobType.INFERENCE),
            Map.of("team", "vision", "env", "research"),
            List.of(
                    DemoJob.of(RUNS, "train-detector", ofDays(9), "24", "192Gi", "2"),
                    DemoJob.of(RUNS, "caption-images", ofDays(7), "8", "64Gi", "1")
                            .as(JobType.INFERENCE),
                    DemoJob.of(ENDS, "resize-images", ofSeconds(3), "8", "16Gi", "0")));

    static final List<DemoPool> POOLS = List.of(TRAINING, INFERENCE, LEGACY, DETECTION);

    private Fleet() {}
}
