package io.tarn.gateway.rest;

import com.google.api.HttpRule;
import com.google.common.base.Splitter;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.tarn.gateway.api.ApiMethod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a method's {@code google.api.http} option puts it.
 *
 * @param template such as {@code /v1/machines/{machine}:approve}
 */
public record Route(ApiMethod method, String httpMethod, String template, Path path) {
    /** The routes of those methods that have one. */
    public static List<Route> of(List<ApiMethod> methods) {
        return methods.stream()
                .filter(method -> method.http().getPatternCase() != HttpRule.PatternCase.PATTERN_NOT_SET)
                .map(Route::of)
                .toList();
    }

    private static Route of(ApiMethod method) {
        HttpRule.PatternCase pattern = method.http().getPatternCase();
        String template =
                (String) method.http().getField(HttpRule.getDescriptor().findFieldByNumber(pattern.getNumber()));
        return new Route(method, pattern.name(), template, Path.parse(template));
    }

    public List<FieldDescriptor> pathFields() {
        return path.segments().stream()
                .filter(Route::isVariable)
                .map(segment -> method.descriptor().getInputType().findFieldByName(variable(segment)))
                .toList();
    }

    /** What neither the path nor the body carries. */
    public List<FieldDescriptor> queryFields() {
        if (hasJsonBody()) {
            return List.of();
        }
        List<FieldDescriptor> inPath = pathFields();
        return method.descriptor().getInputType().getFields().stream()
                .filter(field -> !inPath.contains(field)
                        && !field.getName().equals(method.http().getBody()))
                .toList();
    }

    public boolean hasJsonBody() {
        return method.http().getBody().equals("*");
    }

    /** The field whose bytes are the request's body, if any. */
    public Optional<FieldDescriptor> rawRequest() {
        return Optional.ofNullable(
                method.descriptor().getInputType().findFieldByName(method.http().getBody()));
    }

    /** The field whose bytes are the response's body, if any. */
    public Optional<FieldDescriptor> rawReply() {
        return Optional.ofNullable(method.descriptor()
                .getOutputType()
                .findFieldByName(method.http().getResponseBody()));
    }

    /** The path's variables, still percent-encoded, if it is this route's. */
    Optional<Map<String, String>> match(Path asked) {
        if (asked.segments().size() != path.segments().size() || !asked.verb().equals(path.verb())) {
            return Optional.empty();
        }
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < path.segments().size(); i++) {
            String expected = path.segments().get(i);
            String found = asked.segments().get(i);
            if (isVariable(expected) && !found.isEmpty()) {
                variables.put(variable(expected), found);
            } else if (!expected.equals(found)) {
                return Optional.empty();
            }
        }
        return Optional.of(variables);
    }

    private static boolean isVariable(String segment) {
        return segment.startsWith("{");
    }

    private static String variable(String segment) {
        return segment.substring(1, segment.length() - 1);
    }

    /** A path in pieces. Its verb is a custom verb with its colon, or empty. */
    public record Path(List<String> segments, String verb) {
        static Path parse(String path) {
            int colon = path.indexOf(':', path.lastIndexOf('/') + 1);
            int end = colon < 0 ? path.length() : colon;
            return new Path(Splitter.on('/').splitToList(path.substring(0, end)), path.substring(end));
        }
    }
}
