package io.tarn.node.provisioning;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What this installation can do to a machine. A simulated one does everything to itself, and no program is run for it.
 *
 * @param programs those that the operator has configured
 */
@Rule
public record Provisioner(Map<Provision.Action, String> programs) {
    public boolean can(Provision.Action action, Host host) {
        return action == Provision.Action.WIPE || host.getSimulated() || programs.containsKey(action);
    }

    /** The first is the installed one, by the flavor's name for it if there is one. */
    public List<String> offeredSystems(Host host, List<String> flavors) {
        String installed = flavors.stream()
                .filter(name -> Systems.isShownBy(name, host.getOperatingSystem()))
                .max(Comparator.comparingInt(String::length))
                .orElse(host.getOperatingSystem());
        return can(Provision.Action.INSTALL_SYSTEM, host)
                ? Stream.concat(Stream.of(installed), flavors.stream())
                        .distinct()
                        .toList()
                : List.of(installed);
    }

    /** The program and its arguments. */
    Optional<List<String>> command(Provision order, String machine) {
        String action = order.getAction().name().toLowerCase(Locale.ROOT).replace('_', '-');
        Stream<String> system = order.getAction() == Provision.Action.INSTALL_SYSTEM
                ? Stream.of(order.getOperatingSystem())
                : Stream.empty();
        Stream<String> wanted =
                Stream.concat(system, Stream.of(order.getDriverVersion()).filter(version -> !version.isEmpty()));
        return Optional.ofNullable(programs.get(order.getAction()))
                .map(program -> Stream.concat(Stream.of(program, action, machine), wanted)
                        .toList());
    }
}
