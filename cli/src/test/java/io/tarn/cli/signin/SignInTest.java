package io.tarn.cli.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.CreateServiceAccountRequest;
import io.tarn.api.v1.Identity;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.ListProjectsResponse;
import io.tarn.api.v1.Project;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.cli.CommandTest;
import io.tarn.cli.FakeInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SignInTest extends CommandTest {
    @BeforeEach
    void knowOnePerson() {
        server.answer(
                IdentityServiceGrpc.getGetSignInMethod(),
                request -> io.tarn.api.v1.SignIn.newBuilder()
                        .setIssuer(server.issuer())
                        .setDeviceClientId("tarn-cli")
                        .build());
        server.answer(
                IdentityServiceGrpc.getGetIdentityMethod(),
                request -> Identity.newBuilder().setUser("someone").build());
        server.answer(
                ProjectServiceGrpc.getListProjectsMethod(),
                request -> ListProjectsResponse.newBuilder()
                        .addProjects(Project.newBuilder().setName("vision"))
                        .build());
    }

    @Test
    void loginPollsAtTheServersPaceAndKeepsTheSignInPrivate() throws IOException {
        server.tokenErrors.addAll(List.of("authorization_pending", "slow_down"));

        Result result = tarn("login");

        assertThat(result.err()).contains("http://page", "ABCD-EFGH");
        assertThat(result.out()).contains("as someone, in project vision");
        assertThat(sleeps).extracting(Duration::toSeconds).containsExactly(2L, 2L, 7L);
        assertThat(server.calls.get(0).token()).isNull();
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(signIns.current().path())))
                .isEqualTo("rw-------");
    }

    @Test
    void loginGivesUpWhenTheCodeExpiresAndKeepsTheOldSignIn() {
        server.tokenErrors.addAll(Collections.nCopies(100, "authorization_pending"));

        assertThat(tarn("login").err()).contains("The code expired");
        assertThat(signIns.current().read().orElseThrow().clientId()).isEqualTo("tarn-admin");
    }

    @Test
    void logoutRevokesAndTheLocalAdministratorIsAWayBack() {
        tarn("login");

        assertThat(tarn("logout").exitCode()).isZero();
        assertThat(server.tokenRequests)
                .last()
                .satisfies(form -> assertThat(form).containsEntry("token", "refresh-1"));
        assertThat(tarn("pool list").err()).contains("not signed in", "tarn login --local");
        assertThat(tarn("login --local").out()).contains("in project default");
        assertThat(tarn("pool list").exitCode()).isZero();
    }

    @Test
    void commandsSideBySideShareOneRefresh() {
        tarn("login");
        now.updateAndGet(time -> time.plusSeconds(290));
        server.tokenRequests.clear();

        List<CompletableFuture<Result>> commands = IntStream.range(0, 4)
                .mapToObj(number ->
                        CompletableFuture.supplyAsync(() -> tarn("pool list"), task -> new Thread(task).start()))
                .toList();

        assertThat(commands)
                .allSatisfy(command -> assertThat(command.join().exitCode()).isZero());
        assertThat(server.tokenRequests)
                .singleElement()
                .satisfies(form -> assertThat(form).containsEntry("refresh_token", "refresh-1"));
        assertThat(signIns.current().read().orElseThrow().refreshToken()).isEqualTo("refresh-2");
    }

    @Test
    void aTokenThatIsTurnedDownIsRenewedOnce() {
        server.rejectedTokens.addAll(List.of("Bearer token-1", "Bearer token-2"));

        assertThat(tarn("pool list").err()).contains("UNAUTHENTICATED");
        assertThat(server.calls).hasSize(2);
    }

    @Test
    void aSignInsTokenNeverGoesToAnotherAddress() {
        environment.put("TARN_ADDRESS", "http://localhost:" + server.address().port());

        assertThat(tarn("pool list --project default").err()).contains("not signed in to http://localhost");
        assertThat(server.calls).isEmpty();
    }

    @Test
    void aGivenTokenGoesOnlyToItsIssuersInstallationOrAGivenAddress() {
        environment.put("TARN_TOKEN", tokenFrom("http://127.0.0.1:1/realm"));
        assertThat(tarn("pool list").err()).contains("Set TARN_ADDRESS");
        assertThat(server.calls).isEmpty();

        environment.put("TARN_TOKEN", tokenFrom(server.issuer()));
        tarn("pool list");
        environment.put("TARN_TOKEN", "opaque");
        environment.put("TARN_ADDRESS", server.address().toString());
        tarn("pool list");

        assertThat(server.calls)
                .extracting(FakeInstallation.Call::token)
                .containsExactly("Bearer " + tokenFrom(server.issuer()), "Bearer opaque");
    }

    @Test
    void aRolesServiceAccountIsMadeOnce() {
        server.answer(
                ProjectServiceGrpc.getCreateServiceAccountMethod(),
                request -> ServiceAccount.newBuilder()
                        .setClientId(request.getProject() + "-" + request.getRolesList())
                        .setClientSecret("a+b")
                        .setTokenEndpoint(server.issuer() + "/token")
                        .build());

        tarn("token --role viewer --project vision");
        Result again = tarn("token --role viewer --project vision");

        assertThat(again.out()).isEqualTo("token-3\n");
        assertThat(server.requests(CreateServiceAccountRequest.class)).hasSize(1);
        assertThat(server.tokenRequests.get(2))
                .containsEntry("client_id", "vision-[VIEWER]")
                .containsEntry("client_secret", "a+b");
    }

    @Test
    void aDamagedSignInIsNamed() throws IOException {
        Files.writeString(signIns.current().path(), "{\"version\":1,");

        assertThat(tarn("pool list").err()).contains("sign-in.json is damaged").hasLineCount(1);
    }

    private static String tokenFrom(String issuer) {
        return "e30." + Base64.getUrlEncoder().encodeToString(("{\"iss\":\"" + issuer + "\"}").getBytes(UTF_8))
                + ".signature";
    }
}
