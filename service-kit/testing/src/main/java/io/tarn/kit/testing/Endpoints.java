package io.tarn.kit.testing;

import io.tarn.local.home.Layout;
import io.tarn.local.servers.Database;
import io.tarn.local.servers.Realm;
import java.nio.file.Path;
import java.util.Map;

/** What the holder tells the tests once all three servers are up. */
record Endpoints(Database postgres, Map<String, String> kafka, Realm realm) {
    static Path file(Layout folder) {
        return folder.run().resolve("endpoints.json");
    }
}
