package io.tarn.cli.completion;

import io.tarn.cli.Session;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = {
            "Print a script that completes commands and options in bash and zsh.",
            "Load it with: source <(tarn completion)"
        })
public final class CompletionCommand implements Runnable {
    private final Session session;

    @Spec
    CommandSpec spec;

    public CompletionCommand(Session session) {
        this.session = session;
    }

    @Override
    public void run() {
        CommandSpec tarn = spec.root();
        session.shell().out().print(AutoComplete.bash(tarn.name(), tarn.commandLine()));
    }
}
