package io.tarn.gateway.identity;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Names;
import io.tarn.kit.rules.Rule;

/**
 * What people and service accounts are called in Keycloak. A service account's client is {@code sa.PROJECT.NAME}.
 * Neither part can hold a dot, so no id is two projects', and none is a built-in client's.
 */
@Rule
final class AccountNames {
    /** Starts the id of a billing-reader's client, which is no project's. */
    static final String BILLING_READER_PREFIX = "billing-reader.";

    /** Keycloak puts this before a client's id to name its user. */
    private static final String CLIENT_USER = "service-account-";

    private AccountNames() {}

    static String clientPrefix(String project) {
        return "sa." + project + ".";
    }

    static String userOf(String clientId) {
        return CLIENT_USER + clientId;
    }

    /** Any person may hold a role in a project, but no client except the project's own. */
    static boolean mayJoin(String user, String project) {
        return !user.startsWith(CLIENT_USER) || user.startsWith(userOf(clientPrefix(project)));
    }

    static String person(String name) {
        if (Names.label("name", name, 3, 32).startsWith(CLIENT_USER)) {
            throw Refusal.invalid("name", "must not start with '" + CLIENT_USER + "'.");
        }
        return name;
    }
}
