package io.tarn.cli.local;

import io.tarn.local.Build;
import io.tarn.local.Installation;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Stage;
import io.tarn.local.processes.ClassArchives;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Program;
import io.tarn.local.processes.Supervisor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The detached process that keeps a home's installation running. */
public final class SupervisorMain {
    private SupervisorMain() {}

    /** Arguments: the home and the checkout. The settings are those of the environment that {@code up} had. */
    public static void main(String[] arguments) throws InterruptedException {
        Layout home = new Layout(Path.of(arguments[0]));
        Installation installation = Installation.read(home, System.getenv());
        ClassArchives archives = ClassArchives.of(home, installation.settings());
        new Supervisor(home, programs(home, installation, Path.of(arguments[1])), archives).startForLife();
    }

    static Launch launch(Layout home, Installation installation, Path checkout) {
        // Staging and bad settings fail here, where the operator is looking, rather than in the supervisor's log.
        LocalAgent.options(home, installation.address(), installation.settings());
        ClassArchives.of(home, installation.settings());
        programs(home, installation, checkout).forEach(Program::launch);
        return Jvm.withHeap(32)
                .quickToStart()
                .with(List.of("-Xms4m", "-Xmn2m", "-XX:CICompilerCount=1"))
                .with(installation.settings().jvmOptions("supervisor"))
                .launch(
                        List.of(
                                "-cp",
                                stagedCommand(home, checkout).toString(),
                                SupervisorMain.class.getName(),
                                home.root().toString(),
                                checkout.toString()),
                        installation.settings().values(),
                        home.root());
    }

    private static List<Program> programs(Layout home, Installation installation, Path checkout) {
        Path jar = stagedCommand(home, checkout);
        List<Program> programs = new ArrayList<>(installation.programs(checkout));
        programs.add(new LocalAgent(home, installation, jar));
        programs.add(new LocalSimulator(home, installation, jar));
        return programs;
    }

    private static Path stagedCommand(Layout home, Path checkout) {
        return new Stage(home.programs())
                .copy("cli", new Build(checkout).command(), "tarn-cli.jar", "lib")
                .resolve("tarn-cli.jar");
    }
}
