package io.tarn.event.webhooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.api.v1.WebhookHost;
import io.tarn.contracts.Refusal;
import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationTest {
    @ParameterizedTest
    @CsvSource({
        "https://hooks.example, hooks.example:443, https://hooks.example:443/",
        "HTTPS://Hooks.Example/A%20b?c=d, hooks.example:443, https://hooks.example:443/A%20b?c=d",
        "http://hooks.example?to=a@b.example, hooks.example:80, http://hooks.example:80/?to=a@b.example",
        "https://hooks.example//@other.example, hooks.example:443, https://hooks.example:443//@other.example",
        "http://192.0.2.7:9000/in, 192.0.2.7:9000, http://192.0.2.7:9000/in",
        "https://[2001:DB8::1]:8443/, [2001:db8::1]:8443, https://[2001:db8::1]:8443/"
    })
    void theHostThatIsCheckedIsTheHostThatIsCalled(String url, String host, String called) {
        Destination destination = Destination.parse(url);
        URI uri = URI.create(destination.url());

        assertThat(destination.url()).isEqualTo(called);
        assertThat(destination.host()).isEqualTo(host).isEqualTo(uri.getHost() + ":" + uri.getPort());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hooks.example/in",
                "ftp://hooks.example/",
                "https://",
                "https://hooks.example@other.example/",
                "https://hooks.example:443@other.example/",
                "https://hooks.example\\@other.example/",
                "https://other.example\\.hooks.example/",
                "https://other.example#@hooks.example/",
                "https://hooks%2eexample/",
                "https://hoo\u212As.example/",
                "https://hooks.example:0/",
                "https://hooks.example:65536/",
                "https://hooks.example:/",
                "https://192.0.2.07/",
                "https://3221225991/",
                "https://hooks.example/a b",
                "https://hooks.example/%zz",
                "https://hooks.example/\r\nHost: other.example"
            })
    void whatCouldBeReadInTwoWaysIsRefused(String url) {
        assertThatThrownBy(() -> Destination.parse(url))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("url must");
    }

    @Test
    void aHostIsNamedExactlyAndPlainHttpNeedsItsOwnLeave() {
        Destination plain = Destination.parse("http://hooks.example:443/");
        WebhookHost.Builder entry = WebhookHost.newBuilder().setHost(Destination.host("Hooks.example"));

        assertThat(entry.getHost()).isEqualTo(plain.host());
        assertThatThrownBy(() -> Destination.host("*.example")).hasMessageStartingWith("host must");
        assertThatThrownBy(() -> plain.allowedBy(Optional.empty()).orThrow()).hasMessageContaining("may not go");
        assertThatThrownBy(() -> plain.allowedBy(Optional.of(entry.build())).orThrow())
                .hasMessageContaining("only by https");
        assertThat(plain.allowedBy(Optional.of(entry.setAllowHttp(true).build()))
                        .orThrow())
                .isEqualTo(plain);
    }
}
