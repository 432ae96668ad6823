package io.tarn.job.uploads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.tarn.kit.rules.Limits;
import org.junit.jupiter.api.Test;

class IncomingArchiveTest {
    @Test
    void theLimitItselfIsTakenAndOneByteMoreIsNot() {
        byte[] mebibyte = new byte[1 << 20];
        mebibyte[0] = 0x1f;
        mebibyte[1] = (byte) 0x8b;
        IncomingArchive archive = new IncomingArchive(Limits.DEFAULT.uploadBytes());
        for (int i = 0; i < 256; i++) {
            assertThat(archive.add(ByteString.copyFrom(mebibyte)))
                    .map(IncomingArchive.Piece::number)
                    .containsExactly(i);
        }
        assertThatThrownBy(() -> archive.add(ByteString.copyFromUtf8("x"))).hasMessageContaining("256 MiB");
    }
}
