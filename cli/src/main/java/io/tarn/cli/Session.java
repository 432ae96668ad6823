package io.tarn.cli;

import io.tarn.cli.api.Api;
import io.tarn.cli.signin.SignIn;
import io.tarn.cli.signin.SignIns;
import io.tarn.local.home.Layout;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the subcommands share. Nothing is read or connected until one asks for it. */
public final class Session implements AutoCloseable {
    private final Shell shell;
    private @Nullable String project;
    private @Nullable Api api;

    Session(Shell shell) {
        this.shell = shell;
    }

    public Shell shell() {
        return shell;
    }

    public Layout home() {
        return shell.home();
    }

    public SignIns signIns() {
        return new SignIns(shell);
    }

    /** The API, as whoever the environment or the sign-in names. The session closes it. */
    public Api api() {
        if (api == null) {
            api = new Api(signIns().caller(), shell);
        }
        return api;
    }

    /** From {@code --project}, TARN_PROJECT or the sign-in, in that order. */
    public Optional<String> chosenProject() {
        return Optional.ofNullable(project)
                .or(() -> shell.variable("TARN_PROJECT"))
                .or(() -> signIns().inUse().map(SignIn::project));
    }

    public String project() {
        if (project == null) {
            project = chosenProject().orElseThrow(() -> {
                // Not being signed in is the first thing to put right.
                signIns().caller();
                return Failure.usage("No project is chosen. Give --project, or run 'tarn project use NAME'.");
            });
        }
        return project;
    }

    /** The one that {@code --project} names. Without that option, this one is used from now on. */
    public String projectOr(String name) {
        if (project == null) {
            project = name;
        }
        return project;
    }

    void chooseProject(String name) {
        project = name;
    }

    @Override
    public void close() {
        if (api != null) {
            api.close();
        }
    }
}
