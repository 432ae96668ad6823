package io.tarn.cli.signin;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.tarn.cli.Failure;
import io.tarn.cli.api.Address;
import io.tarn.cli.signin.SignIn.AccessToken;
import io.tarn.local.home.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A sign-in on disk, for its owner's eyes only. It is replaced whole, so reading needs no lock. */
public record SignInFile(Path path) {
    private static final int VERSION = 1;

    /** A file lock is the whole process's, so its threads take turns on this. */
    private static final Set<Path> LOCKED = new HashSet<>();

    public Optional<SignIn> read() {
        try {
            return Optional.of(
                    decode(JsonParser.parseString(Files.readString(path)).getAsJsonObject()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (JsonParseException | IllegalStateException | IllegalArgumentException e) {
            throw new Failure("The sign-in in " + path + " is damaged. Delete it, then run 'tarn login' or 'tarn up'.");
        }
    }

    public void write(SignIn signIn) {
        locked(() -> {
            PrivateFiles.write(path, encode(signIn) + "\n");
            return signIn;
        });
    }

    void delete() {
        locked(() -> {
            try {
                return Files.deleteIfExists(path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Runs a read and the write that follows from it, while every other command waits. Calls may nest. */
    public <T> T locked(Supplier<T> change) {
        synchronized (LOCKED) {
            if (!LOCKED.add(path)) {
                return change.get();
            }
            try (FileChannel lock = FileChannel.open(
                    PrivateFiles.folder(path.resolveSibling("")).resolve("." + path.getFileName() + ".lock"),
                    CREATE,
                    WRITE)) {
                lock.lock();
                return change.get();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                LOCKED.remove(path);
            }
        }
    }

    private SignIn decode(JsonObject json) {
        if (Integer.parseInt(Json.required(json, "version")) != VERSION) {
            throw new Failure("The sign-in in " + path + " was written by a later version of tarn.");
        }
        String token = Json.optional(json, "accessToken");
        return new SignIn(
                Address.parse(Json.required(json, "address")),
                Json.optional(json, "project"),
                URI.create(Json.required(json, "tokenEndpoint")),
                Json.required(json, "clientId"),
                Json.optional(json, "clientSecret"),
                Json.optional(json, "refreshToken"),
                token == null
                        ? null
                        : new AccessToken(
                                token,
                                Instant.ofEpochSecond(Long.parseLong(Json.required(json, "accessTokenExpiresAt")))));
    }

    private static JsonObject encode(SignIn signIn) {
        JsonObject json = new JsonObject();
        json.addProperty("version", VERSION);
        json.addProperty("address", signIn.address().toString());
        json.addProperty("project", signIn.project());
        json.addProperty("tokenEndpoint", signIn.tokenEndpoint().toString());
        json.addProperty("clientId", signIn.clientId());
        json.addProperty("clientSecret", signIn.clientSecret());
        json.addProperty("refreshToken", signIn.refreshToken());
        AccessToken token = signIn.accessToken();
        if (token != null) {
            json.addProperty("accessToken", token.value());
            json.addProperty("accessTokenExpiresAt", token.expireTime().getEpochSecond());
        }
        json.entrySet().removeIf(field -> field.getValue().isJsonNull());
        return json;
    }
}
