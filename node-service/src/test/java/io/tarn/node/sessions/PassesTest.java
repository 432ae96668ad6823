package io.tarn.node.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassesTest {
    @Test
    void requestsDuringAPassCauseOneMoreAfterIt() {
        List<Runnable> begun = new ArrayList<>();
        Passes passes = new Passes(begun::add);

        passes.request();
        passes.request();
        passes.request();
        assertThat(begun).hasSize(1);

        begun.get(0).run();
        begun.get(1).run();
        assertThat(begun).hasSize(2);

        passes.request();
        assertThat(begun).hasSize(3);
    }
}
