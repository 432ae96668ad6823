package io.tarn.cli.queues;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.FieldMask;
import io.tarn.api.v1.CreateQueueRequest;
import io.tarn.api.v1.DeleteQueueRequest;
import io.tarn.api.v1.GetQueueRequest;
import io.tarn.api.v1.ListQueuesRequest;
import io.tarn.api.v1.ListQueuesResponse;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.UpdateQueueRequest;
import io.tarn.cli.Session;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "queue", description = "Share a pool out between queues, with weights and limits.")
public final class QueueCommand {
    private static final String NAME = "The queue's name.";

    private final Session session;

    public QueueCommand(Session session) {
        this.session = session;
    }

    @Command(
            name = "create",
            description = "Create a queue.",
            footer = {"%nExample:", "  tarn queue create batch --preemptible --user-max-gpus 16 --max-time-limit 2d"})
    void create(
            @Parameters(paramLabel = "QUEUE", description = "Lowercase letters, digits, hyphens and underscores.")
                    String name,
            @Mixin PoolChoice pools,
            @Mixin QueueOptions options,
            @Mixin Output output) {
        CreateQueueRequest request = CreateQueueRequest.newBuilder()
                .setProject(session.project())
                .setPool(pools.one(session))
                .setName(name)
                .setSettings(options.given().settings())
                .build();
        Queue queue = session.api().change(QueueServiceGrpc.getCreateQueueMethod(), request);
        output.print(session.shell(), queue, "Created queue " + queue.getName() + " in pool " + queue.getPool() + ".");
    }

    @Command(name = "list", description = "List queues, with their jobs and their nodes' conditions.")
    void list(@Mixin PoolChoice pools, @Mixin Listing listing) {
        ListQueuesRequest.Builder request = ListQueuesRequest.newBuilder().setProject(session.project());
        ListQueuesResponse reply = session.api()
                .listEach(
                        QueueServiceGrpc.getListQueuesMethod(),
                        pools.all(session).stream()
                                .map(pool -> request.setPool(pool).build())
                                .toList(),
                        ListQueuesResponse.getDefaultInstance(),
                        listing.limit());
        listing.print(session.shell(), reply, "queues", reply.getQueuesList(), QueueViews.TABLE);
    }

    @Command(name = "show", aliases = "get", description = "Show a queue's settings, and what each user has of it.")
    void show(
            @Parameters(paramLabel = "QUEUE", description = NAME) String name,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        GetQueueRequest request = GetQueueRequest.newBuilder()
                .setProject(session.project())
                .setPool(pools.one(session))
                .setQueue(name)
                .build();
        Queue queue = session.api().read(QueueServiceGrpc.getGetQueueMethod(), request);
        output.print(session.shell(), queue, QueueViews.details(queue));
    }

    @Command(
            name = "update",
            description = "Change the settings that are given, and keep the rest.",
            footer = {"%nExample:", "  tarn queue update batch --weight 3 --clear user-max-gpus,max-time-limit"})
    void update(
            @Parameters(paramLabel = "QUEUE", description = NAME) String name,
            @Mixin PoolChoice pools,
            @Mixin QueueOptions options,
            @Option(
                            names = "--clear",
                            paramLabel = "SETTING",
                            split = ",",
                            converter = QueueOptions.Settings.class,
                            description = "Return these to their defaults. Each is an option's name, such as max-gpus.")
                    @Nullable
                    List<QueueOptions.Setting> cleared,
            @Mixin Output output) {
        QueueOptions.Given given = options.given();
        FieldMask mask = given.mask(requireNonNullElse(cleared, List.of()));
        UpdateQueueRequest request = UpdateQueueRequest.newBuilder()
                .setProject(session.project())
                .setPool(pools.one(session))
                .setQueue(name)
                .setSettings(given.settings())
                .setUpdateMask(mask)
                .build();
        Queue queue = session.api().change(QueueServiceGrpc.getUpdateQueueMethod(), request);
        output.print(session.shell(), queue, QueueViews.details(queue));
    }

    @Command(name = "delete", description = "Delete a queue that has no unfinished jobs.")
    void delete(
            @Parameters(paramLabel = "QUEUE", description = NAME) String name,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        DeleteQueueRequest request = DeleteQueueRequest.newBuilder()
                .setProject(session.project())
                .setPool(pools.one(session))
                .setQueue(name)
                .build();
        Queue queue = session.api().change(QueueServiceGrpc.getDeleteQueueMethod(), request);
        output.print(session.shell(), queue, "Deleted queue " + queue.getName() + ".");
    }
}
