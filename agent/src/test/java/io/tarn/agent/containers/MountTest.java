package io.tarn.agent.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.AgentException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTest {
    @ParameterizedTest
    @CsvSource({"/a b,/a b,/a b,false", "/a:ro,/a,/a,true", "/a:/b/,/a,/b,false", "/a:/b:ro,/a,/b,true"})
    void isReadAsWritten(String text, Path source, Path target, boolean readOnly) {
        assertThat(Mount.parse(text)).isEqualTo(new Mount(source, target, readOnly));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data            | absolute paths
            /a:b            | absolute paths
            /a:/b:z         | absolute paths
            /a,source=/etc  | a comma
            /a:/b/..        | where their image is
            """)
    void whatAnEngineCouldMisreadIsRefused(String text, String why) {
        assertThatThrownBy(() -> Mount.parse(text))
                .isInstanceOf(AgentException.class)
                .hasMessageContaining(why);
    }
}
