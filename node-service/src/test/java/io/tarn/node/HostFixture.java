package io.tarn.node;

import io.grpc.Channel;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Size;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a host, whose agent the test plays message by message. */
@QuarkusTestResource(RealServers.class)
abstract class HostFixture {
    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    final String flavor = TestServers.uniqueName("small");
    final Host host = Host.newBuilder()
            .setName(TestServers.uniqueName("host"))
            .setFingerprint("print")
            .setSize(Size.newBuilder()
                    .setArchitecture("x86_64")
                    .setCpuMillis(4000)
                    .setMemoryBytes(8L << 30))
            .build();
    ServiceProbe probe;
    Channel admin;
    MachineServiceGrpc.MachineServiceBlockingStub machines;
    private final List<ScriptedAgent> agents = new ArrayList<>();

    @BeforeEach
    void signIn() {
        probe = ServiceProbe.of(url);
        admin = probe.as(TestServers.shared().platformAdminToken());
        machines = MachineServiceGrpc.newBlockingStub(admin);
    }

    @AfterEach
    void hangUp() {
        agents.forEach(ScriptedAgent::close);
        clock.reset();
    }

    String token(boolean approve) {
        return machines.createJoinToken(
                        CreateJoinTokenRequest.newBuilder().setApprove(approve).build())
                .getToken();
    }

    EnrolResponse enrol(String credential, String token) {
        return AgentServiceGrpc.newBlockingStub(probe.anonymous())
                .enrol(EnrolRequest.newBuilder()
                        .setJoinToken(token)
                        .setCredential(credential)
                        .setHost(host)
                        .setFlavor(flavor)
                        .build());
    }

    Hello.Builder hello(String credential) {
        return Hello.newBuilder().setCredential(credential).setInstance("first").setHost(host);
    }

    ScriptedAgent connect(Hello.Builder hello) {
        ScriptedAgent agent = new ScriptedAgent(probe.anonymous(), hello);
        agents.add(agent);
        return agent;
    }

    Machine machine() {
        return machines.getMachine(
                GetMachineRequest.newBuilder().setMachine(host.getName()).build());
    }
}
