package io.tarn.gateway.rest;

import io.tarn.gateway.api.ApiMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the route of a request. */
final class Routes {
    private final List<Route> routes;

    Routes(List<ApiMethod> methods) {
        this.routes = Route.of(methods);
    }

    Result find(String httpMethod, String path) {
        Route.Path asked = Route.Path.parse(path);
        List<String> allowed = new ArrayList<>();
        for (Route route : routes) {
            Optional<Map<String, String>> variables = route.match(asked);
            if (variables.isPresent()) {
                if (route.httpMethod().equals(httpMethod)) {
                    return new Found(route, variables.get());
                }
                allowed.add(route.httpMethod());
            }
        }
        return new Missing(allowed.stream().sorted().toList());
    }

    sealed interface Result {}

    /** @param variables still percent-encoded */
    record Found(Route route, Map<String, String> variables) implements Result {}

    /** @param allowed the HTTP methods that the path does have */
    record Missing(List<String> allowed) implements Result {}
}
