package io.tarn.cli.webhooks;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.CreateWebhookRequest;
import io.tarn.api.v1.DeleteWebhookRequest;
import io.tarn.api.v1.GetWebhookDeliveryRequest;
import io.tarn.api.v1.ListWebhookDeliveriesRequest;
import io.tarn.api.v1.ListWebhookDeliveriesResponse;
import io.tarn.api.v1.ListWebhooksRequest;
import io.tarn.api.v1.ListWebhooksResponse;
import io.tarn.api.v1.TestWebhookRequest;
import io.tarn.api.v1.Webhook;
import io.tarn.api.v1.WebhookDelivery;
import io.tarn.api.v1.WebhookServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "webhook",
        description = "Have a project's billing events and warnings posted to a server.",
        subcommands = WebhookHostCommand.class)
public final class WebhookCommand {
    private static final String NAME = "Its name in the project.";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Session session;

    public WebhookCommand(Session session) {
        this.session = session;
    }

    static final class Types extends Converters.Choice<BillingEvent.Type> {
        Types() {
            super(BillingEvent.Type.class);
        }
    }

    static final class States extends Converters.Choice<WebhookDelivery.State> {
        States() {
            super(WebhookDelivery.State.class);
        }
    }

    @Command(name = "create", description = "Create a webhook, and print its signing secret this once.")
    void create(
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(
                            names = "--url",
                            paramLabel = "URL",
                            required = true,
                            description = "Where to post, on a host that a platform-admin has allowed.")
                    String url,
            @Option(
                            names = "--event",
                            paramLabel = "TYPE",
                            split = ",",
                            converter = Types.class,
                            description = "Types of billing event, such as charged or term-expiring. If nothing is"
                                    + " chosen: the warnings about terms and the budget.")
                    @Nullable
                    List<BillingEvent.Type> types,
            @Option(names = "--pool-warnings", description = "Send the warnings about pools and their nodes.")
                    boolean poolWarnings,
            @Mixin Output output) {
        CreateWebhookRequest request = CreateWebhookRequest.newBuilder()
                .setProject(session.project())
                .setName(name)
                .setUrl(url)
                .addAllEventTypes(Objects.requireNonNullElse(types, List.of()))
                .setPoolWarnings(poolWarnings)
                .build();
        Webhook webhook = session.api().change(WebhookServiceGrpc.getCreateWebhookMethod(), request);
        output.print(
                session.shell(),
                webhook,
                new Details()
                        .field("Name", webhook.getName())
                        .field("URL", webhook.getUrl())
                        .field("Events", events(webhook))
                        .field("Secret", webhook.getSecret()));
    }

    @Command(name = "list", description = "List the project's webhooks.")
    void list(@Mixin Listing listing) {
        ListWebhooksRequest request =
                ListWebhooksRequest.newBuilder().setProject(session.project()).build();
        ListWebhooksResponse reply =
                session.api().list(WebhookServiceGrpc.getListWebhooksMethod(), request, listing.limit());
        Table<Webhook> table = new Table<Webhook>()
                .column("NAME", Webhook::getName)
                .column("STATE", webhook -> webhook.getDisabled() ? "DISABLED" : "ENABLED")
                .column("URL", Webhook::getUrl)
                .column("EVENTS", WebhookCommand::events);
        listing.print(session.shell(), reply, "webhooks", reply.getWebhooksList(), table);
    }

    @Command(name = "delete", description = "Delete a webhook, and its pending deliveries.")
    void delete(@Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin Output output) {
        DeleteWebhookRequest request = DeleteWebhookRequest.newBuilder()
                .setProject(session.project())
                .setWebhook(name)
                .build();
        Webhook webhook = session.api().change(WebhookServiceGrpc.getDeleteWebhookMethod(), request);
        output.print(session.shell(), webhook, "Deleted webhook " + name + ".");
    }

    @Command(name = "test", description = "Send a test delivery, and fail unless the receiver takes it.")
    void test(@Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin Output output) {
        TestWebhookRequest request = TestWebhookRequest.newBuilder()
                .setProject(session.project())
                .setWebhook(name)
                .build();
        WebhookDelivery delivery =
                outcome(name, session.api().change(WebhookServiceGrpc.getTestWebhookMethod(), request));
        boolean delivered = delivery.getState() == WebhookDelivery.State.DELIVERED;
        if (delivered || output.isJson()) {
            output.print(
                    session.shell(),
                    delivery,
                    "Delivered " + delivery.getId() + ". The receiver answered " + delivery.getResponseStatus() + ".");
        }
        if (!delivered) {
            throw new Failure(
                    delivery.getState() == WebhookDelivery.State.PENDING
                            ? "The test still waits for its turn. See 'tarn webhook deliveries " + name + "'."
                            : "The test failed. " + delivery.getProblem());
        }
    }

    @Command(name = "deliveries", description = "List a webhook's deliveries of the last 30 days, newest first.")
    void deliveries(
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            converter = States.class,
                            description = "Only pending, delivered or failed.")
                    WebhookDelivery.@Nullable State state,
            @Mixin Listing listing) {
        ListWebhookDeliveriesRequest request = ListWebhookDeliveriesRequest.newBuilder()
                .setProject(session.project())
                .setWebhook(name)
                .setState(Objects.requireNonNullElse(state, WebhookDelivery.State.STATE_UNSPECIFIED))
                .build();
        ListWebhookDeliveriesResponse reply =
                session.api().list(WebhookServiceGrpc.getListWebhookDeliveriesMethod(), request, listing.limit());
        Table<WebhookDelivery> table = new Table<WebhookDelivery>()
                .column("ID", WebhookDelivery::getId)
                .column("TYPE", WebhookDelivery::getType)
                .column("CREATED", delivery -> Cells.time(delivery.getCreateTime()))
                .column("STATE", WebhookDelivery::getState)
                .column("ATTEMPTS", WebhookDelivery::getAttempts)
                .column("NEXT", delivery -> Cells.time(delivery.getNextAttemptTime()))
                .column("PROBLEM", WebhookDelivery::getProblem);
        listing.print(session.shell(), reply, "deliveries", reply.getDeliveriesList(), table);
    }

    private WebhookDelivery outcome(String webhook, WebhookDelivery queued) {
        GetWebhookDeliveryRequest request = GetWebhookDeliveryRequest.newBuilder()
                .setProject(session.project())
                .setWebhook(webhook)
                .setDelivery(queued.getId())
                .build();
        Instant deadline = session.shell().clock().instant().plus(PATIENCE);
        WebhookDelivery delivery = queued;
        while (delivery.getState() == WebhookDelivery.State.PENDING
                && session.shell().clock().instant().isBefore(deadline)) {
            session.shell().sleep(Duration.ofMillis(200));
            delivery = session.api().read(WebhookServiceGrpc.getGetWebhookDeliveryMethod(), request);
        }
        return delivery;
    }

    private static String events(Webhook webhook) {
        return Stream.concat(
                        webhook.getEventTypesList().stream()
                                .map(type ->
                                        type.name().toLowerCase(Locale.ROOT).replace('_', '-')),
                        webhook.getPoolWarnings() ? Stream.of("pool-warnings") : Stream.empty())
                .collect(joining(","));
    }
}
