package io.tarn.kit.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PageTest {
    @Test
    void aTokenLeadsToTheKeyAfterItsPage() {
        Page.Slice<String> first = Page.of(2, "", "things").slice(List.of("a", "b/ü", "c"), item -> item);
        assertThat(first.items()).containsExactly("a", "b/ü");
        assertThat(Page.of(5, first.nextPageToken(), "things").afterText()).isEqualTo("b/ü");
        assertThat(Page.of(2, "", "things")
                        .slice(List.of("a", "b"), item -> item)
                        .nextPageToken())
                .isEmpty();
    }

    @Test
    void aTokenServesOnlyItsOwnListing() {
        String token = Page.of(1, "", "jobs", "pool-a")
                .slice(List.of(1, 2), item -> item)
                .nextPageToken();
        assertThatThrownBy(() -> Page.of(1, token, "jobs", "pool-b")).hasMessageContaining("pageToken");
    }

    @Test
    void sizesAreBounded() {
        assertThat(Page.of(0, "").fetchSize()).isEqualTo(101);
        assertThat(Page.of(1000, "").fetchSize()).isEqualTo(1001);
        assertThatThrownBy(() -> Page.of(1001, "")).hasMessageContaining("1000");
        assertThatThrownBy(() -> Page.of(-1, "")).hasMessageContaining("negative");
    }

    @Test
    void aDamagedTokenGivesANumberOrATypedError() {
        Random random = new Random(1);
        String token = Page.of(1, "").slice(List.of(123_456L, 2L), item -> item).nextPageToken();
        int refused = 0;
        for (int i = 0; i < 5_000; i++) {
            char[] damaged = token.toCharArray();
            damaged[random.nextInt(damaged.length)] = (char) random.nextInt(200);
            try {
                Page.of(1, new String(damaged)).afterNumber(0);
            } catch (Refusal refusal) {
                assertThat(refusal.reason()).isEqualTo(Reason.INVALID_PAGE_TOKEN);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
