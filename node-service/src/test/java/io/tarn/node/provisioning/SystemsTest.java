package io.tarn.node.provisioning;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SystemsTest {
    @ParameterizedTest
    @CsvSource({
        "debian-12, Debian GNU/Linux 12 (bookworm), true",
        "Ubuntu 22.04, Ubuntu 22.04.4 LTS, true",
        "Ubuntu 22.04, Ubuntu 24.04.1 LTS, false",
        "Rocky Linux 9, Rocky Linux 9.4 (Blue Onyx), true",
        "Rocky Linux 9, Rocky Linux 8.9 (Green Obsidian), false",
        "Debian 1, Debian GNU/Linux 12 (bookworm), false",
        "'--', Debian GNU/Linux 12 (bookworm), false"
    })
    void aReportShowsASystemIfItHasItsWordsInOrder(String wanted, String reported, boolean shown) {
        assertThat(Systems.isShownBy(wanted, reported)).isEqualTo(shown);
    }
}
