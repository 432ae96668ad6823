package io.tarn.system.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The REST API as one caller sees it. It knows no contract, so the tests spell out every route and field. */
public record Rest(URI base, Map<String, String> headers) {
    public static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** A status of 0 says that nothing answered. */
    public record Reply(int status, String text) {
        public JsonNode ok() {
            assertThat(status).as(text).isEqualTo(200);
            return parse(text);
        }

        /** Such as "409 LAST_NODE". */
        public String refusal() {
            return status + " " + parse(text).path("reason").asText();
        }
    }

    public static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new AssertionError("Not JSON: " + text, e);
        }
    }

    public static List<JsonNode> items(JsonNode array) {
        return array.valueStream().toList();
    }

    public static List<String> texts(JsonNode array, String field) {
        return array.valueStream().map(item -> item.path(field).asText()).toList();
    }

    public Rest with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Rest(base, more);
    }

    public Rest as(String token) {
        return with("Authorization", "Bearer " + token);
    }

    public Reply get(String path) {
        return send("GET", path, null);
    }

    /** Every page of a listing, whose path ends in "?" or "&". */
    public List<JsonNode> all(String listing, String plural) {
        List<JsonNode> items = new ArrayList<>();
        String token = "";
        do {
            JsonNode page = get(listing + "pageSize=1000&pageToken=" + token).ok();
            items.addAll(items(page.path(plural)));
            token = page.path("nextPageToken").asText();
        } while (!token.isEmpty());
        return items;
    }

    public Reply post(String path, Object body) {
        return send("POST", path, body);
    }

    public Reply send(String method, String path, Object body) {
        try {
            var content = body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body));
            HttpResponse<String> response =
                    HTTP.send(request(path).method(method, content).build(), HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            return new Reply(0, e.toString());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The data of each server-sent event, as it comes. Closing the stream hangs up. */
    public Stream<JsonNode> events(String path) throws IOException, InterruptedException {
        return data(HTTP.send(request(path).build(), HttpResponse.BodyHandlers.ofLines())
                        .body())
                .map(Rest::parse);
    }

    /** The data of a watch's first event, or its refusal. Then it hangs up. */
    Reply firstEvent(String path) {
        try {
            var response = HTTP.send(request(path).build(), HttpResponse.BodyHandlers.ofLines());
            try (Stream<String> lines = response.body()) {
                Stream<String> data = response.statusCode() == 200 ? data(lines).limit(1) : lines;
                return new Reply(response.statusCode(), data.collect(joining()));
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static Stream<String> data(Stream<String> lines) {
        return lines.filter(line -> line.startsWith("data:")).map(line -> line.substring("data:".length()));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(Duration.ofSeconds(60));
        headers.forEach(request::header);
        return request;
    }
}
