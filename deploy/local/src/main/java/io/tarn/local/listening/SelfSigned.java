package io.tarn.local.listening;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.processes.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A home's own certificate, made by the Java runtime's keytool. Its key never changes, so pins outlast renewals and new
 * addresses. It is no authority: a browser that trusts it trusts nothing else by it.
 */
record SelfSigned(Layout home) {
    /** Apple's systems refuse more than 825. */
    private static final int DAYS = 820;

    private static final Duration RENEWED_BEFORE = Duration.ofDays(365);
    private static final String ALIAS = "tarn";

    /** The format demands one. The file's mode is what guards it, as it does the same key in PEM. */
    private static final String PASSWORD = "not-a-secret";

    ServerCertificate goodFor(Listening listening, Instant now) throws InterruptedException {
        Path store = home.secretFile("generated-certificate.p12");
        Path draft = home.secretFile(".generated-certificate.new");
        try {
            PrivateFiles.delete(draft);
            if (Files.exists(store)) {
                ServerCertificate kept = load(store);
                Instant expiry = kept.chain().get(0).getNotAfter().toInstant();
                if (kept.isFor(listening) && now.plus(RENEWED_BEFORE).isBefore(expiry)) {
                    return kept;
                }
                Files.copy(store, draft);
                keytool(draft, listening, "-selfcert");
            } else {
                keytool(draft, listening, "-genkeypair", "-keyalg", "EC", "-groupname", "secp256r1");
            }
            PrivateFiles.keepPrivate(draft, "");
            return load(Files.move(draft, store, ATOMIC_MOVE));
        } catch (IOException | GeneralSecurityException e) {
            throw new LocalFailure("The generated certificate in " + store + " cannot be used: " + e + ".", e);
        }
    }

    private static ServerCertificate load(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        return new ServerCertificate(List.of((X509Certificate) store.getCertificate(ALIAS)), (PrivateKey)
                store.getKey(ALIAS, PASSWORD.toCharArray()));
    }

    private void keytool(Path store, Listening listening, String... action) throws InterruptedException {
        String name = listening.hostIsAddress()
                ? "ip:" + Listening.resolve(listening.host()).getHostAddress()
                : "dns:" + listening.host();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.add("-J-XX:TieredStopAtLevel=1");
        command.addAll(List.of(action));
        command.addAll(List.of("-keystore", store.toString(), "-storetype", "PKCS12", "-storepass", PASSWORD));
        command.addAll(List.of("-alias", ALIAS, "-dname", "CN=Tarn", "-sigalg", "SHA256withECDSA"));
        // From yesterday, for machines whose clocks are behind.
        command.addAll(List.of("-startdate", "-1d", "-validity", Integer.toString(DAYS)));
        command.addAll(List.of("-ext", "san=" + name, "-ext", "eku=serverAuth", "-ext", "bc=ca:false"));
        new Launch(command, Map.of(), store.resolveSibling(""))
                .complete("Making a certificate", Path.of("/dev/null"), home.log("certificate"));
    }
}
