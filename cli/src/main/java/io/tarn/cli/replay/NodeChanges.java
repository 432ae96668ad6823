package io.tarn.cli.replay;

import io.tarn.cli.Failure;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that ask what other nodes would do. */
final class NodeChanges {
    private static final int MOST_NODES = 100_000;

    /** The kind is a node's name or a GPU model. */
    record Change(String kind, int count) {}

    @Option(
            names = "--add-nodes",
            paramLabel = "KIND=N",
            converter = Converter.class,
            order = 20,
            description = "Add N copies of the node with this name, or of the first with this GPU model. Repeatable.")
    private List<Change> additions = new ArrayList<>();

    @Option(
            names = "--remove-nodes",
            paramLabel = "KIND=N",
            converter = Converter.class,
            order = 21,
            description = "Remove the last N nodes that are like the one with this name, or have this GPU model.")
    private List<Change> removals = new ArrayList<>();

    boolean isEmpty() {
        return additions.isEmpty() && removals.isEmpty();
    }

    List<TraceNode> applyTo(List<TraceNode> given) {
        List<TraceNode> nodes = new ArrayList<>(given);
        for (Change removal : removals) {
            List<TraceNode> like = new ArrayList<>(ofKind(given, removal.kind()));
            like.retainAll(new HashSet<>(nodes));
            if (like.size() < removal.count()) {
                throw new Failure("Cannot remove " + removal.count() + " nodes like " + Refusal.quote(removal.kind())
                        + ": the file has " + like.size() + ".");
            }
            nodes.removeAll(new HashSet<>(like.subList(like.size() - removal.count(), like.size())));
        }
        Set<String> names = new HashSet<>(given.stream().map(TraceNode::name).toList());
        int number = 0;
        for (Change addition : additions) {
            TraceNode model = ofKind(given, addition.kind()).get(0);
            int wanted = nodes.size() + addition.count();
            if (wanted > MOST_NODES) {
                throw Failure.usage("--add-nodes can bring a replay to " + MOST_NODES + " nodes at most.");
            }
            while (nodes.size() < wanted) {
                String name = model.name() + "-added-" + ++number;
                if (names.add(name)) {
                    nodes.add(model.named(name));
                }
            }
        }
        return nodes;
    }

    /** Never empty. */
    private static List<TraceNode> ofKind(List<TraceNode> nodes, String kind) {
        List<TraceNode> like = nodes.stream()
                .filter(node -> node.name().equals(kind))
                .flatMap(named -> nodes.stream().filter(node -> node.named(kind).equals(named)))
                .toList();
        if (like.isEmpty()) {
            like = nodes.stream()
                    .filter(node -> node.model().equalsIgnoreCase(kind))
                    .toList();
        }
        if (like.isEmpty()) {
            throw new Failure("No node has the name or the GPU model " + Refusal.quote(kind) + ".");
        }
        return like;
    }

    static final class Converter implements ITypeConverter<Change> {
        private static final Pattern CHANGE = Pattern.compile("(.*\\S)\\s*=\\s*(\\d{1,9})");

        @Override
        public Change convert(String text) {
            Matcher change = CHANGE.matcher(text.strip());
            if (!change.matches()) {
                throw new TypeConversionException(
                        "it must be a node's name or a GPU model, and a count, as in T4=10, not " + Refusal.quote(text)
                                + ".");
            }
            return new Change(change.group(1), Integer.parseInt(change.group(2)));
        }
    }
}
