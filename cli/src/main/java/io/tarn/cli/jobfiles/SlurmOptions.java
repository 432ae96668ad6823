package io.tarn.cli.jobfiles;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads an {@code #SBATCH} line as sbatch's option parser does, and gives each option under its full long name. */
final class SlurmOptions {
    private static final Set<String> WITH_VALUE = words("""
            array chdir cpus-per-gpu cpus-per-task dependency export gpus gpus-per-node gpus-per-task gres job-name mem
            mem-per-cpu mem-per-gpu mincpus nodelist nodes ntasks ntasks-per-gpu ntasks-per-node partition priority
            time""");

    /** A value, where one may be given, must follow "=". */
    private static final Set<String> FLAGS = words("exclusive hold ignore-pbs nice no-requeue parsable requeue");

    /** Known so that an abbreviation means what it does to sbatch. */
    private static final Set<String> WITHOUT_EQUIVALENT = words("""
            account acctg-freq batch bb bbf begin cluster-constraint clusters comment constraint container container-id
            contiguous core-spec cores-per-socket cpu-freq deadline delay-boot distribution error exclude export-file
            extra extra-node-info get-user-env gid gpu-bind gpu-freq gpus-per-socket gres-flags help hint input
            kill-on-invalid-dep licenses mail-type mail-user mcs-label mem-bind network no-kill nodefile ntasks-per-core
            ntasks-per-socket open-mode output overcommit oversubscribe power prefer profile propagate qos quiet reboot
            reservation signal sockets-per-node spread-job switches test-only thread-spec threads-per-core time-min tmp
            tres-bind tres-per-task uid usage use-min-nodes verbose version wait wait-all-nodes wckey wrap""");

    private static final Map<String, String> OLD_NAMES =
            Map.of("tasks-per-node", "ntasks-per-node", "workdir", "chdir");

    private static final Set<String> SHORT = words("""
            A:account a:array B:extra-node-info b:begin C:constraint c:cpus-per-task D:chdir d:dependency e:error
            F:nodefile G:gpus H:hold h:help i:input J:job-name k:no-kill L:licenses M:clusters m:distribution N:nodes
            n:ntasks O:overcommit o:output p:partition Q:quiet q:qos S:core-spec s:oversubscribe t:time V:version
            v:verbose W:wait w:nodelist x:exclude""");

    private static final String SHORT_FLAGS = "HhOQsVvW";

    private SlurmOptions() {}

    static void read(Directives.Line line, Consumer<Directive> known, Consumer<Directive> ignored) {
        if (line.text().strip().matches("hetjob|packjob")) {
            throw new InvalidJobFile(line.number(), "Tarn has no heterogeneous jobs. Submit each part by itself.");
        }
        Words words = new Words(line);
        while (words.hasNext()) {
            String word = words.option();
            boolean isLong = word.startsWith("--");
            int end = isLong ? (word + "=").indexOf('=') : 2;
            String spelt = word.substring(0, end);
            String name = isLong ? longName(line, spelt.substring(2)) : longName(word.charAt(1));
            String rest = word.substring(end);
            if (!isLong && SHORT_FLAGS.indexOf(word.charAt(1)) >= 0) {
                words.putBack(rest);
                rest = "";
            }
            String value = rest.startsWith("=") ? rest.substring(1) : rest;
            if (WITH_VALUE.contains(name)) {
                known.accept(rest.isEmpty() ? words.valueOf("--" + name) : words.directive("--" + name, value));
            } else if (FLAGS.contains(name)) {
                known.accept(words.directive("--" + name, value));
            } else {
                words.skipValue();
                ignored.accept(words.directive(isLong || name.isEmpty() ? spelt : spelt + " (--" + name + ")", name));
            }
        }
    }

    /** Empty if sbatch has no such option. */
    private static String longName(char letter) {
        return SHORT.stream()
                .filter(pair -> pair.charAt(0) == letter)
                .map(pair -> pair.substring(2))
                .findFirst()
                .orElse("");
    }

    private static String longName(Directives.Line line, String spelt) {
        List<String> meant = Stream.of(WITH_VALUE, FLAGS, WITHOUT_EQUIVALENT, OLD_NAMES.keySet())
                .flatMap(Set::stream)
                .filter(name -> name.startsWith(spelt) && !spelt.isEmpty())
                .sorted()
                .toList();
        if (meant.size() == 1 || meant.contains(spelt)) {
            return OLD_NAMES.getOrDefault(meant.get(0), meant.get(0));
        }
        if (WITHOUT_EQUIVALENT.containsAll(meant)) {
            return "";
        }
        throw new InvalidJobFile(
                line.number(),
                "--" + spelt + " could be "
                        + meant.stream().map(name -> "--" + name).collect(joining(" or ")) + ".");
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }
}
