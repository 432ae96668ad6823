package io.tarn.gateway.identity;

import com.google.common.collect.ListMultimap;
import io.tarn.api.v1.CreateServiceAccountRequest;
import io.tarn.api.v1.DeleteServiceAccountRequest;
import io.tarn.api.v1.ListServiceAccountsRequest;
import io.tarn.api.v1.ListServiceAccountsResponse;
import io.tarn.api.v1.Role;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;

/** A service account is a confidential client whose user has roles in one project. Every method blocks. */
@Singleton
final class ServiceAccounts {
    private final Clients clients;
    private final Members members;
    private final Clock clock;

    ServiceAccounts(Clients clients, Members members, Clock clock) {
        this.clients = clients;
        this.members = members;
        this.clock = clock;
    }

    ServiceAccount create(Call call, CreateServiceAccountRequest request) {
        String project = request.getProject();
        String name = Clients.checkName(request.getName());
        List<Role> roles = Members.checkRoles(request.getRolesList());
        if (roles.isEmpty()) {
            throw Refusal.invalid("roles", "must name at least one role.");
        }
        ServiceAccount.Builder account = clients.create(
                AccountNames.clientPrefix(project),
                name,
                Stamp.of(call, request, clock.instant()),
                user -> members.replaceRoles(project, user, roles));
        return withRoles(account, members.rolesByUser(project));
    }

    ListServiceAccountsResponse list(ListServiceAccountsRequest request) {
        String project = request.getProject();
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "service accounts", project);
        String prefix = AccountNames.clientPrefix(project);
        ListMultimap<String, Role> roles = members.rolesByUser(project);
        Page.Slice<String> slice = Listings.byName(page, clients.names(prefix));
        return ListServiceAccountsResponse.newBuilder()
                .addAllServiceAccounts(slice.map(name -> withRoles(clients.describe(prefix, name), roles)))
                .setNextPageToken(slice.nextPageToken())
                .build();
    }

    ServiceAccount delete(DeleteServiceAccountRequest request) {
        String prefix = AccountNames.clientPrefix(request.getProject());
        ListMultimap<String, Role> roles = members.rolesByUser(request.getProject());
        clients.delete(prefix, request.getName());
        return withRoles(clients.describe(prefix, request.getName()), roles);
    }

    private static ServiceAccount withRoles(ServiceAccount.Builder account, ListMultimap<String, Role> rolesByUser) {
        return account.addAllRoles(rolesByUser.get(AccountNames.userOf(account.getClientId())))
                .build();
    }
}
