package io.tarn.pool.seats;

import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.rules.Rule;

/** Who may have seats of which kind. Each check throws a {@link Refusal}. */
@Rule
public final class Renters {
    private Renters() {}

    public static void requireRole(Caller caller, String project, Billing.Mode mode) {
        if (mode == Billing.Mode.INVENTORY && !caller.isPlatformAdmin()) {
            throw new Refusal(
                    Reason.PERMISSION_DENIED,
                    "Only a platform-admin may grant inventory seats. Ask for PAY_PER_USE ones instead.");
        }
        Access.decide(
                        caller,
                        mode == Billing.Mode.PREPAID ? Permission.BILLING_MANAGE : Permission.POOLS_MANAGE,
                        project)
                .orThrow();
    }

    public static void requirePrice(Caller caller, Flavor flavor, Billing.Mode mode) {
        boolean prepaid = mode == Billing.Mode.PREPAID;
        if (!caller.isPlatformAdmin() && !(prepaid ? flavor.hasMonthlyPrice() : flavor.hasHourlyPrice())) {
            throw new Refusal(
                            Reason.FLAVOR_NOT_PRICED,
                            "Flavor %s has no %s price, so only a platform-admin can rent it. Ask one to set its price."
                                    .formatted(Refusal.quote(flavor.getName()), prepaid ? "monthly" : "hourly"))
                    .with("flavor", flavor.getName());
        }
    }
}
