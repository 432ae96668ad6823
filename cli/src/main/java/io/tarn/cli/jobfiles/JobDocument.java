package io.tarn.cli.jobfiles;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import io.tarn.api.v1.BatchSystem;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.options.ArrayIndexes;
import io.tarn.cli.options.Converters;
import io.tarn.cli.options.JobTypeChoice;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import picocli.CommandLine.TypeConversionException;

/**
 * A job in YAML or JSON, with the fields of the REST body. Every value is taken as the text that was written, and the
 * field decides what it means, so that YAML never turns {@code 010} into 8 or {@code no} into false.
 */
final class JobDocument {
    /** Aliases could otherwise make a small file stand for more than memory holds. */
    private static final int MOST_CHARACTERS = 4 << 20;

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private long characters;

    private JobDocument() {}

    static JobFile read(String text) {
        Node root = Yaml.compose(text);
        if (!(root instanceof MappingNode)) {
            throw invalid(
                    root, "A job file has fields, such as 'command: [python, train.py]'. A script starts with '#!'.");
        }
        SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder();
        new JobDocument().fill(request, root, "");
        return new JobFile(request.build(), List.of(), List.of());
    }

    private void fill(Message.Builder message, Node node, String path) {
        Set<FieldDescriptor> seen = new HashSet<>();
        for (NodeTuple entry : entries(node, path)) {
            FieldDescriptor field = field(message.getDescriptorForType(), entry.getKeyNode(), path);
            String name = within(path, field.getJsonName());
            if (!seen.add(field)) {
                throw invalid(entry.getKeyNode(), name + " is given twice.");
            }
            Node value = entry.getValueNode();
            if (value instanceof ScalarNode scalar && scalar.isPlain() && NULLS.contains(scalar.getValue())) {
                continue;
            }
            if (field.isMapField()) {
                fillEnvironment((SubmitJobRequest.Builder) message, value, name);
            } else if (field.isRepeated()) {
                items(value, name).forEach(item -> message.addRepeatedField(field, value(message, field, item, name)));
            } else {
                message.setField(field, value(message, field, value, name));
            }
        }
    }

    private void fillEnvironment(SubmitJobRequest.Builder request, Node node, String path) {
        for (NodeTuple entry : entries(node, path)) {
            String name = text(entry.getKeyNode(), "A variable's name");
            if (!Draft.VARIABLE.matcher(name).matches()) {
                throw invalid(entry.getKeyNode(), Refusal.quote(name) + " cannot be a variable's name.");
            }
            if (request.containsEnvironment(name)) {
                throw invalid(entry.getKeyNode(), within(path, name) + " is given twice.");
            }
            request.putEnvironment(name, text(entry.getValueNode(), within(path, name)));
        }
    }

    private FieldDescriptor field(Descriptor type, Node key, String path) {
        String name = text(key, "A field's name");
        return type.getFields().stream()
                .filter(field ->
                        field.getName().equals(name) || field.getJsonName().equals(name))
                .findFirst()
                .orElseThrow(() -> invalid(
                        key,
                        "There is no field " + Refusal.quote(within(path, name)) + ". The fields are "
                                + type.getFields().stream()
                                        .map(FieldDescriptor::getJsonName)
                                        .collect(joining(", "))
                                + "."));
    }

    private Object value(Message.Builder message, FieldDescriptor field, Node node, String path) {
        boolean onlyFields = path.equals("resources");
        if (onlyFields
                || (node instanceof MappingNode
                        && Set.of("array", "dependencies").contains(path))) {
            Message.Builder part = message.newBuilderForField(field);
            fill(part, node, path);
            return part.build();
        }
        String text = text(node, path);
        try {
            return convert(field, text, path);
        } catch (TypeConversionException wrong) {
            throw invalid(node, path + ": " + wrong.getMessage());
        }
    }

    private static Object convert(FieldDescriptor field, String text, String path) {
        // The API's own spellings of a field that is not set.
        if (field.getJavaType() == JavaType.ENUM ? text.endsWith("_UNSPECIFIED") : text.isEmpty() && isAmount(path)) {
            return field.getDefaultValue();
        }
        return switch (path) {
            case "resources.cpu", "resources.gpu" -> Quantities.formatMillis(new Converters.Millis().convert(text));
            case "resources.memory" -> Quantities.formatBytes(new Converters.Memory().convert(text));
            case "timeLimit", "idleTimeout" ->
                Durations.fromSeconds(new Converters.Time().convert(text).toSeconds());
            case "array" -> new ArrayIndexes().convert(text);
            case "array.indexes" -> ArrayIndexes.checked(text);
            case "dependencies" -> JobDependency.newBuilder().setJob(text).build();
            case "dependencies.after" ->
                new Converters.Choice<>(JobDependency.After.class) {}.convert(text)
                        .getValueDescriptor();
            case "batchSystem" ->
                new Converters.Choice<>(BatchSystem.class) {}.convert(text).getValueDescriptor();
            case "type" -> new JobTypeChoice().convert(text).getValueDescriptor();
            case "priority" -> integer(withoutPoint(text));
            case "upload" -> uploadId(text);
            default ->
                switch (field.getJavaType()) {
                    case INT -> new Converters.Count().convert(withoutPoint(text));
                    case BOOLEAN -> truth(text);
                    default -> text;
                };
        };
    }

    private static boolean isAmount(String path) {
        return Set.of("resources.cpu", "resources.memory", "resources.gpu").contains(path);
    }

    /** Programs that have only floating point write 2 as 2.0. */
    private static String withoutPoint(String number) {
        return number.replaceFirst("\\.0$", "");
    }

    private static int integer(String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new TypeConversionException("it must be a whole number, not " + Refusal.quote(text) + ".");
        }
    }

    private static boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new TypeConversionException("it must be true or false, not " + Refusal.quote(text) + ".");
        };
    }

    private static String uploadId(String text) {
        if (text.contains("/") || text.contains(".")) {
            throw new TypeConversionException("it is the id of an upload. To send a folder, give --upload DIR.");
        }
        return text;
    }

    /** One item may stand without its brackets, except for a whole command line, which nothing would split. */
    private static List<Node> items(Node node, String path) {
        if (node instanceof SequenceNode list) {
            return list.getValue();
        }
        if (path.equals("command")
                && node instanceof ScalarNode line
                && line.getValue().chars().anyMatch(Character::isWhitespace)) {
            throw invalid(
                    node,
                    "command must be a list of words, such as [python, train.py]. For lines that a shell reads, use"
                            + " the field 'script'.");
        }
        return List.of(node);
    }

    private static List<NodeTuple> entries(Node node, String path) {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        throw invalid(node, path + " must be pairs of a name and a value, written 'name: value'.");
    }

    private String text(Node node, String what) {
        if (!(node instanceof ScalarNode scalar)) {
            throw invalid(node, what + " must be a single value. Put it in quotes if it has ': ' or brackets.");
        }
        characters += scalar.getValue().length();
        if (characters > MOST_CHARACTERS) {
            throw invalid(node, "With its aliases spelt out, the job is larger than a request may be.");
        }
        return scalar.getValue();
    }

    private static String within(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private static InvalidJobFile invalid(Node node, String problem) {
        return new InvalidJobFile(Yaml.line(node.getStartMark()), problem);
    }
}
