package io.tarn.gateway.openapi;

import static io.tarn.gateway.openapi.Schemas.described;
import static io.tarn.gateway.openapi.Schemas.type;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Contracts;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.rest.Route;
import io.tarn.kit.access.Access;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The OpenAPI 3.1 document, made from the same declarations that route and guard the calls. */
public final class OpenApi {
    private final Comments comments = new Comments();
    private final Schemas schemas = new Schemas(comments);

    private OpenApi() {}

    public static JsonObject of(List<ApiMethod> methods) {
        return new OpenApi().document(Route.of(methods));
    }

    private JsonObject document(List<Route> routes) {
        JsonObject paths = new JsonObject();
        for (Route route : routes) {
            paths.put(
                    route.template(),
                    paths.getJsonObject(route.template(), new JsonObject())
                            .put(route.httpMethod().toLowerCase(Locale.ROOT), operation(route)));
        }
        List<JsonObject> tags = routes.stream()
                .map(route -> route.method().descriptor().getService())
                .distinct()
                .map(service -> described(JsonObject.of("name", service.getName()), comments.on(service)))
                .toList();
        JsonObject bearer = type("http").put("scheme", "bearer").put("bearerFormat", "JWT");
        return new JsonObject()
                .put("openapi", "3.1.0")
                .put("info", JsonObject.of("title", "Tarn", "version", "v1"))
                .put("security", JsonArray.of(JsonObject.of("token", new JsonArray())))
                .put("tags", new JsonArray(tags))
                .put("paths", paths)
                .put("x-permission-holders", holders())
                .put(
                        "components",
                        JsonObject.of("schemas", schemas.named(), "securitySchemes", JsonObject.of("token", bearer)));
    }

    private JsonObject operation(Route route) {
        ApiMethod method = route.method();
        JsonObject operation = new JsonObject()
                .put("operationId", method.descriptor().getName())
                .put("tags", JsonArray.of(method.descriptor().getService().getName()))
                .put("description", (comments.on(method.descriptor()) + "\n\n" + needs(method.permission())).strip())
                .put("x-permission", method.permission().name())
                .put("parameters", parameters(route))
                .put("responses", JsonObject.of("200", success(route), "default", problem()));
        if (!Access.needsToken(method.permission())) {
            operation.put("security", new JsonArray());
        }
        if (route.hasJsonBody()) {
            List<FieldDescriptor> fields = method.descriptor().getInputType().getFields().stream()
                    .filter(field -> !route.pathFields().contains(field))
                    .toList();
            operation.put("requestBody", content("application/json", schemas.object(fields)));
        } else if (route.rawRequest().isPresent()) {
            operation.put("requestBody", bytes("application/octet-stream").put("required", true));
        }
        return operation;
    }

    /** Who holds each permission besides a platform-admin, so that a frontend can tell what to offer. */
    private static JsonObject holders() {
        JsonObject holders = new JsonObject();
        for (Permission permission : EnumSet.complementOf(EnumSet.of(Permission.UNRECOGNIZED))) {
            List<String> roles =
                    Contracts.roles(permission).stream().map(Enum::name).toList();
            holders.put(
                    permission.name(),
                    JsonObject.of(
                            "roles", new JsonArray(roles), "billingReader", Contracts.isBillingReaders(permission)));
        }
        return holders;
    }

    private static String needs(Permission permission) {
        if (!Access.needsToken(permission)) {
            return "Needs no token.";
        }
        if (permission == Permission.SIGNED_IN) {
            return "Needs a token, and no role.";
        }
        return Contracts.roles(permission).stream()
                .map(role -> role.name().toLowerCase(Locale.ROOT) + ", ")
                .collect(joining("", "Needs " + permission + ", which is held by: ", "platform-admin."));
    }

    private JsonArray parameters(Route route) {
        JsonArray parameters = new JsonArray();
        route.pathFields()
                .forEach(field ->
                        parameters.add(parameter(field.getName(), "path", field).put("required", true)));
        route.queryFields().forEach(field -> parameters.add(parameter(field.getJsonName(), "query", field)));
        if (route.method().changesSomething()) {
            parameters.add(header("Idempotency-Key", "A repeat with the same key takes effect only once."));
        }
        if (route.method().resumes()) {
            parameters.add(header("Last-Event-ID", "Takes the place of `cursor`."));
        }
        return parameters;
    }

    private JsonObject parameter(String name, String place, FieldDescriptor field) {
        return described(JsonObject.of("name", name, "in", place, "schema", schemas.of(field)), comments.on(field));
    }

    private static JsonObject header(String name, String description) {
        return described(JsonObject.of("name", name, "in", "header", "schema", type("string")), description);
    }

    private JsonObject success(Route route) {
        if (route.rawReply().isPresent()) {
            return described(bytes(route.method().mediaType()), "The bytes. A failure midway breaks the connection.");
        }
        JsonObject reply = schemas.of(route.method().descriptor().getOutputType());
        if (!route.method().serverStreams()) {
            return described(content("application/json", reply), "Success.");
        }
        JsonObject events = content("text/event-stream", reply);
        if (route.method().reply() instanceof LogPiece) {
            events.getJsonObject("content").put("text/plain", JsonObject.of("schema", type("string")));
        }
        return described(events, "Server-sent events with this data, then an `end` or an `error` event.");
    }

    private JsonObject problem() {
        JsonObject problem = schemas.reference(
                "Problem",
                () -> type("object")
                        .put(
                                "properties",
                                new JsonObject()
                                        .put("title", type("string"))
                                        .put("status", type("integer"))
                                        .put("reason", schemas.of(Reason.getDescriptor()))
                                        .put("detail", type("string"))
                                        .put("values", type("object").put("additionalProperties", type("string")))
                                        .put("traceId", type("string"))));
        return described(content("application/problem+json", problem), "A refusal or a failure.");
    }

    private static JsonObject bytes(String mediaType) {
        return content(mediaType, type("string").put("format", "binary"));
    }

    private static JsonObject content(String mediaType, JsonObject schema) {
        return JsonObject.of("content", JsonObject.of(mediaType, JsonObject.of("schema", schema)));
    }
}
