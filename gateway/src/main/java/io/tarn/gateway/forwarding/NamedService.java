package io.tarn.gateway.forwarding;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Message;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.api.v1.Owner;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.kit.api.Requests;
import java.util.List;

/** For the methods that every service has, whose request says which of them is meant. */
public final class NamedService {
    private static final List<Owner> SERVICES =
            List.of(Owner.POOL_SERVICE, Owner.NODE_SERVICE, Owner.JOB_SERVICE, Owner.EVENT_SERVICE);

    private NamedService() {}

    public static boolean answers(ApiMethod method) {
        return method.name().startsWith(InstallationServiceGrpc.SERVICE_NAME + "/");
    }

    /** The method, as that service's. */
    public static ApiMethod of(ApiMethod method, Message request) {
        String name = Requests.field(request, "service");
        Owner owner = SERVICES.stream()
                .filter(service -> Services.name(service).equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        "service",
                        "must be one of "
                                + SERVICES.stream().map(Services::name).collect(joining(", ")) + "."));
        return new ApiMethod(
                method.name(),
                method.descriptor(),
                method.request(),
                method.reply(),
                method.permission(),
                owner,
                method.http());
    }
}
