package io.tarn.gateway.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.tarn.contracts.Refusal;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import io.tarn.gateway.api.ApiMethod;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class BindingFuzzTest extends Fuzzing {
    private static final List<Route> ALL = Route.of(ApiMethod.PUBLIC);
    private static final Routes ROUTES = new Routes(ApiMethod.PUBLIC);

    @Property
    void aQueryGivesARequestThatCanBeWrittenAgain(@ForAll("queries") Query query) {
        Map<String, String> variables =
                query.route().pathFields().stream().collect(toMap(FieldDescriptor::getName, field -> "a"));
        bind(new Routes.Found(query.route(), variables), query.text(), "");
    }

    @Example
    void aTimePastTheYear9999IsRefused() {
        Routes.Found timed = ALL.stream()
                .filter(route -> route.queryFields().stream()
                        .anyMatch(field -> field.getName().equals("start_time")))
                .map(route -> new Routes.Found(route, Map.of()))
                .findFirst()
                .orElseThrow();

        assertThatThrownBy(() -> Binding.bind(timed, "startTime=9999-12-31T23:00:00-08:00", new byte[0]))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("startTime must be a time");
    }

    @Property
    void soDoesAPath(@ForAll("paths") String path) {
        if (ROUTES.find("GET", path) instanceof Routes.Found found) {
            bind(found, "", "");
        }
    }

    @Property
    void soDoesABody(@ForAll("bodies") String body) {
        bind((Routes.Found) ROUTES.find("POST", "/v1/projects/a/pools/b/jobs"), "", body);
    }

    private static void bind(Routes.Found found, String query, String body) {
        unlessRefused(Refusal.class, () -> Binding.bind(found, query, body.getBytes(UTF_8)))
                .ifPresent(request -> {
                    Message.Builder again = request.newBuilderForType();
                    Json.read(Json.print(request).getBytes(UTF_8), again);
                    assertThat(again.build().toByteString()).isEqualTo(request.toByteString());
                });
    }

    /** Every parameter of every route, with each type of value as likely as any other. */
    @Provide
    Arbitrary<Query> queries() {
        Map<String, List<Query>> byValue = ALL.stream()
                .flatMap(route -> route.queryFields().stream()
                        .map(field -> new Query(route, field.getJsonName() + "=" + example(field))))
                .collect(groupingBy(query -> query.text().replaceAll(".*=|[A-Z_]{2,}", ""), TreeMap::new, toList()));
        return Arbitraries.of(List.copyOf(byValue.values()))
                .flatMap(alike -> Arbitraries.of(alike))
                .flatMap(good -> Damage.to(good.text(), good.text() + "&" + good.text())
                        .map(text -> new Query(good.route(), text)))
                .withoutEdgeCases();
    }

    private static String example(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case STRING -> "a%20b+c";
            case BOOLEAN -> "true";
            case ENUM -> field.getEnumType().getValues().get(1).getName();
            case MESSAGE ->
                field.getMessageType().getName().equals("Duration") ? "300.5s" : "9999-12-31T12:00:00.5-08:00";
            default -> "10";
        };
    }

    @Provide
    Arbitrary<String> paths() {
        return Damage.to("/v1/projects/a%20b/pools/c+d/jobs/e_1", "/v1/projects/a/pools/b/events:watch");
    }

    @Provide
    Arbitrary<String> bodies() {
        return Damage.to(
                "{\"command\": [\"a\\u00e9\"], \"timeLimit\": \"1.5s\", \"nodeCount\": 2, \"priority\": -1e1}",
                "{\"environment\": {\"A\": \"b\"}, \"resources\": {\"cpu\": 0.5}, \"hold\": true, \"queue\": null}",
                "{\"dependencies\": [{\"job\": \"a\", \"after\": \"ANY\"}], \"type\": 1, \"pool\": \"b\"}");
    }

    record Query(Route route, String text) {
        @Override
        public String toString() {
            return route.template() + "?" + text;
        }
    }
}
