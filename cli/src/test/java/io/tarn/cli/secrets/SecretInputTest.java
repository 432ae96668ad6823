package io.tarn.cli.secrets;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;

class SecretInputTest {
    @Test
    void onlyWhatAnEditorAddsIsDropped() {
        assertThat(SecretInput.text(copyFromUtf8("\uFEFFtoken\r\n"))).isEqualTo("token");
        assertThat(SecretInput.text(copyFromUtf8(" two\nlines \n\n"))).isEqualTo(" two\nlines \n");
    }

    @Test
    void bytesThatAreNoTextAreRefusedRatherThanChanged() {
        assertThatThrownBy(() -> SecretInput.text(ByteString.fromHex("fffe6100")))
                .hasMessageContaining("UTF-8");
    }
}
