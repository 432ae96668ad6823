package io.tarn.agent.containers;

import io.tarn.agent.limits.Limits;
import io.tarn.agent.users.UnixUser;
import io.tarn.contracts.ImageName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What an engine is asked to run: a shell that waits for its {@link StartScript}. Of all that the submitter wrote, only
 * the image's name is in it.
 *
 * @param emptyFolders mount points, for the keeper to mount on
 * @param devices their CDI names
 * @param ulimits each as {@code name=soft:hard}
 * @param sizeGib 0 for no limit
 */
record EngineCommand(
        String name,
        Path idFile,
        ImageName image,
        UnixUser user,
        Limits limits,
        long sharedMemoryBytes,
        int sizeGib,
        List<Mount> mounts,
        List<Path> emptyFolders,
        List<String> devices,
        List<String> ulimits) {
    private static final long PERIOD_MICROS = 100_000;

    private static final List<String> ALWAYS = List.of(
            "--interactive",
            "--quiet",
            "--sig-proxy=false",
            "--stop-timeout=0",
            "--log-driver=none",
            "--no-healthcheck",
            "--cap-drop=ALL",
            "--security-opt=no-new-privileges",
            // SELinux would bar the mounts unless they were relabelled. It does not confine a process job either.
            "--security-opt=label=disable",
            "--network=host",
            "--uts=host",
            "--ipc=private",
            "--pids-limit=-1",
            // With these an image could have a maker's runtime hook add every device.
            "--env=NVIDIA_VISIBLE_DEVICES=void",
            "--env=ASCEND_VISIBLE_DEVICES=",
            "--init=false",
            "--workdir=/",
            "--entrypoint=/bin/sh");

    private static final List<String> PODMAN = List.of(
            "--detach-keys=",
            "--env-host=false",
            "--http-proxy=false",
            "--image-volume=ignore",
            "--sdnotify=ignore",
            "--systemd=false");

    /** Those after the engine's own name. */
    List<String> words(Engine.Kind kind) {
        List<String> words = new ArrayList<>(List.of("run", "--name=" + name, "--cidfile=" + idFile));
        words.addAll(ALWAYS);
        words.add("--user=" + user.uid() + ":" + user.groups().get(0));
        if (kind == Engine.Kind.PODMAN) {
            words.addAll(PODMAN);
            // Docker looks these up in the image's own /etc/group, where a number can be the name of any group.
            user.groups().stream().skip(1).forEach(group -> words.add("--group-add=" + group));
        }
        if (limits.cpuMillis() > 0) {
            words.add("--cpu-period=" + PERIOD_MICROS);
            words.add("--cpu-quota=" + limits.cpuMillis() * PERIOD_MICROS / 1000);
        }
        if (limits.memoryBytes() > 0) {
            words.add("--memory=" + limits.memoryBytes());
            words.add("--memory-swap=" + limits.memoryBytes());
        }
        words.add("--shm-size=" + sharedMemoryBytes);
        if (sizeGib > 0) {
            words.add("--storage-opt=size=" + sizeGib + "G");
        }
        ulimits.forEach(limit -> words.add("--ulimit=" + limit));
        mounts.forEach(mount -> words.add(mount.option()));
        String empty = kind == Engine.Kind.PODMAN ? ",notmpcopyup" : "";
        emptyFolders.forEach(target -> words.add("--mount=type=tmpfs,target=" + target + empty));
        devices.forEach(device -> words.add("--device=" + device));
        words.addAll(List.of("--", image.toString(), "-c", StartScript.GREETING));
        return words;
    }
}
