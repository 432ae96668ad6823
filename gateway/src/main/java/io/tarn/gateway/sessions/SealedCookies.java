package io.tarn.gateway.sessions;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import io.tarn.gateway.identity.GatewayToken;
import io.tarn.gateway.wire.Exchange;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.text.ParseException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Cookies that every replica of this gateway, and nobody else, can read and write. Each name has a key of its own. */
@Singleton
final class SealedCookies {
    private static final JWEHeader HEADER = new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM);

    private final GatewayToken gateway;
    private final boolean secure;
    private final String prefix;

    SealedCookies(GatewayToken gateway, PublicUrl url) {
        this.gateway = gateway;
        this.secure = url.isSecure();
        // A host's ports share its cookies. "__Host-" keeps a sibling domain from setting one.
        this.prefix = (secure ? "__Host-" : "") + "tarn-"
                + gateway.derive("the cookies of " + url.origin()).substring(0, 8) + "-";
    }

    List<String> names(Exchange exchange) {
        return exchange.request().cookies().stream()
                .map(Cookie::getName)
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    /** Empty also for a cookie that has been altered, or was sealed with another secret. */
    Optional<JsonObject> read(Exchange exchange, String name) {
        Cookie cookie = exchange.request().getCookie(prefix + name);
        if (cookie == null) {
            return Optional.empty();
        }
        try {
            JWEObject sealed = JWEObject.parse(cookie.getValue());
            sealed.decrypt(new DirectDecrypter(key(name)));
            return Optional.of(new JsonObject(sealed.getPayload().toString()));
        } catch (ParseException | JOSEException | RuntimeException unreadable) {
            // Nimbus meets some malformed headers with unchecked exceptions.
            return Optional.empty();
        }
    }

    /** The cookie lasts until the browser closes. */
    void write(Exchange exchange, String name, JsonObject content) {
        exchange.response().addCookie(seal(name, content));
    }

    void clear(Exchange exchange, String name) {
        exchange.response().addCookie(cookie(name, "").setMaxAge(0));
    }

    Cookie seal(String name, JsonObject content) {
        try {
            JWEObject sealed = new JWEObject(HEADER, new Payload(content.encode()));
            sealed.encrypt(new DirectEncrypter(key(name)));
            return cookie(name, sealed.serialize());
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cookie cookie(String name, String value) {
        return Cookie.cookie(prefix + name, value)
                .setPath("/")
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.LAX)
                .setSecure(secure);
    }

    private byte[] key(String name) {
        return HexFormat.of().parseHex(gateway.derive("the key of cookie " + prefix + name));
    }
}
