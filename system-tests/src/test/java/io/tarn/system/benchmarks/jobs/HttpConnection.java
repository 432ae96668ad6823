package io.tarn.system.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Locale;

/** One kept-alive HTTP/1.1 connection to a loopback port, at one write a request: the JDK's clients cost far more. */
final class HttpConnection implements Closeable {
    private static final int TIMEOUT_MILLIS = 120_000;

    private final Socket socket;
    private final InputStream in;

    HttpConnection(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        in = new BufferedInputStream(socket.getInputStream());
    }

    static String get(int port, String path, String... headers) throws IOException {
        try (HttpConnection connection = new HttpConnection(port)) {
            return connection.call("GET", path, "", headers);
        }
    }

    /** The body of the reply, which must be a success. */
    String call(String method, String path, String json, String... headers) throws IOException {
        StringBuilder request = new StringBuilder(method + " " + path + " HTTP/1.1\r\n");
        for (String header : headers) {
            request.append(header).append("\r\n");
        }
        request.append("Host: 127.0.0.1:" + socket.getPort() + "\r\nContent-Type: application/json\r\nContent-Length: "
                + json.getBytes(UTF_8).length + "\r\n\r\n" + json);
        socket.getOutputStream().write(request.toString().getBytes(UTF_8));

        String status = line();
        String body = body();
        if (!status.startsWith("HTTP/1.1 2")) {
            throw new BenchmarkFailure("%s %s got %s: %s".formatted(method, path, status, body));
        }
        return body;
    }

    private String body() throws IOException {
        int length = 0;
        boolean chunked = false;
        for (String header = line(); !header.isEmpty(); header = line()) {
            String lowercase = header.toLowerCase(Locale.ROOT);
            if (lowercase.startsWith("content-length:")) {
                length = Integer.parseInt(
                        header.substring(header.indexOf(':') + 1).strip());
            }
            chunked |= lowercase.equals("transfer-encoding: chunked");
        }
        if (!chunked) {
            return new String(in.readNBytes(length), UTF_8);
        }
        ByteArrayOutputStream chunks = new ByteArrayOutputStream();
        do {
            length = Integer.parseInt(line(), 16);
            chunks.write(in.readNBytes(length));
            line();
        } while (length > 0);
        return chunks.toString(UTF_8);
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("Port " + socket.getPort() + " closed the connection");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    /** A client that submits each job with this connection. */
    Contender.Client asClient(Submission submission) {
        return new Contender.Client() {
            @Override
            public void submit(String script) throws IOException {
                submission.send(HttpConnection.this, script);
            }

            @Override
            public void close() throws IOException {
                socket.close();
            }
        };
    }

    interface Submission {
        void send(HttpConnection connection, String script) throws IOException;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
