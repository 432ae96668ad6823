package io.tarn.gateway.identity;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Identity;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.SignIn;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** The methods that the gateway answers itself. */
@Singleton
public final class OwnMethods {
    private static final String DEVICE_CLIENT_ID = "tarn-cli";

    private final Map<String, BiFunction<Call, Message, Uni<Message>>> useCases = new HashMap<>();
    private final KeycloakWork keycloak;

    OwnMethods(
            KeycloakWork keycloak,
            Realm realm,
            OwnCertificate certificate,
            Projects projects,
            Members members,
            ServiceAccounts accounts,
            BillingReaders readers,
            Users users) {
        this.keycloak = keycloak;
        SignIn signIn = SignIn.newBuilder()
                .setIssuer(realm.issuer())
                .setDeviceClientId(DEVICE_CLIENT_ID)
                .setCertificatePin(certificate.pin())
                .build();
        atOnce(IdentityServiceGrpc.getGetSignInMethod(), (call, request) -> signIn);
        atOnce(IdentityServiceGrpc.getGetIdentityMethod(), (call, request) -> identity(call.caller()));
        atOnce(ProjectServiceGrpc.getGetProjectMethod(), (call, request) -> Projects.get(request));
        blocking(IdentityServiceGrpc.getCreateUserMethod(), users::create);
        blocking(IdentityServiceGrpc.getCreateBillingReaderMethod(), readers::create);
        blocking(IdentityServiceGrpc.getListBillingReadersMethod(), (call, request) -> readers.list(request));
        blocking(IdentityServiceGrpc.getDeleteBillingReaderMethod(), (call, request) -> readers.delete(request));
        blocking(ProjectServiceGrpc.getCreateProjectMethod(), projects::create);
        blocking(ProjectServiceGrpc.getListProjectsMethod(), projects::list);
        blocking(ProjectServiceGrpc.getListMembersMethod(), (call, request) -> members.list(request));
        blocking(ProjectServiceGrpc.getSetMemberMethod(), (call, request) -> members.set(request));
        blocking(ProjectServiceGrpc.getCreateServiceAccountMethod(), accounts::create);
        blocking(ProjectServiceGrpc.getListServiceAccountsMethod(), (call, request) -> accounts.list(request));
        blocking(ProjectServiceGrpc.getDeleteServiceAccountMethod(), (call, request) -> accounts.delete(request));
    }

    public Uni<Message> answer(Call call, Message request) {
        return requireNonNull(useCases.get(call.method()), call.method()).apply(call, request);
    }

    private <Q, R extends Message> void atOnce(MethodDescriptor<Q, R> method, BiFunction<Call, Q, R> useCase) {
        useCases.put(
                method.getFullMethodName(),
                (call, request) -> Uni.createFrom().item(() -> useCase.apply(call, typed(method, request))));
    }

    private <Q, R extends Message> void blocking(MethodDescriptor<Q, R> method, BiFunction<Call, Q, R> useCase) {
        useCases.put(
                method.getFullMethodName(),
                (call, request) -> keycloak.run(() -> useCase.apply(call, typed(method, request))));
    }

    private static <Q> Q typed(MethodDescriptor<Q, ?> method, Message request) {
        return ((MethodDescriptor.ReflectableMarshaller<Q>) method.getRequestMarshaller())
                .getMessageClass()
                .cast(request);
    }

    private static Identity identity(Caller caller) {
        Identity.Builder identity = Identity.newBuilder()
                .setUser(caller.name())
                .setPlatformAdmin(caller.isPlatformAdmin())
                .setBillingReader(caller.isBillingReader());
        new TreeMap<>(caller.projectRoles())
                .forEach((project, roles) -> identity.addMemberships(
                        Identity.Membership.newBuilder().setProject(project).addAllRoles(new TreeSet<>(roles))));
        return identity.build();
    }
}
