package io.tarn.agent.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Enforcement;
import io.tarn.api.v1.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On trees of plain files, so that every layout is tried whichever this machine has. */
class CgroupsTest {
    @TempDir
    Path root;

    @Test
    void anAgentAloneInItsCgroupMovesToALeafAndHandsOnTheControllers() throws IOException {
        Cgroups cgroups = version2("run.scope", "run.scope", "42\n", "cpuset cpu io memory", true);

        assertThat(root.resolve("tree/run.scope/tarn-agent/cgroup.procs")).hasContent("42");
        assertThat(root.resolve("tree/run.scope/cgroup.subtree_control")).hasContent("+cpu +memory");
        assertThat(cgroups.enforcement().getMessage())
                .isEqualTo("CPU and memory limits are enforced through cgroups v2.");
        assertThat(settings(cgroups))
                .containsExactly(
                        "tree/run.scope/tarn-run-a/memory.max=4096",
                        "tree/run.scope/tarn-run-a/memory.swap.max=0",
                        "tree/run.scope/tarn-run-a/cpu.max=250000 100000");
    }

    @Test
    void anAgentThatStartsInItsLeafPutsRunsBesideIt() throws IOException {
        Cgroups cgroups = version2("tarn.service", "tarn.service/tarn-agent", "", "memory", true);

        assertThat(cgroups.of("a").all()).containsExactly(root.resolve("tree/tarn.service/tarn-run-a"));
        assertThat(cgroups.enforcement().getMessage())
                .startsWith("Memory limits are enforced through cgroups v2. CPU limits are not: ");
    }

    @Test
    void theRootMayHoldProcesses() throws IOException {
        version2("", "", "1\n42\n", "cpu memory", false);
        Files.delete(root.resolve("tree/cgroup.type"));

        assertThat(Cgroups.open(root, 42, true).enforcement().getMemory()).isTrue();
        assertThat(root.resolve("tree/tarn-agent")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "session.scope, 7 42, cpu memory, true, shares its cgroup",
        "tarn.service, 42, cpu memory, true, DelegateSubgroup=tarn-agent",
        "run.scope, 42, pids, true, no controller",
        "run.scope, 42, cpu memory, false, turned off"
    })
    void whereLimitsCannotBeHadNothingIsChangedAndTheReasonIsGiven(
            String own, String members, String controllers, boolean limits, String reason) throws IOException {
        Cgroups cgroups = version2(own, own, members, controllers, limits);

        assertThat(cgroups.enforcement().getCpu() || cgroups.enforcement().getMemory())
                .isFalse();
        assertThat(cgroups.enforcement().getMessage()).contains("not enforced", reason);
        assertThat(root.resolve("tree/" + own + "/cgroup.subtree_control")).isEmptyFile();
        assertThat(root.resolve("tree/" + own + "/tarn-agent")).doesNotExist();
        assertThat(cgroups.of("a").all()).containsExactly(root.resolve("tree/" + own + "/tarn-run-a"));
    }

    @Test
    void readsTheCountersOfVersion2() throws IOException {
        RunCgroups run = version2("s", "s", "42", "cpu memory", true).of("a");
        write("tree/s/tarn-run-a/cpu.stat", "usage_usec 1500\nuser_usec 9\nthrottled_usec 20\n");
        write("tree/s/tarn-run-a/memory.current", "8192\n");
        write("tree/s/tarn-run-a/memory.peak", "12288\n");
        write("tree/s/tarn-run-a/memory.events", "max 9\noom 2\noom_kill 1\noom_group_kill 0\n");
        write("tree/s/tarn-run-a/memory.stat", "anon 1\nfile_mapped 3\ninactive_file 5\nactive_file 4\npgfault 6\n");

        assertThat(RunCgroups.among(run.journalValues()).read())
                .isEqualTo(Map.of(
                        Counter.CPU, 1_500_000L,
                        Counter.THROTTLED, 20_000L,
                        Counter.CHARGED, 8192L,
                        Counter.MOST_CHARGED, 12288L,
                        Counter.OOM_KILLS, 1L,
                        Counter.MAPPED, 3L,
                        Counter.ACTIVE_FILE, 4L,
                        Counter.INACTIVE_FILE, 5L,
                        Counter.PAGE_FAULTS, 6L));
    }

    @Test
    void findsVersion1InAContainerWithControllersMountedTogether() throws IOException {
        write("cgroup", "4:memory:/docker/c\n2:cpu,cpuacct:/docker/c\n1:name=systemd:/docker/c\n");
        write(
                "mountinfo",
                "40 36 0:36 /docker/c " + root + "/memory rw master:1 - cgroup cgroup rw,memory\n"
                        + "41 36 0:37 /docker/c " + root + "/cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
        for (String file : List.of("memory/memory.limit_in_bytes", "cpu/cpu.cfs_quota_us", "cpu/cpuacct.usage")) {
            write(file, "");
        }
        write("cpu/tarn-run-a/cpuacct.usage", "77\n");

        Cgroups cgroups = Cgroups.open(root, 42, true);

        assertThat(cgroups.enforcement().getMessage())
                .isEqualTo("CPU and memory limits are enforced through cgroups v1.");
        assertThat(cgroups.of("a").all())
                .containsExactly(root.resolve("memory/tarn-run-a"), root.resolve("cpu/tarn-run-a"));
        assertThat(cgroups.of("a").read()).isEqualTo(Map.of(Counter.CPU, 77L));
        assertThat(settings(cgroups))
                .contains(
                        "memory/tarn-run-a/memory.memsw.limit_in_bytes=4096", "cpu/tarn-run-a/cpu.cfs_quota_us=250000");
    }

    @Test
    void aHostWithNoCgroupsEnforcesNothing() {
        Cgroups cgroups = Cgroups.open(root, 42, true);

        assertThat(cgroups.enforcement().getMessage()).contains("not enforced");
        assertThat(cgroups.of("a").all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "500, false, true, 500, 64",
        "10, false, true, 100, 64",
        "500, true, true, 8000, 1024",
        "500, false, false, 0, 0"
    })
    void aRunIsHeldToItsRequestOrIfExclusiveToTheMachine(
            int asked, boolean exclusive, boolean enforced, int cpu, long memory) {
        RunSpec run = RunSpec.newBuilder()
                .setCpuMillis(asked)
                .setMemoryBytes(64)
                .setExclusive(exclusive)
                .build();
        Size machine = Size.newBuilder().setCpuMillis(8000).setMemoryBytes(1024).build();

        assertThat(Limits.of(
                        run,
                        machine,
                        Enforcement.newBuilder()
                                .setCpu(enforced)
                                .setMemory(enforced)
                                .build()))
                .isEqualTo(new Limits(cpu, memory));
    }

    private Cgroups version2(String parent, String own, String members, String controllers, boolean limits)
            throws IOException {
        write("cgroup", "0::/" + own + "\n");
        write("mountinfo", "30 23 0:26 / " + root + "/tree rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
        Files.createDirectories(root.resolve("tree/" + own));
        write("tree/" + parent + "/cgroup.type", "domain\n");
        write("tree/" + parent + "/cgroup.procs", members);
        write("tree/" + parent + "/cgroup.controllers", controllers + "\n");
        write("tree/" + parent + "/cgroup.subtree_control", "");
        return Cgroups.open(root, 42, limits);
    }

    private List<String> settings(Cgroups cgroups) {
        return cgroups.of("a").settings(new Limits(2500, 4096)).stream()
                .map(setting -> root.relativize(setting.file()) + "=" + setting.value())
                .toList();
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }
}
