package io.tarn.gateway;

import static io.tarn.kit.testing.TestServers.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Reason;
import io.tarn.kit.testing.TestServers;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class IdentityTest extends GatewayFixture {
    private static final String KEY = "Idempotency-Key";

    private final TestServers servers = TestServers.shared();
    private final String project = uniqueName("team");
    private final String projectPath = "/v1/projects/" + project;
    private final String accounts = projectPath + "/serviceAccounts";

    @Test
    void anyoneLearnsWhereToSignIn() {
        assertThat(Client.ANONYMOUS.get("/v1/signIn").json())
                .isEqualTo(
                        JsonObject.of("issuer", servers.issuer(), "deviceClientId", "tarn-cli", "certificatePin", ""));
    }

    @Test
    void aProjectIsMadeOnce() {
        String key = uniqueName("key");
        admin().get(projectPath).assertProblem(404, Reason.NOT_FOUND);

        JsonObject made = createProject(project, KEY, key).json();

        assertThat(admin().get(projectPath).json()).isEqualTo(made).isEqualTo(JsonObject.of("name", project));
        assertThat(createProject(project, KEY, key).json()).isEqualTo(made);
        createProject(project).assertProblem(409, Reason.ALREADY_EXISTS);
        createProject(project, KEY, key + "-2").assertProblem(409, Reason.ALREADY_EXISTS);
        createProject(project + "-2", KEY, key).assertProblem(409, Reason.IDEMPOTENCY_KEY_REUSED);
        createProject("No/Good").assertProblem(400, Reason.INVALID_ARGUMENT);
    }

    @Test
    void aHalfMadeProjectIsCompleted() {
        String root = Client.send(keycloak("/group-by-path/projects")).json().getString("id");
        Client.send(keycloak("/groups/" + root + "/children")
                .POST(BodyPublishers.ofString(JsonObject.of("name", project).encode())));
        admin().get(projectPath + "/members").assertProblem(404, Reason.NOT_FOUND);

        createProject(project).json();

        assertThat(admin().get(projectPath + "/members").json().getJsonArray("members"))
                .isEmpty();
    }

    @Test
    void aPlatformAdminPagesThroughAllProjectsAndOthersSeeTheirOwn() {
        // More than the ten that Keycloak lists unless told otherwise.
        List<String> made =
                IntStream.range(10, 22).mapToObj(i -> project + "-" + i).toList();
        made.forEach(name -> createProject(name).json());

        JsonArray listed = new JsonArray();
        String token = "";
        do {
            JsonObject page =
                    admin().get("/v1/projects?pageSize=11&pageToken=" + token).json();
            listed.addAll(page.getJsonArray("projects"));
            token = page.getString("nextPageToken");
        } while (!token.isEmpty());

        assertThat(listed)
                .map(each -> ((JsonObject) each).getString("name"))
                .doesNotHaveDuplicates()
                .containsSequence(made);
        assertThat(operator().get("/v1/projects").json().getJsonArray("projects"))
                .containsExactly(JsonObject.of("name", PROJECT));
    }

    @Test
    void anOwnerReplacesAMembersRoles() {
        Client owner = new Client(servers.token("z-" + project, project, "owner"));
        String user = "a+" + project + "@example.com";
        servers.token(user);
        String member = projectPath + "/members/" + user;

        owner.call("PUT", member, "{'roles': ['VIEWER', 'OPERATOR']}").json();
        owner.call("PUT", member, "{'roles': ['FINANCE', 'OPERATOR', 'FINANCE']}")
                .json();

        JsonArray roles = JsonArray.of("OPERATOR", "FINANCE");
        assertThat(new Client(servers.token(user)).get("/v1/identity").json().getJsonArray("memberships"))
                .containsExactly(JsonObject.of("project", project, "roles", roles));
        assertThat(owner.get(projectPath + "/members").json().getJsonArray("members"))
                .hasSize(2)
                .contains(JsonObject.of("user", user, "roles", roles));
        owner.call("PUT", member, "{}").json();
        assertThat(owner.get(projectPath + "/members").json().getJsonArray("members"))
                .hasSize(1);
        owner.call("PUT", member, "{'roles': ['platform-admin']}").assertProblem(400, Reason.INVALID_ARGUMENT);
        owner.call("PUT", member, "{'roles': [0]}").assertProblem(400, Reason.INVALID_ARGUMENT);
        for (String almost : List.of("a+" + project, "*", "%25", "x%26exact=false")) {
            owner.call("PUT", projectPath + "/members/" + almost, "{}").assertProblem(404, Reason.NOT_FOUND);
        }
    }

    @Test
    void aServiceAccountHoldsItsRolesUntilItIsDeleted() {
        createProject(project).json();
        String key = uniqueName("key");
        String body = "{'name': 'ci', 'roles': ['MEMBER']}";

        JsonObject account = admin().call("POST", accounts, body, KEY, key).json();

        Client partner = new Client(signIn(account).json().getString("access_token"));
        assertThat(partner.get("/v1/identity").json().getJsonArray("memberships"))
                .containsExactly(JsonObject.of("project", project, "roles", JsonArray.of("MEMBER")));
        partner.get(accounts).assertProblem(403, Reason.PERMISSION_DENIED);
        assertThat(admin().call("POST", accounts, body, KEY, key).json()).isEqualTo(account);
        admin().call("POST", accounts, body).assertProblem(409, Reason.ALREADY_EXISTS);
        admin().call("POST", accounts, body.replace("MEMBER", "OWNER"), KEY, key)
                .assertProblem(409, Reason.IDEMPOTENCY_KEY_REUSED);
        assertThat(admin().get(accounts).json().getJsonArray("serviceAccounts"))
                .containsExactly(account.copy().put("clientSecret", ""));

        String member = projectPath + "/members/service-account-" + account.getString("clientId");
        admin().call("PUT", member, "{}").json();
        assertThat(admin().call("POST", accounts, body, KEY, key).json().getJsonArray("roles"))
                .isEmpty();

        admin().call("DELETE", accounts + "/ci", "").json();
        assertThat(signIn(account).response().statusCode()).isEqualTo(401);
        admin().call("DELETE", accounts + "/ci", "").assertProblem(404, Reason.NOT_FOUND);
    }

    @Test
    void anOwnerReachesNoOtherProjectsClientAndNoBuiltInOne() {
        Client owner = new Client(servers.token(uniqueName("owner"), project, "owner"));
        createProject(project + "-a").json();
        JsonObject theirs = admin().call(
                        "POST", projectPath + "-a/serviceAccounts", "{'name': 'ci', 'roles': ['OWNER']}")
                .json();

        JsonObject own = owner.call("POST", accounts, "{'name': 'a-ci', 'roles': ['VIEWER']}")
                .json();

        assertThat(owner.get(accounts).json().getJsonArray("serviceAccounts")).hasSize(1);
        owner.call("DELETE", accounts + "/ci", "").assertProblem(404, Reason.NOT_FOUND);
        owner.call("DELETE", accounts + "/tarn-gateway", "").assertProblem(404, Reason.NOT_FOUND);
        String members = projectPath + "/members/";
        for (String client : List.of(theirs.getString("clientId"), "tarn-gateway", "tarn-admin")) {
            owner.call("PUT", members + "Service-Account-" + client, "{'roles': ['VIEWER']}")
                    .assertProblem(404, Reason.NOT_FOUND);
        }
        owner.call("PUT", members + "service-account-" + own.getString("clientId"), "{'roles': ['MEMBER']}")
                .json();
        assertThat(owner.get(accounts).text()).contains("[\"MEMBER\"]");
    }

    @Test
    void aBillingReaderSeesEveryProjectAndJoinsNone() {
        createProject(project).json();
        String readers = "/v1/billingReaders";
        String name = uniqueName("erp");
        String body = "{'name': '" + name + "'}";

        JsonObject account = admin().call("POST", readers, body, KEY, name).json();

        Client reader = new Client(signIn(account).json().getString("access_token"));
        assertThat(reader.get("/v1/identity").json().getBoolean("billingReader"))
                .isTrue();
        assertThat(reader.get("/v1/projects?pageSize=1000").json())
                .isEqualTo(admin().get("/v1/projects?pageSize=1000").json());
        admin().call("PUT", projectPath + "/members/service-account-" + account.getString("clientId"), "{}")
                .assertProblem(404, Reason.NOT_FOUND);
        assertThat(admin().call("POST", readers, body, KEY, name).json()).isEqualTo(account);
        admin().call("POST", readers, body).assertProblem(409, Reason.ALREADY_EXISTS);
        admin().call("POST", readers, "{'name': 'a.b'}").assertProblem(400, Reason.INVALID_ARGUMENT);
        assertThat(admin().get(readers).json().getJsonArray("billingReaders"))
                .contains(account.copy().put("clientSecret", ""));

        admin().call("DELETE", readers + "/" + name, "").json();
        assertThat(signIn(account).response().statusCode()).isEqualTo(401);
        admin().call("DELETE", readers + "/" + name, "").assertProblem(404, Reason.NOT_FOUND);
    }

    @Test
    void aNewUserMustChangeTheirPassword() {
        String name = uniqueName("user");
        String body = "{'name': '" + name + "', 'platformAdmin': true}";

        assertThat(admin().call("POST", "/v1/users", body).json().getString("temporaryPassword"))
                .hasSizeGreaterThan(20);

        JsonObject stored = new JsonArray(Client.send(keycloak("/users?exact=true&username=" + name))
                        .text())
                .getJsonObject(0);
        assertThat(stored.getJsonArray("requiredActions")).containsExactly("UPDATE_PASSWORD");
        assertThat(Client.send(keycloak("/users/" + stored.getString("id") + "/role-mappings/realm"))
                        .text())
                .contains("platform-admin");
        admin().call("POST", "/v1/users", body).assertProblem(409, Reason.ALREADY_EXISTS);
        admin().call("POST", "/v1/users", "{'name': 'service-account-x'}").assertProblem(400, Reason.INVALID_ARGUMENT);
    }

    @Test
    void aRepeatedCreateGivesTheSameUser() {
        String body = "{'name': '" + uniqueName("user") + "'}";
        String key = uniqueName("key");

        JsonObject user = admin().call("POST", "/v1/users", body, KEY, key).json();

        assertThat(admin().call("POST", "/v1/users", body, KEY, key).json()).isEqualTo(user);
    }

    private static Client.Reply createProject(String name, String... headers) {
        return admin().call("POST", "/v1/projects", "{'name': '" + name + "'}", headers);
    }

    private static Client.Reply signIn(JsonObject account) {
        return Client.send(HttpRequest.newBuilder(URI.create(account.getString("tokenEndpoint")))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("grant_type=client_credentials&client_id=%s&client_secret=%s"
                        .formatted(account.getString("clientId"), account.getString("clientSecret")))));
    }

    private HttpRequest.Builder keycloak(String path) {
        return HttpRequest.newBuilder(URI.create(servers.issuer().replace("/realms/", "/admin/realms/") + path))
                .header("Authorization", "Bearer " + servers.gatewayToken())
                .header("Content-Type", "application/json");
    }
}
