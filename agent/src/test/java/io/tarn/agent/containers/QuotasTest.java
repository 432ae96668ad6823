package io.tarn.agent.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotasTest {
    private static final List<String> MOUNTS = List.of(
            "/dev/vda / ext4 rw,prjquota 0 0",
            "/dev/vdb /big\\040disk xfs rw,relatime,prjquota 0 0",
            "/dev/vdc /big\\040disk/plain xfs rw,noquota 0 0",
            "/dev/vdd /counted xfs rw,pqnoenforce 0 0");

    @ParameterizedTest
    @CsvSource({
        "overlay, /big disk/storage, true",
        "overlay2, /big disk, true",
        "vfs, /big disk/storage, false",
        "overlay, /big disk/plain/storage, false",
        "overlay, /big disks, false",
        "overlay, /counted/storage, false"
    })
    void onlyOverlayOnXfsWithProjectQuotasKeepsThem(String driver, Path root, boolean kept) {
        assertThat(Quotas.areKept(driver, root, MOUNTS)).isEqualTo(kept);
    }
}
