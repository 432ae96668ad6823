package io.tarn.agent.containers;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.limits.Limits;
import io.tarn.agent.users.UnixUser;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.ImageName;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class EngineCommandTest {
    private final EngineCommand command = new EngineCommand(
            "tarn-run-1",
            Path.of("/id"),
            ImageName.parse("python:3.12"),
            new UnixUser("ada", 1000, List.of(100, 27)),
            new Limits(1500, 1 << 30),
            1 << 30,
            80,
            List.of(Mount.parse("/state/passwd:/etc/passwd:ro")),
            List.of(Path.of("/models")),
            ContainerDevices.names(
                    RunSpec.newBuilder()
                            .addAllAcceleratorIndexes(List.of(2, 3))
                            .addAllAcceleratorUuids(List.of("GPU-a1", "other"))
                            .build(),
                    "nvidia.com/gpu"),
            Ulimits.of(
                    List.of(
                            "Limit                     Soft Limit           Hard Limit           Units     ",
                            "Max cpu time              unlimited            unlimited            seconds   ",
                            "Max open files            1024                 4096                 files     ",
                            "Max locked memory         unlimited            unlimited            bytes     ",
                            "Max processes             4096                 unlimited            processes "),
                    32768));

    @Test
    void dockerIsGivenOnlyItsOwnOptions() {
        assertThat(String.join(" ", command.words(Engine.Kind.DOCKER))).isEqualTo("""
                run --name=tarn-run-1 --cidfile=/id \
                --interactive --quiet --sig-proxy=false --stop-timeout=0 --log-driver=none \
                --no-healthcheck --cap-drop=ALL --security-opt=no-new-privileges --security-opt=label=disable \
                --network=host --uts=host --ipc=private --pids-limit=-1 --env=NVIDIA_VISIBLE_DEVICES=void \
                --env=ASCEND_VISIBLE_DEVICES= --init=false --workdir=/ --entrypoint=/bin/sh --user=1000:100 \
                --cpu-period=100000 --cpu-quota=150000 --memory=1073741824 --memory-swap=1073741824 \
                --shm-size=1073741824 --storage-opt=size=80G --ulimit=nofile=1024:4096 --ulimit=memlock=-1:-1 \
                --ulimit=nproc=4096:32768 --mount=type=bind,source=/state/passwd,target=/etc/passwd,readonly \
                --mount=type=tmpfs,target=/models \
                --device=nvidia.com/gpu=GPU-a1 --device=nvidia.com/gpu=3 \
                -- docker.io/library/python:3.12 -c echo ready; exec /bin/sh -s""");
    }

    @Test
    void podmanIsGivenTheUsersOtherGroupsAndKeepsItsEnvironmentToItself() {
        assertThat(command.words(Engine.Kind.PODMAN).stream().map(word -> word.replace(",notmpcopyup", "")))
                .containsAll(command.words(Engine.Kind.DOCKER))
                .contains("--group-add=27", "--env-host=false", "--http-proxy=false");
    }
}
