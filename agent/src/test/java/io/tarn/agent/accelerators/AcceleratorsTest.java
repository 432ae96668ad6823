package io.tarn.agent.accelerators;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.accelerators.Survey.Device;
import io.tarn.api.v1.Fault;
import java.util.List;
import org.junit.jupiter.api.Test;

class AcceleratorsTest {
    private static final Device A = new Device("a", "Big", false);
    private static final Device B = new Device("b", "Big", false);
    private static final Device NAMELESS = new Device("", "", false);
    private static final Device LOST = new Device("", "", true);
    private static final Accelerators BOTH = Accelerators.NONE.after(survey(A, B));

    @Test
    void oneThatGoesIsNamedAndKeepsItsPlaceUntilItIsBack() {
        for (Survey fewer : List.of(survey(B), survey(LOST, B), survey(B).failed("It failed."))) {
            Accelerators after = BOTH.after(fewer);

            assertThat(after.devices()).containsExactly(A, B);
            assertThat(after.faults()).map(Fault::getAccelerator).containsExactly("a");
            assertThat(after.after(survey(A, B))).isEqualTo(BOTH);
        }
    }

    @Test
    void oneWithNoUuidIsKnownByItsIndex() {
        Accelerators lostAtStart = Accelerators.NONE.after(survey(A, LOST));
        Accelerators gone = Accelerators.NONE.after(survey(NAMELESS, NAMELESS)).after(survey(NAMELESS));

        assertThat(lostAtStart.faults()).map(Fault::getAccelerator).containsExactly("1");
        assertThat(gone.faults()).map(Fault::getAccelerator).containsExactly("1");
    }

    @Test
    void thoseThatAppearAreOffered() {
        assertThat(Accelerators.NONE.after(survey(B)).after(survey(A, B))).isEqualTo(BOTH);
    }

    @Test
    void measuringAfreshOffersWhatIsThereUnlessNothingCouldBeSeen() {
        Accelerators blind = BOTH.measuredAfresh(Survey.NOTHING.failed("It hung."));

        assertThat(BOTH.measuredAfresh(survey(B))).isEqualTo(new Accelerators("1.0", List.of(B), List.of()));
        assertThat(blind.devices()).containsExactly(A, B);
        assertThat(blind.faults()).map(Fault::getMessage).containsExactly("It hung.");
    }

    @Test
    void aFailureThatNoMissingOneExplainsIsTheMachines() {
        assertThat(BOTH.after(survey(A, B).failed("It failed.")).faults())
                .map(Fault::getKind)
                .containsExactly(Fault.Kind.DEVICE_FAULT);
    }

    private static Survey survey(Device... devices) {
        return new Survey("1.0", List.of(devices), "");
    }
}
