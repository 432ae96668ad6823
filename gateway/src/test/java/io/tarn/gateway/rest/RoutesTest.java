package io.tarn.gateway.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import io.tarn.api.v1.Permission;
import io.tarn.gateway.api.ApiMethod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
    private final Routes routes = new Routes(ApiMethod.PUBLIC);

    static List<Route> all() {
        return Route.of(ApiMethod.PUBLIC);
    }

    @ParameterizedTest
    @MethodSource("all")
    void everyRouteIsReachedAndAllItsFieldsCanBeGiven(Route route) {
        Routes.Result result = routes.find(route.httpMethod(), route.template().replaceAll("\\{\\w+}", "x"));

        assertThat(((Routes.Found) result).route()).isEqualTo(route);
        assertThat(route.pathFields()).allMatch(field -> field.getJavaType() == JavaType.STRING);
        assertThat(route.queryFields())
                .filteredOn(field -> field.getJavaType() != JavaType.MESSAGE
                        || !List.of(Timestamp.getDescriptor(), Duration.getDescriptor())
                                .contains(field.getMessageType()))
                .allSatisfy(field -> assertThat(field.getJavaType())
                        .isIn(JavaType.STRING, JavaType.INT, JavaType.LONG, JavaType.BOOLEAN, JavaType.ENUM));
    }

    @Test
    void onlyTheAgentsMethodsAndTunnelsHaveNoRoute() {
        assertThat(all())
                .map(Route::method)
                .containsExactlyElementsOf(ApiMethod.PUBLIC.stream()
                        .filter(method -> method.permission() != Permission.AGENT_CREDENTIAL)
                        .filter(method -> !method.name().startsWith("tarn.v1.TunnelService/"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /v1/projects/a/pools/b:resize, ResizePool",
        "POST, /v1/projects/a/pools/b/nodes:delete, DeleteNodes",
        "GET, /v1/projects/a/pools/b/events:watch, WatchEvents",
        "GET, /v1/projects/a/pools/b/events, ListEvents",
        "DELETE, /v1/projects/a/pools/b, DeletePool"
    })
    void verbsTellRoutesApart(String httpMethod, String path, String expected) {
        Routes.Found found = (Routes.Found) routes.find(httpMethod, path);

        assertThat(found.route().method().descriptor().getName()).isEqualTo(expected);
        assertThat(found.variables()).isEqualTo(Map.of("project", "a", "pool", "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/v1", "/v1/projects//pools", "/v1/projects/a/pools/", "/v1/projects/a/pools/b:grow"})
    void anUnknownPathAllowsNothing(String path) {
        assertThat(routes.find("GET", path)).isEqualTo(new Routes.Missing(List.of()));
    }

    @Test
    void aKnownPathSaysWhatItAllows() {
        assertThat(routes.find("PUT", "/v1/projects/a/pools/b"))
                .isEqualTo(new Routes.Missing(List.of("DELETE", "GET")));
    }
}
