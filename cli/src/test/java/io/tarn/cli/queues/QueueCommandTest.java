package io.tarn.cli.queues;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.FieldMaskUtil;
import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.CreateQueueRequest;
import io.tarn.api.v1.DeleteQueueRequest;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.ListQueuesResponse;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueLimit;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.QueueUse;
import io.tarn.api.v1.UpdateQueueRequest;
import io.tarn.cli.CommandTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueCommandTest extends CommandTest {
    private static final String EVERY_OPTION = " --weight 3 --nodes a,b --dedicated --preemptible --max-jobs 10"
            + " --max-cpus 64 --max-memory 1Ti --max-gpus 16 --user-max-jobs 0 --user-max-cpus 500m"
            + " --user-max-memory 8Gi --user-max-gpus 2 --default-time-limit 1h --max-time-limit 2d --max-priority -1";
    private static final QueueSettings SETTINGS = QueueSettings.newBuilder()
            .setWeight(3)
            .addNodes("a")
            .addNodes("b")
            .setDedicated(true)
            .setPreemptible(true)
            .setLimit(QueueLimit.newBuilder()
                    .setJobs(10)
                    .setCpu("64")
                    .setMemory("1Ti")
                    .setGpu("16"))
            .setUserLimit(QueueLimit.newBuilder()
                    .setJobs(0)
                    .setCpu("0.5")
                    .setMemory("8Gi")
                    .setGpu("2"))
            .setDefaultTimeLimit(Durations.fromHours(1))
            .setMaxTimeLimit(Durations.fromDays(2))
            .setMaxPriority(-1)
            .build();
    private static final QueueUse USE = QueueUse.newBuilder()
            .setQueuedJobs(4)
            .setRunningJobs(1)
            .setHeld(JobResources.newBuilder().setCpu("8").setMemory("32Gi").setGpu("2"))
            .setRecentShare(0.125)
            .build();
    private static final Queue QUEUE = Queue.newBuilder()
            .setName("batch")
            .setPool("local")
            .setSettings(SETTINGS)
            .setConditionCounts(ConditionCounts.newBuilder().setIdle(1).setFree(2))
            .setUse(USE)
            .addUsers(USE.toBuilder().setUser("ada"))
            .build();

    @BeforeEach
    void answerAboutOneQueue() {
        server.answer(QueueServiceGrpc.getCreateQueueMethod(), request -> QUEUE);
        server.answer(QueueServiceGrpc.getGetQueueMethod(), request -> QUEUE);
        server.answer(QueueServiceGrpc.getUpdateQueueMethod(), request -> QUEUE);
        server.answer(QueueServiceGrpc.getDeleteQueueMethod(), request -> QUEUE);
        server.answer(
                QueueServiceGrpc.getListQueuesMethod(),
                request -> ListQueuesResponse.newBuilder()
                        .addQueues(QUEUE.toBuilder().setPool(request.getPool()))
                        .build());
    }

    @Test
    void createSendsEverySetting() {
        assertThat(tarn("queue create batch" + EVERY_OPTION).out()).isEqualTo("Created queue batch in pool local.\n");
        assertThat(server.requests(CreateQueueRequest.class))
                .containsExactly(CreateQueueRequest.newBuilder()
                        .setProject("default")
                        .setPool("local")
                        .setName("batch")
                        .setSettings(SETTINGS)
                        .build());
    }

    @Test
    void anUpdatesMaskCoversEverySettingThatIsGiven() {
        tarn("queue update batch" + EVERY_OPTION);

        UpdateQueueRequest sent = server.requests(UpdateQueueRequest.class).get(0);
        assertThat(FieldMaskUtil.isValid(QueueSettings.class, sent.getUpdateMask()))
                .isTrue();
        assertThat(FieldMaskUtil.trim(sent.getUpdateMask(), sent.getSettings())).isEqualTo(SETTINGS);
    }

    @Test
    void updateNamesOnlyWhatChanges() {
        tarn("queue update batch --no-preemptible --clear user-max-gpus,nodes");

        UpdateQueueRequest sent = server.requests(UpdateQueueRequest.class).get(0);
        assertThat(sent.getUpdateMask().getPathsList()).containsExactly("preemptible", "user_limit.gpu", "nodes");
        assertThat(sent.getSettings()).isEqualTo(QueueSettings.getDefaultInstance());
    }

    @Test
    void anUpdateThatSaysNothingOrBothIsRefused() {
        assertThat(tarn("queue update batch").err()).contains("Give a setting to change");
        assertThat(tarn("queue update batch --max-gpus 1 --clear max-gpus").err())
                .contains("--max-gpus is both given and cleared");
        assertThat(server.calls).isEmpty();
    }

    @Test
    void showGivesSettingsAndEachUsersPart() {
        assertThat(tarn("queue show batch").out()).isEqualTo("""
                Name:                 batch
                Pool:                 local
                Weight:               3
                Nodes:                a,b
                Dedicated:            yes
                Preemptible:          yes
                Limit:                jobs 10, CPUs 64, memory 1Ti, GPUs 16
                Limit for a user:     jobs 0, CPUs 0.5, memory 8Gi, GPUs 2
                Default time limit:   1h
                Max time limit:       2d
                Max priority:         -1
                Conditions:           0 attention, 0 unavailable, 0 in use, 1 idle, 2 available
                Jobs:                 4 queued, 1 running
                Held:                 CPUs 8, memory 32Gi, GPUs 2
                Recent share:         12.5%

                USER   QUEUED   RUNNING   CPUS   MEMORY   GPUS   SHARE
                ada    4        1         8      32Gi     2      12.5%
                """);
        assertThat(tarn("queue get batch -o json").out()).contains("\"recentShare\": 0.125");
    }

    @Test
    void listCoversEveryPoolUpToItsLimit() {
        server.pools("alpha", "beta", "gamma");

        assertThat(tarn("queue list --limit 2").out().lines().skip(1).map(row -> row.replaceAll(" +", " ")))
                .containsExactly("batch alpha 3 4 1 12.5% 0 0 0 1 2", "batch beta 3 4 1 12.5% 0 0 0 1 2");
    }

    @Test
    void deleteDoesNotGuessBetweenPools() {
        server.pools("alpha", "beta");

        assertThat(tarn("queue delete batch").err()).contains("--pool: alpha, beta");
        assertThat(tarn("queue delete batch --pool beta").out()).isEqualTo("Deleted queue batch.\n");
        assertThat(server.requests(DeleteQueueRequest.class))
                .extracting(DeleteQueueRequest::getPool)
                .containsExactly("beta");
    }
}
