package io.tarn.agent.accelerators;

import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** An element of an XML report, whose values are found by paths such as {@code pci/pci_bus_id}. */
record Tag(Element element) {
    String name() {
        return element.getTagName();
    }

    Stream<Tag> children() {
        NodeList children = element.getChildNodes();
        return IntStream.range(0, children.getLength())
                .mapToObj(children::item)
                .filter(Element.class::isInstance)
                .map(child -> new Tag((Element) child));
    }

    Stream<Tag> all(String path) {
        Stream<Tag> found = Stream.of(this);
        for (String name : path.split("/", -1)) {
            found = found.flatMap(Tag::children).filter(child -> child.name().equals(name));
        }
        return found;
    }

    Optional<String> text() {
        return Values.text(element.getTextContent());
    }

    /** The first that is known, since versions of a report differ in their names for one value. */
    Optional<String> text(String... paths) {
        return Stream.of(paths)
                .flatMap(this::all)
                .flatMap(tag -> tag.text().stream())
                .findFirst();
    }

    Optional<Double> number(String... paths) {
        return Stream.of(paths)
                .flatMap(path -> text(path).flatMap(Values::number).stream())
                .findFirst();
    }

    Optional<Integer> integer(String... paths) {
        return text(paths).flatMap(Values::integer);
    }

    Optional<Long> bytes(String path) {
        return text(path).flatMap(Values::bytes);
    }

    Optional<Boolean> flag(String... paths) {
        return text(paths).filter(text -> text.matches("Yes|No|0|1")).map(text -> text.matches("Yes|1"));
    }
}
