package io.tarn.contracts;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of an image in a registry, which no container engine can take for an option, a file or another transport.
 *
 * @param registry a host that has a dot or is localhost, as no transport's name does, and perhaps a port
 * @param rest the repository, with its tag or digest if it has one
 */
public record ImageName(String registry, String rest) {
    private static final int LONGEST = 512;
    private static final String USUAL_REGISTRY = "docker.io";

    private static final String LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?";
    private static final String PART = "[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+";
    private static final Pattern NAME =
            Pattern.compile("(?:(?<registry>(?:localhost|" + LABEL + "(?:\\." + LABEL + ")+)(?::[0-9]{1,5})?)/)?"
                    + "(?<rest>" + PART + "(?:/" + PART + ")*+(?::\\w[\\w.-]{0,127})?(?:@sha256:[0-9a-f]{64})?)");

    /** A name with no registry is Docker Hub's, whichever engine pulls it. */
    public static ImageName parse(String text) {
        if (text.length() > LONGEST) {
            throw Refusal.overLimit("characters in an image's name", LONGEST);
        }
        Matcher name = NAME.matcher(text);
        if (!name.matches()) {
            throw Refusal.invalid(
                    "image",
                    "must be [REGISTRY/]NAME[:TAG][@sha256:DIGEST], with NAME in lower case and a REGISTRY that has a"
                            + " dot or is localhost, unlike " + Refusal.quote(text)
                            + ". Files and transports such as docker:// cannot be named.");
        }
        String rest = name.group("rest");
        return name.group("registry") == null
                ? new ImageName(USUAL_REGISTRY, rest.contains("/") ? rest : "library/" + rest)
                : new ImageName(name.group("registry"), rest);
    }

    @Override
    public String toString() {
        return registry + "/" + rest;
    }
}
