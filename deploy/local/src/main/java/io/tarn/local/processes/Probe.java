package io.tarn.local.processes;

import io.tarn.local.home.Ports;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.util.HexFormat;

/** How to ask a process whether it is serving. It needs no secret and is stored, so any command can ask. */
public record Probe(Protocol protocol, int port, String path) {
    public static final Probe NONE = new Probe(Protocol.NONE, 0, "");

    private static final int TIMEOUT_MILLIS = 3000;
    private static final String POSTGRES_SSL_REQUEST = "0000000804d2162f";
    private static final String KAFKA_API_VERSIONS_REQUEST = "0000000a00120000000000010000";

    public enum Protocol {
        NONE,
        HTTP,
        POSTGRES,
        KAFKA
    }

    public static Probe http(int port, String path) {
        return new Probe(Protocol.HTTP, port, path);
    }

    public boolean passes() {
        try {
            return switch (protocol) {
                case NONE -> true;
                case HTTP -> getsOk();
                case POSTGRES -> answers(POSTGRES_SSL_REQUEST);
                case KAFKA -> answers(KAFKA_API_VERSIONS_REQUEST);
            };
        } catch (IOException e) {
            return false;
        }
    }

    private boolean getsOk() throws IOException {
        URI address = URI.create("http://" + Ports.HOST + ":" + port + path);
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        try {
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
        } finally {
            connection.disconnect();
        }
    }

    private boolean answers(String request) throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(HexFormat.of().parseHex(request));
            return socket.getInputStream().read(new byte[4096]) > 0;
        }
    }
}
