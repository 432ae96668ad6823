package io.tarn.pool.pools;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TagsTest {
    @Test
    void twentyTagsAreTheMost() {
        Map<String, String> tags = new HashMap<>(IntStream.range(0, 20).boxed().collect(toMap(i -> "k" + i, i -> "")));
        assertThat(Tags.checked(tags)).hasSize(20);
        tags.put("more", "");
        assertThatThrownBy(() -> Tags.checked(tags)).hasMessageContaining("at most 20");
    }

    @Test
    void lengthsAreCountedInCharacters() {
        assertThat(Tags.checked(Map.of("𠀀".repeat(128), "𠀀".repeat(255)))).hasSize(1);
        assertThatThrownBy(() -> Tags.checked(Map.of("k".repeat(129), ""))).hasMessageContaining("1 to 128");
        assertThatThrownBy(() -> Tags.checked(Map.of("k", "v".repeat(256)))).hasMessageContaining("255");
    }

    @Test
    void anUpdateOverwritesKeepsAndRemoves() {
        Map<String, String> present = Map.of("a", "1", "b", "2", "c", "3");

        assertThat(Tags.updated(present, Map.of("a", "9"), List.of("c", "c"))).isEqualTo(Map.of("a", "9", "b", "2"));
        assertThatThrownBy(() -> Tags.updated(present, Map.of(), List.of("z"))).hasMessageContaining("no tag");
    }
}
