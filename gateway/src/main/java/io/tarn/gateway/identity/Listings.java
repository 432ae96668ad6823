package io.tarn.gateway.identity;

import io.tarn.kit.api.Page;
import java.util.Collection;

/** Keycloak pages only by offset, which skips and repeats as things come and go. So pages are cut here, by name. */
final class Listings {
    private Listings() {}

    static Page.Slice<String> byName(Page page, Collection<String> names) {
        return page.slice(
                names.stream()
                        .filter(name -> name.compareTo(page.afterText()) > 0)
                        .sorted()
                        .limit(page.fetchSize())
                        .toList(),
                name -> name);
    }
}
