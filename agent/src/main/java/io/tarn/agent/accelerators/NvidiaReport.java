package io.tarn.agent.accelerators;

import java.io.IOException;
import java.io.StringReader;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the output of {@code nvidia-smi -q -x}. */
final class NvidiaReport {
    private static final String ROOT = "nvidia_smi_log";
    private static final String LOST = "GPU is lost";
    private static final Pattern UNKNOWN = Pattern.compile("\\[?(N/A|Unknown Error|" + LOST + ")]?");
    /** Jobs choose their own names, which must neither spoil the report nor pass for the driver's words. */
    private static final Pattern PROCESS_NAME = Pattern.compile("<process_name>.*?</process_name>", Pattern.DOTALL);

    private NvidiaReport() {}

    /** Empty if the output holds no whole report. */
    static Optional<Survey> parse(String output) {
        // The root element alone: warnings come before and after it, and without the DOCTYPE nothing can be loaded.
        int start = output.indexOf("<" + ROOT);
        int end = output.lastIndexOf("</" + ROOT + ">");
        if (start < 0 || end < start) {
            return Optional.empty();
        }
        return root(PROCESS_NAME.matcher(output.substring(start, end)).replaceAll("") + "</" + ROOT + ">")
                .map(root -> new Survey(
                        value(root, "driver_version"),
                        // attached_gpus can disagree with the list, and minor numbers with its order.
                        children(root, "gpu").map(NvidiaReport::device).toList(),
                        ""));
    }

    private static Survey.Device device(Node gpu) {
        boolean lost = children(gpu).anyMatch(part -> part.getTextContent().contains(LOST));
        return new Survey.Device(value(gpu, "uuid"), value(gpu, "product_name"), lost);
    }

    private static Optional<Node> root(String xml) {
        try {
            DocumentBuilder parser = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return Optional.of(
                    parser.parse(new InputSource(new StringReader(xml))).getDocumentElement());
        } catch (SAXException | IOException e) {
            return Optional.empty();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String value(Node parent, String name) {
        return children(parent, name)
                .map(child -> child.getTextContent().strip())
                .filter(UNKNOWN.asMatchPredicate().negate())
                .findFirst()
                .orElse("");
    }

    private static Stream<Node> children(Node parent, String name) {
        return children(parent).filter(child -> child.getNodeName().equals(name));
    }

    private static Stream<Node> children(Node parent) {
        NodeList children = parent.getChildNodes();
        return IntStream.range(0, children.getLength()).mapToObj(children::item);
    }
}
