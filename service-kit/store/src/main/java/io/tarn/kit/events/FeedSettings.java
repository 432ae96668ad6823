package io.tarn.kit.events;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;

/** The Kafka listener that billing systems use, where it is not the services' own. */
@ConfigMapping(prefix = "tarn.feed")
public interface FeedSettings {
    Optional<String> bootstrapServers();

    /** By default, whether the services' own listener has it. */
    Optional<Boolean> tls();

    /** The one certificate, in PEM, by which to trust the listener. It is handed out with every credential. */
    Optional<String> certificate();
}
