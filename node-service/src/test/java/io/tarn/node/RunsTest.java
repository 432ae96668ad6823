package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.ReadJobFilesRequest;
import io.tarn.api.v1.Reason;
import io.tarn.events.v1.LogWritten;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.Secrets;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RunsTest extends SeatFixture {
    @Test
    void aRunIsHandedOverAndItsReportsCountOnceAndOnlyFromItsMachine() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        assertThat(nodes().get(0).getCpuMillis().getAvailable()).isEqualTo(3000);
        String otherCredential = Secrets.random(40);
        enrol(otherCredential, token(true));
        connect(hello().setCredential(otherCredential)).report(end(run, RunEnd.Cause.EXITED, 99));

        Report.Builder report = end(run, RunEnd.Cause.EXITED, 3)
                .addLogs(LogChunk.newBuilder().setRunId(run).setData(ByteString.copyFromUtf8("hi")));
        agent.report(report);
        agent.report(report);

        assertThat(awaitEnds()).map(RunEnded::getExitCode).containsExactly(3);
        assertThat(probe.heard(poolId, LogWritten.getDefaultInstance()))
                .map(log -> log.getData().toStringUtf8())
                .containsExactly("hi");
        assertThat(nodes().get(0).getCondition()).isEqualTo(Node.Condition.IDLE);
    }

    @Test
    void aRunOnADeviceThatHasBeenExchangedIsRefused() {
        availableNode().close();
        ScriptedAgent agent = connect(hello().setHost(withAccelerator("GPU-new")));
        awaitTold("GPU-new");

        String stale = assign(RunSpec.newBuilder().addAcceleratorIndexes(0).addAcceleratorUuids("GPU-old"));
        String fresh = assign(RunSpec.newBuilder().addAcceleratorIndexes(0).addAcceleratorUuids("GPU-new"));

        assertThat(awaitEnds())
                .map(RunEnded::getRunId, RunEnded::getCause)
                .containsExactly(tuple(stale, RunEnded.Cause.REFUSED));
        assertThat(agent.expect(ServerMessage::hasWork).getWork().getStartList())
                .map(RunSpec::getRunId)
                .containsExactly(fresh);
    }

    @Test
    void anAgentWithNoEngineIsNeverSentAnImageEvenIfItHadOneWhenTheRunWasAssigned() {
        availableNode().close();
        ScriptedAgent newer = connect(hello().setHost(host.toBuilder().setContainerEngine("podman")));
        until(this::nodes, nodes -> nodes.get(0).getContainerEngine().equals("podman"));
        String early = assign(RunSpec.newBuilder().setImage("localhost/tools"));
        newer.expect(ServerMessage::hasWork);
        newer.close();

        ScriptedAgent older = connect(hello());
        awaitEnds();
        String late = assign(RunSpec.newBuilder().setImage("localhost/tools"));
        startRun(older);

        eventually(() -> assertThat(awaitEnds())
                .map(RunEnded::getRunId, RunEnded::getCause)
                .containsExactly(tuple(early, RunEnded.Cause.LOST), tuple(late, RunEnded.Cause.REFUSED)));
    }

    @Test
    void anAgentThatHasNotSaidThatItCanIsGivenNoRunWithSecrets() {
        ScriptedAgent agent = availableNode();
        String run = assign(RunSpec.newBuilder().setProject(project).addSecretNames("TOKEN"));

        assertThat(agent.expect(ServerMessage::hasWork).getWork())
                .isEqualTo(Work.newBuilder().addStop(run).build());
        agent.report(end(run, RunEnd.Cause.STOPPED, 0));

        assertThat(awaitEnds().get(0).getCause()).isEqualTo(RunEnded.Cause.START_FAILED);
        assertThat(awaitEnds().get(0).getMessage()).contains("cannot give a job secrets");
    }

    @Test
    void aTasksLogAndFilesGoByItsRank() {
        ScriptedAgent agent = availableNode();
        String task = Secrets.random(12) + "_7";
        String run = assign(RunSpec.newBuilder().setRank(2), task);
        agent.expect(ServerMessage::hasWork);
        agent.report(Report.newBuilder()
                .addLogs(LogChunk.newBuilder().setRunId(run).setData(ByteString.copyFromUtf8("hi"))));

        assertThat(until(() -> probe.heard(poolId, LogWritten.getDefaultInstance()), heard -> !heard.isEmpty()))
                .map(LogWritten::getJobId, LogWritten::getRank)
                .containsExactly(tuple(task, 2));
        assertThat(nodes().get(0).getJobsList()).containsExactly(task + "/0");
        ReadJobFilesRequest.Builder files = ReadJobFilesRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(task);
        var service = JobFileServiceGrpc.newBlockingStub(admin);
        assertThat(reasonOf(() -> service.readJobFiles(files.setRank(1).build()).next()))
                .isEqualTo(Reason.FILES_UNAVAILABLE);
        service.readJobFiles(files.setRank(2).build());
        assertThat(agent.expect(ServerMessage::hasReadFiles).getReadFiles().getRunId())
                .isEqualTo(run);
    }

    @Test
    void anAgentIsToldThatARunIsExclusiveAndWhatItUsedIsPassedOn() {
        ScriptedAgent agent = availableNode();
        String run = Secrets.random(12);
        probe.tell(
                poolId,
                RunAssigned.newBuilder()
                        .setPoolId(poolId)
                        .setNodeId(nodeId())
                        .setExclusive(true)
                        .setSpec(
                                RunSpec.newBuilder().setJobId(run).setRunId(run).setCpuMillis(1000)));
        assertThat(agent.expect(ServerMessage::hasWork).getWork().getStart(0).getExclusive())
                .isTrue();

        Report.Builder report = end(run, RunEnd.Cause.EXITED, 137);
        report.getEndedBuilder(0).getUsageBuilder().setOutOfMemory(true).setMemoryLimitBytes(8L << 30);
        agent.report(report);

        assertThat(awaitEnds())
                .map(RunEnded::getUsage)
                .containsExactly(report.getEnded(0).getUsage());
        assertThat(nodes().get(0).getEnforcement()).isEqualTo(machine().getEnforcement());
        assertThat(machine().getEnforcement().getMessage()).contains("not enforced");
    }

    @Test
    void aRunIdThatNoDatabaseCouldHoldSpoilsNoReport() {
        ScriptedAgent agent = availableNode();
        agent.report(end(startRun(agent), RunEnd.Cause.EXITED, 3)
                .addStarted(RunStart.newBuilder().setRunId("a\0b")));
        assertThat(awaitEnds()).map(RunEnded::getExitCode).containsExactly(3);
    }
}
