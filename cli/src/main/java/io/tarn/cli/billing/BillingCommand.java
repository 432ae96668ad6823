package io.tarn.cli.billing;

import picocli.CommandLine.Command;

/** Each class in {@code subcommands} has a public constructor that takes the session. */
@Command(
        name = "billing",
        description = "See charges, orders and costs, export them, and set a budget.",
        subcommands = {CredentialsCommand.class, ReadersCommand.class})
public final class BillingCommand {
    public BillingCommand(io.tarn.cli.Session session) {}
}
