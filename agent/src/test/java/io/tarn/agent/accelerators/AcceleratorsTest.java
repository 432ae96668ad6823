package io.tarn.agent.accelerators;

import static io.tarn.agent.accelerators.Reports.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.accelerators.Survey.Device;
import io.tarn.api.v1.Fault;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AcceleratorsTest {
    private static final Device A = new Device(reading("uuid: 'a' model: 'Big'"), false);
    private static final Device B = new Device(reading("uuid: 'b' model: 'Big'"), false);
    private static final Device NAMELESS = new Device(reading(""), false);
    private static final Device LOST = new Device(reading(""), true);
    private static final Accelerators BOTH = Accelerators.NONE.after(survey(A, B));

    @Test
    void oneThatGoesIsNamedAndKeepsItsPlaceUntilItIsBack() {
        for (Survey fewer : List.of(survey(B), survey(LOST, B), survey(B).failed("It failed."))) {
            Accelerators after = BOTH.after(fewer);

            assertThat(after.devices()).map(Device::reading).containsExactly(A.reading(), B.reading());
            assertThat(sight(after).faults()).map(Fault::getAccelerator).containsExactly("a");
            assertThat(after.after(survey(A, B))).isEqualTo(BOTH);
        }
    }

    @Test
    void oneWithNoUuidIsKnownByItsIndex() {
        Accelerators lostAtStart = Accelerators.NONE.after(survey(A, LOST));
        Accelerators gone = Accelerators.NONE.after(survey(NAMELESS, NAMELESS)).after(survey(NAMELESS));

        assertThat(sight(lostAtStart).faults()).map(Fault::getAccelerator).containsExactly("1");
        assertThat(sight(gone).faults()).map(Fault::getAccelerator).containsExactly("1");
    }

    @Test
    void thoseThatAppearAreOffered() {
        assertThat(Accelerators.NONE.after(survey(B)).after(survey(A, B))).isEqualTo(BOTH);
    }

    @Test
    void measuringAfreshOffersWhatIsThereUnlessNothingCouldBeSeen() {
        Accelerators blind = BOTH.measuredAfresh(Survey.NOTHING.failed("It hung."));

        assertThat(BOTH.measuredAfresh(survey(B))).isEqualTo(new Accelerators("1.0", List.of(B), ""));
        assertThat(blind.devices()).containsExactly(A, B);
        assertThat(sight(blind).faults()).map(Fault::getMessage).containsExactly("It hung.");
    }

    @Test
    void aFailureThatNoMissingOneExplainsIsTheMachines() {
        assertThat(sight(BOTH.after(survey(A, B).failed("It failed."))).faults())
                .map(Fault::getKind)
                .containsExactly(Fault.Kind.DEVICE_FAULT);
    }

    @Test
    void oneThatCannotBeSeenKeepsNoOldValue() {
        Accelerators busy = Accelerators.NONE.after(
                survey(new Device(reading("uuid: 'a' model: 'Big' utilization_percent: 90 healthy: true"), false)));

        assertThat(sight(busy.after(Survey.NOTHING.failed("It hung."))).readings())
                .containsExactly(A.reading());
        assertThat(sight(busy.after(survey())).readings())
                .containsExactly(reading("uuid: 'a' model: 'Big' healthy: false"
                        + " problem: 'It is gone: its driver no longer reaches it.'"));
    }

    @Test
    void oneMakersFailureLosesNoDeviceAndHidesNotTheOthers() {
        Survey npus = survey(new Device(reading("uuid: 'n' vendor: ASCEND temperature_celsius: 40"), false));
        Accelerators mixed = Accelerators.NONE.after(survey(A).and(npus));

        Sight sight =
                sight(mixed.measuredAfresh(Survey.NOTHING.failed("It hung.").and(npus)));

        assertThat(sight.readings())
                .containsExactly(A.reading(), reading("index: 1 uuid: 'n' vendor: ASCEND temperature_celsius: 40"));
        assertThat(sight.faults()).map(Fault::getMessage).containsExactly("It hung.");
    }

    private static Sight sight(Accelerators accelerators) {
        return accelerators.sight(Instant.EPOCH, reading -> reading);
    }

    private static Survey survey(Device... devices) {
        return new Survey("1.0", List.of(devices), "");
    }
}
