package io.tarn.cli;

import io.tarn.cli.agent.AgentCommand;
import io.tarn.cli.audit.AuditCommand;
import io.tarn.cli.backup.BackupCommand;
import io.tarn.cli.backup.RestoreCommand;
import io.tarn.cli.billing.BillingCommand;
import io.tarn.cli.billing.QuotaCommand;
import io.tarn.cli.completion.CompletionCommand;
import io.tarn.cli.doctor.DeadLetterCommand;
import io.tarn.cli.doctor.DoctorCommand;
import io.tarn.cli.flavors.FlavorCommand;
import io.tarn.cli.jobs.JobCommand;
import io.tarn.cli.local.DownCommand;
import io.tarn.cli.local.StatusCommand;
import io.tarn.cli.local.UpCommand;
import io.tarn.cli.machines.MachineCommand;
import io.tarn.cli.networks.NetworkCommand;
import io.tarn.cli.nodes.NodeCommand;
import io.tarn.cli.nodes.ResourcesCommand;
import io.tarn.cli.nodes.TopCommand;
import io.tarn.cli.operations.HealingCommand;
import io.tarn.cli.operations.OperationCommand;
import io.tarn.cli.pools.PoolCommand;
import io.tarn.cli.projects.MemberCommand;
import io.tarn.cli.projects.ProjectCommand;
import io.tarn.cli.projects.ServiceAccountCommand;
import io.tarn.cli.projects.UserCommand;
import io.tarn.cli.queues.QueueCommand;
import io.tarn.cli.replay.ReplayCommand;
import io.tarn.cli.reservations.ReservationCommand;
import io.tarn.cli.secrets.SecretCommand;
import io.tarn.cli.signin.LoginCommand;
import io.tarn.cli.signin.LogoutCommand;
import io.tarn.cli.signin.TokenCommand;
import io.tarn.cli.signin.WhoamiCommand;
import io.tarn.cli.usage.UsageCommand;
import io.tarn.cli.webhooks.WebhookCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code tarn} command. */
@Command(
        name = "tarn",
        description = "Rent dedicated pools of machines and run jobs on them.",
        versionProvider = Tarn.Version.class,
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  TARN_HOME     the local installation and the sign-in (default ~/.tarn)",
            "  TARN_ADDRESS  the installation to talk to",
            "  TARN_TOKEN    a bearer token, in place of the sign-in",
            "  TARN_PROJECT  the project, where --project is not given",
            "",
            "Run 'tarn COMMAND --help' for more about a command."
        })
public final class Tarn {
    /** In the order of the help. Each has a public constructor that takes the {@link Session}. */
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            UpCommand.class,
            DownCommand.class,
            StatusCommand.class,
            DoctorCommand.class,
            DeadLetterCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            JobCommand.class,
            SecretCommand.class,
            ResourcesCommand.class,
            QueueCommand.class,
            ReservationCommand.class,
            PoolCommand.class,
            NodeCommand.class,
            TopCommand.class,
            UsageCommand.class,
            OperationCommand.class,
            HealingCommand.class,
            BillingCommand.class,
            QuotaCommand.class,
            NetworkCommand.class,
            FlavorCommand.class,
            MachineCommand.class,
            AgentCommand.class,
            ReplayCommand.class,
            ProjectCommand.class,
            MemberCommand.class,
            UserCommand.class,
            ServiceAccountCommand.class,
            AuditCommand.class,
            WebhookCommand.class,
            LoginCommand.class,
            LogoutCommand.class,
            WhoamiCommand.class,
            TokenCommand.class,
            CompletionCommand.class);

    private final Session session;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 101,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, order = 102, description = "Show the command's version.")
    boolean version;

    private Tarn(Session session) {
        this.session = session;
    }

    @Option(
            names = "--project",
            paramLabel = "PROJECT",
            scope = ScopeType.INHERIT,
            order = 100,
            description = "The project to work in.")
    void project(String name) {
        session.chooseProject(name);
    }

    public static void main(String[] arguments) {
        // Spares picocli loading JDBC for converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.exit(run(Shell.ofThisProcess(), arguments));
    }

    /** Runs one command line and returns its exit code. */
    public static int run(Shell shell, String... arguments) {
        try (Session session = new Session(shell)) {
            CommandLine tarn = new CommandLine(new Tarn(session), factory(session));
            for (Class<?> subcommand : subcommandsFor(arguments)) {
                tarn.addSubcommand(create(subcommand, session));
            }
            return Parsing.configure(tarn, shell).execute(arguments);
        } finally {
            shell.out().flush();
        }
    }

    /** Building a subcommand's model is slow, so only the one named is built. Help, mistakes and completion need all. */
    private static List<Class<?>> subcommandsFor(String[] arguments) {
        for (Class<?> subcommand : SUBCOMMANDS) {
            if (arguments.length > 0
                    && subcommand != CompletionCommand.class
                    && subcommand.getAnnotation(Command.class).name().equals(arguments[0])) {
                return List.of(subcommand);
            }
        }
        return SUBCOMMANDS;
    }

    /** Gives the session to the classes that a command lists as its own subcommands. */
    private static CommandLine.IFactory factory(Session session) {
        return new CommandLine.IFactory() {
            @Override
            public <K> K create(Class<K> type) throws Exception {
                return type.isAnnotationPresent(Command.class)
                        ? type.cast(Tarn.create(type, session))
                        : CommandLine.defaultFactory().create(type);
            }
        };
    }

    private static Object create(Class<?> subcommand, Session session) {
        try {
            return subcommand.getConstructor(Session.class).newInstance(session);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(subcommand + " needs a public constructor that takes the session", e);
        }
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tarn " + Tarn.class.getPackage().getImplementationVersion()};
        }
    }
}
