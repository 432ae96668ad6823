package io.tarn.agent.accelerators;

import java.io.IOException;
import java.io.StringReader;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the output of {@code nvidia-smi -q -x}. */
final class NvidiaReport {
    private static final String ROOT = "nvidia_smi_log";
    /** Jobs choose their own names, which must neither spoil the report nor pass for the driver's words. */
    private static final Pattern PROCESS_NAME =
            Pattern.compile("(?m)^[ \\t]*<process_name>[^\\n]*</process_name>|<process_name>(?s:.*?)</process_name>");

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
                .map(root -> {
                    String driver = root.text("kmd_version", "driver_version").orElse("");
                    // attached_gpus can disagree with the list, and minor numbers with its order.
                    return new Survey(
                            driver,
                            root.all("gpu")
                                    .map(gpu -> NvidiaGpu.read(gpu, driver))
                                    .toList(),
                            "");
                });
    }

    private static Optional<Tag> root(String xml) {
        try {
            DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultInstance();
            // An element's text is gathered by recursion.
            parsers.setAttribute("jdk.xml.maxElementDepth", "100");
            DocumentBuilder parser = parsers.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return Optional.of(
                    new Tag(parser.parse(new InputSource(new StringReader(xml))).getDocumentElement()));
        } catch (SAXException | IOException e) {
            return Optional.empty();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
