package io.tarn.cli.doctor;

import com.google.gson.GsonBuilder;
import io.tarn.api.v1.GetIdentityRequest;
import io.tarn.api.v1.GetServiceReportRequest;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ServiceReport;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.doctor.Finding.Check;
import io.tarn.cli.output.Output;
import io.tarn.local.home.Layout;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.servers.Kafka;
import io.tarn.local.servers.Postgres;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "doctor", description = "Say what is wrong with the installation, and what to do. For platform-admins.")
public final class DoctorCommand implements Callable<Integer> {
    static final List<String> SERVICES = List.of("pool-service", "node-service", "job-service", "event-service");

    private final Session session;
    private final Shell shell;
    private final List<Finding> findings = new ArrayList<>();

    @Mixin
    private Output output = new Output();

    public DoctorCommand(Session session) {
        this.session = session;
        this.shell = session.shell();
    }

    @Override
    public Integer call() throws IOException {
        boolean local = session.signIns()
                        .knownAddress()
                        .filter(session.signIns()::isLocal)
                        .isPresent()
                && Files.exists(session.home().ports());
        if (!local || examineHome(session.home())) {
            examineServices();
        }
        if (output.isJson()) {
            new GsonBuilder()
                    .setPrettyPrinting()
                    .disableHtmlEscaping()
                    .create()
                    .toJson(Map.of("findings", findings))
                    .lines()
                    .forEach(shell::print);
        } else if (findings.isEmpty()) {
            shell.print("Nothing is wrong with the " + (local ? "processes, disk, " : "")
                    + "services, outboxes, consumers, clocks or machines, and there are no dead letters.");
        } else {
            for (Finding finding : findings) {
                shell.print(finding.check() + ": " + finding.problem());
                shell.print("  " + finding.remedy());
            }
        }
        return findings.isEmpty() ? 0 : 1;
    }

    /** Gives whether it is running. */
    private boolean examineHome(Layout home) throws IOException {
        Map<FileStore, Path> disks = new LinkedHashMap<>();
        for (Path folder : List.of(home.root(), home.data(Postgres.NAME), home.data(Kafka.NAME))) {
            if (Files.exists(folder)) {
                disks.putIfAbsent(Files.getFileStore(folder), folder);
            }
        }
        for (Map.Entry<FileStore, Path> disk : disks.entrySet()) {
            Diagnosis.ofDisk(
                            disk.getValue(),
                            disk.getKey().getUsableSpace(),
                            disk.getKey().getTotalSpace())
                    .ifPresent(findings::add);
        }
        Listening.read(home)
                .flatMap(listening -> Diagnosis.ofCertificate(
                        listening, ServerCertificate.expiry(home), shell.clock().instant()))
                .ifPresent(findings::add);
        List<ProcessTable.Entry> processes = new ProcessTable(home).entries();
        if (processes.stream().allMatch(process -> process.living().isEmpty())) {
            findings.add(new Finding(Check.PROCESS, "Tarn is not running.", "Start it with 'tarn up'."));
            return false;
        }
        for (ProcessTable.Entry process : processes) {
            Diagnosis.ofProcess(process.name(), process.health(), home.log(process.name()))
                    .ifPresent(findings::add);
        }
        return true;
    }

    private void examineServices() {
        Api api = session.api();
        try {
            api.read(IdentityServiceGrpc.getGetIdentityMethod(), GetIdentityRequest.getDefaultInstance());
        } catch (RuntimeException e) {
            findings.add(new Finding(
                    Check.SERVICE,
                    "No service could be asked. " + Failure.of(e).getMessage(),
                    "Check the gateway and Keycloak, and the command's address and sign-in."));
            return;
        }
        for (String service : SERVICES) {
            try {
                examine(api, service);
            } catch (RuntimeException e) {
                if (Api.isRefusal(e, Reason.PERMISSION_DENIED)) {
                    throw e;
                }
                findings.add(new Finding(
                        Check.SERVICE,
                        service + " gives no report. " + Failure.of(e).getMessage(),
                        "Check that it and its database are up, and see its log."));
            }
        }
    }

    private void examine(Api api, String service) {
        Instant asked = shell.clock().instant();
        ServiceReport report = api.read(
                InstallationServiceGrpc.getGetServiceReportMethod(),
                GetServiceReportRequest.newBuilder().setService(service).build());
        findings.addAll(Diagnosis.ofService(report, asked, shell.clock().instant()));
        if (service.equals("node-service")) {
            ListMachinesRequest inPools = ListMachinesRequest.newBuilder()
                    .setState(Machine.State.IN_POOL)
                    .build();
            findings.addAll(Diagnosis.ofMachines(api.list(MachineServiceGrpc.getListMachinesMethod(), inPools)
                    .getMachinesList()));
        }
    }
}
