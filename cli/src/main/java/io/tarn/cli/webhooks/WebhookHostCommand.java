package io.tarn.cli.webhooks;

import io.tarn.api.v1.AllowWebhookHostRequest;
import io.tarn.api.v1.DisallowWebhookHostRequest;
import io.tarn.api.v1.ListWebhookHostsRequest;
import io.tarn.api.v1.ListWebhookHostsResponse;
import io.tarn.api.v1.WebhookHost;
import io.tarn.api.v1.WebhookHostServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "host", description = "Choose the hosts that webhooks may go to. For platform-admins.")
public final class WebhookHostCommand {
    private static final String HOST = "A name or an address, with a port unless that is 443.";

    private final Session session;

    public WebhookHostCommand(Session session) {
        this.session = session;
    }

    @Command(name = "allow", description = "Let every project's webhooks go to a host.")
    void allow(
            @Parameters(paramLabel = "HOST", description = HOST) String host,
            @Option(names = "--http", description = "Allow plain http too.") boolean http,
            @Mixin Output output) {
        AllowWebhookHostRequest request = AllowWebhookHostRequest.newBuilder()
                .setHost(host)
                .setAllowHttp(http)
                .build();
        WebhookHost allowed = session.api().change(WebhookHostServiceGrpc.getAllowWebhookHostMethod(), request);
        output.print(
                session.shell(), allowed, "Webhooks may go to " + allowed.getHost() + " by " + schemes(allowed) + ".");
    }

    @Command(name = "disallow", description = "Stop all deliveries to a host.")
    void disallow(@Parameters(paramLabel = "HOST", description = HOST) String host, @Mixin Output output) {
        DisallowWebhookHostRequest request =
                DisallowWebhookHostRequest.newBuilder().setHost(host).build();
        WebhookHost removed = session.api().change(WebhookHostServiceGrpc.getDisallowWebhookHostMethod(), request);
        output.print(session.shell(), removed, "Webhooks may no longer go to " + removed.getHost() + ".");
    }

    @Command(name = "list", description = "List the allowed hosts.")
    void list(@Mixin Listing listing) {
        ListWebhookHostsResponse reply = session.api()
                .list(
                        WebhookHostServiceGrpc.getListWebhookHostsMethod(),
                        ListWebhookHostsRequest.getDefaultInstance(),
                        listing.limit());
        Table<WebhookHost> table =
                new Table<WebhookHost>().column("HOST", WebhookHost::getHost).column("BY", WebhookHostCommand::schemes);
        listing.print(session.shell(), reply, "allowed hosts", reply.getHostsList(), table);
    }

    private static String schemes(WebhookHost host) {
        return host.getAllowHttp() ? "https or http" : "https";
    }
}
