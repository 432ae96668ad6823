package io.tarn.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageNameTest {
    @ParameterizedTest
    @CsvSource({
        "ubuntu, docker.io/library/ubuntu",
        "python:3.12-slim, docker.io/library/python:3.12-slim",
        "pytorch/pytorch:2.4.0-cuda12.1, docker.io/pytorch/pytorch:2.4.0-cuda12.1",
        "registry.example.com/a__b/c--d.e:V_1, registry.example.com/a__b/c--d.e:V_1",
        "localhost/tools, localhost/tools",
        "127.0.0.1:5000/tools:1, 127.0.0.1:5000/tools:1",
        // To Podman these would be a folder, an archive and another engine's image.
        "dir:rootfs, docker.io/library/dir:rootfs",
        "oci-archive:image.tar, docker.io/library/oci-archive:image.tar",
        "docker-daemon:private, docker.io/library/docker-daemon:private"
    })
    void anEngineIsAlwaysToldTheRegistry(String written, String whole) {
        assertThat(ImageName.parse(written)).hasToString(whole);
    }

    @Test
    void aDigestIsKept() {
        String pinned = "example.com/train:1@sha256:" + "0a".repeat(32);
        assertThat(ImageName.parse(pinned)).hasToString(pinned);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "--privileged",
                "-v",
                "ubuntu --privileged",
                "ubuntu\n",
                "Ubuntu",
                "ubuntu:",
                "ubuntu@sha256:0a",
                "/images/train.sif",
                "./rootfs",
                "example.com/../x",
                "docker://ubuntu",
                "dir:/var/lib",
                "dir:80/rootfs",
                "oci:layout:tag",
                "docker-archive:/tmp/image.tar",
                "containers-storage:[overlay@/var/lib]x"
            })
    void anythingElseIsRefused(String written) {
        assertThatThrownBy(() -> ImageName.parse(written))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("[REGISTRY/]NAME[:TAG]");
    }

    @Test
    void aNameHasALongestLength() {
        assertThatThrownBy(() -> ImageName.parse("a".repeat(513))).hasMessageContaining("512");
    }
}
