package io.tarn.event.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.event.history.Bookmarks.End;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BookmarksTest {
    @Test
    void aKnownPoolIsReadFromTheStartOfTheWatchAndANewOneFromItsBeginning() {
        Bookmarks bookmarks = new Bookmarks(List.of(end("old", 7)));

        assertThat(bookmarks.next(List.of(end("old", 7), end("empty", 0)))).isEmpty();
        assertThat(bookmarks.next(List.of(end("old", 7), end("young", 2)))).contains(end("young", 2));
        assertThat(bookmarks.in("old")).isEqualTo(7);
        assertThat(bookmarks.in("young")).isZero();
    }

    @Test
    void poolsTakeTurnsUntilEachIsRead() {
        Bookmarks bookmarks = new Bookmarks(List.of());
        List<End> ends = List.of(end("c", 2), end("a", 4), end("b", 1));
        List<String> turns = new ArrayList<>();

        while (bookmarks.next(ends).isPresent()) {
            String pool = bookmarks.next(ends).orElseThrow().poolId();
            bookmarks.move(pool, bookmarks.in(pool) + 1);
            turns.add(pool);
        }

        assertThat(turns).containsExactly("a", "b", "c", "a", "c", "a", "a");
    }

    private static End end(String poolId, long cursor) {
        return new End(poolId, "train", cursor);
    }
}
