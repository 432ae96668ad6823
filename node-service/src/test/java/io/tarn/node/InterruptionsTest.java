package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Seat;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.events.v1.StopAsked;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.PulseRequest;
import io.tarn.kit.testing.TestServers;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class InterruptionsTest extends SeatFixture {
    @Test
    void aClosingSeatWaitsForItsRunsAndTakesNoMore() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        seat(Seat.State.CLOSING, false);
        awaitNode(Node.State.DELETING);
        assign();
        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.REFUSED);
        assertThat(probe.heard(poolId, SeatEmptied.getDefaultInstance())).isEmpty();

        agent.report(end(run, RunEnd.Cause.EXITED, 0));
        eventually(() -> assertThat(probe.heard(poolId, SeatEmptied.getDefaultInstance()))
                .hasSize(1));
        assertThat(machine().getState()).isEqualTo(Machine.State.SPARE);
    }

    @Test
    void aForcedRemovalInterruptsARunEvenIfItExitsWithZero() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        seat(Seat.State.CLOSING, true);
        agent.expect(message -> message.getWork().getStopList().contains(run));
        agent.report(end(run, RunEnd.Cause.STOPPED, 0));

        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.INTERRUPTED);
    }

    @Test
    void anInterruptedRunEndsAsThatEvenIfItIsThenAskedToStop() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        seat(Seat.State.CLOSING, true);
        agent.expect(message -> message.getWork().getStopList().contains(run));
        probe.tell(poolId, StopAsked.newBuilder().setPoolId(poolId).setRunId(run));
        // Once this has been refused, the stop before it has been read.
        assign();
        awaitEnds();
        agent.report(end(run, RunEnd.Cause.STOPPED, 143));

        assertThat(until(this::awaitEnds, ends -> ends.size() == 2))
                .map(RunEnded::getCause)
                .containsExactly(RunEnded.Cause.REFUSED, RunEnded.Cause.INTERRUPTED);
    }

    @Test
    void aFrozenSeatsNodeGivesItsRunsBackAndTakesNoneUntilItThaws() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);

        seat(Seat.newBuilder().setState(Seat.State.FILLED).setFrozen(true), false);
        agent.expect(message -> message.getWork().getStopList().contains(run));
        agent.report(end(run, RunEnd.Cause.STOPPED, 0));
        awaitNode(Node.State.FROZEN);
        assign();

        assertThat(until(this::awaitEnds, ends -> ends.size() == 2))
                .map(RunEnded::getCause)
                .containsExactly(RunEnded.Cause.INTERRUPTED, RunEnded.Cause.REFUSED);
        seat(Seat.newBuilder().setState(Seat.State.FILLED).setLocked(true), false);
        assertThat(awaitNode(Node.State.AVAILABLE).getLocked()).isTrue();
    }

    @Test
    void aStartedRunThatTheAgentHasForgottenIsLostAndNotStartedAgain() {
        ScriptedAgent agent = availableNode();
        startRun(agent);
        agent.close();
        connect(hello());
        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.LOST);
    }

    @Test
    void silenceCountsOnlyWhileTheGatewayIsHeard() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        agent.close();
        var watch = NodeWatchServiceGrpc.newBlockingStub(
                probe.as(TestServers.shared().gatewayToken()));
        Consumer<Duration> pulseAfter = time -> {
            clock.skip(time);
            watch.pulse(PulseRequest.getDefaultInstance());
        };

        pulseAfter.accept(Duration.ZERO);
        pulseAfter.accept(Duration.ofSeconds(70));
        assertThat(nodes()).map(Node::getState).containsExactly(Node.State.AVAILABLE);
        IntStream.range(0, 7).forEach(i -> pulseAfter.accept(Duration.ofSeconds(5)));
        assertThat(nodes()).map(Node::getState, Node::getJobIdsCount).containsExactly(tuple(Node.State.ABNORMAL, 1));
        IntStream.range(0, 6).forEach(i -> pulseAfter.accept(Duration.ofSeconds(5)));
        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.LOST);

        ScriptedAgent back = connect(hello().addRunIds(run));
        back.expect(message -> message.getWork().getStopList().contains(run));
        assertThat(nodes()).map(Node::getState).containsExactly(Node.State.CREATING);
        back.prepare();
        awaitNode(Node.State.AVAILABLE);
    }
}
