package io.tarn.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Identity;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.api.v1.ListMachinesResponse;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.MachineSkew;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ServiceReport;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.ProcessTable.Health;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorTest extends CommandTest {
    private final ServiceReport.Builder ofJobs = ServiceReport.newBuilder();
    private final ListMachinesResponse.Builder machines = ListMachinesResponse.newBuilder();
    private volatile Reason refusal = Reason.REASON_UNSPECIFIED;

    @BeforeEach
    void answer() {
        server.answer(IdentityServiceGrpc.getGetIdentityMethod(), request -> Identity.getDefaultInstance());
        server.answer(MachineServiceGrpc.getListMachinesMethod(), request -> machines.build());
        server.answer(InstallationServiceGrpc.getGetServiceReportMethod(), request -> {
            if (request.getService().equals("pool-service") && refusal != Reason.REASON_UNSPECIFIED) {
                throw new Refusal(refusal, "No.");
            }
            return ServiceReport.newBuilder()
                    .setService(request.getService())
                    .setTime(Timestamps.fromMillis(now.get().toEpochMilli()))
                    .mergeFrom(
                            request.getService().equals("job-service")
                                    ? ofJobs.build()
                                    : ServiceReport.getDefaultInstance())
                    .build();
        });
    }

    @Test
    void workThatIsMerelyUnderWayIsNotWrong() {
        ofJobs.setLagRecords(5_000).setOutboxEvents(900).setOutboxAge(Durations.fromSeconds(59));

        Result result = tarn("doctor");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).startsWith("Nothing is wrong");
    }

    @Test
    void eachTroubleIsNamedWithWhatToDo() {
        ofJobs.setLagRecords(70)
                .setOverdueRecords(40)
                .setOutboxEvents(9)
                .setOutboxAge(Durations.fromSeconds(120))
                .setDeadLetters(1)
                .setTime(Timestamps.fromMillis(now.get().plusSeconds(30).toEpochMilli()))
                .addSkewedMachines(MachineSkew.newBuilder().setMachine("gpu-3").setSkew(Durations.fromSeconds(-60)));
        machines.addMachinesBuilder().setName("gpu-4").addFaultsBuilder().setKind(Fault.Kind.DISK_FULL);

        Result result = tarn("doctor");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "OUTBOX: job-service has 9 events that Kafka has not taken, the first for 2m.",
                        "CONSUMER_LAG: job-service is 70 records behind, of which 40",
                        "DEAD_LETTERS: job-service has gone on without 1 record",
                        "tarn dead-letter list",
                        "CLOCK: The clock of job-service is 30s ahead of that of this machine.",
                        "CLOCK: The clock of machine gpu-3 is 1m behind",
                        "DISK: DISK_FULL on 1 machine in pools: gpu-4.");
    }

    @Test
    void aRevokedMachineIsNotTakenForOneThatIsDown() {
        Machine.Builder machine = machines.addMachinesBuilder().setName("gpu-4").setPool("train");
        machine.addFaultsBuilder().setKind(Fault.Kind.AGENT_LOST);
        machine.getCredentialBuilder().setRevoked(true);

        assertThat(tarn("doctor").out())
                .contains("gpu-4, in pool train, is revoked", "--machine gpu-4")
                .doesNotContain("AGENT_LOST");
    }

    @Test
    void aCertificateIsNamedTwoWeeksBeforeItExpires() throws InterruptedException {
        Layout home = new Layout(folder.resolve("home"));
        PrivateFiles.write(home.ports(), "{}");
        Listening listening = Listening.of("127.0.0.1", null, null, null, null);
        ServerCertificate.install(home, listening, now.get());
        listening.write(home);
        Instant expiry = ServerCertificate.expiry(home);

        now.set(expiry.minus(Duration.ofDays(15)));
        assertThat(tarn("doctor").out()).doesNotContain("CERTIFICATE");
        now.set(expiry.minus(Duration.ofDays(13)));
        assertThat(tarn("doctor").out()).contains("CERTIFICATE: The certificate of https://127.0.0.1:8443 expires at");
        now.set(expiry.plusSeconds(1));
        assertThat(tarn("doctor").out()).contains("expired at " + expiry, "same pin");
    }

    @ParameterizedTest
    @CsvSource({"DOWN, 'starts whatever'", "UNHEALTHY, 'tarn down'", "STARTING, 'a few minutes'"})
    void aProcessGetsTheRemedyThatWorksOnIt(Health health, String remedy) {
        assertThat(Diagnosis.ofProcess("kafka", health, folder).orElseThrow().remedy())
                .contains(remedy);
    }

    @Test
    void aServiceThatIsDownHidesNoOther() {
        refusal = Reason.UNAVAILABLE;
        ofJobs.setKafkaProblem("Timed out");

        assertThat(tarn("doctor -o json").out()).contains("pool-service gives no report", "\"check\": \"KAFKA\"");
    }

    @Test
    void someoneElseIsToldThatTheyMayNotAsk() {
        refusal = Reason.PERMISSION_DENIED;

        assertThat(tarn("doctor").err()).contains("PERMISSION_DENIED");
    }

    @ParameterizedTest
    @CsvSource({"1, 5, true", "9, 100, true", "10, 100, false", "49, 4000, true", "50, 4000, false"})
    void aDiskIsShortOfRoom(long freeGibibytes, long totalGibibytes, boolean isShort) {
        assertThat(Diagnosis.ofDisk(folder, freeGibibytes << 30, totalGibibytes << 30)
                        .isPresent())
                .isEqualTo(isShort);
    }
}
