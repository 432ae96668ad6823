package io.tarn.agent.accelerators;

import static io.tarn.agent.accelerators.Reports.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.AgentException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListedDevicesTest {
    @Test
    void gpusComeFirstAndNpusAreCountedFromZero() {
        assertThat(ListedDevices.parse(
                        List.of("card=4", "uuid=GPU-a, model=Big One,memory=1Ki", "card=5,chip=1,id=7", "count=2")))
                .containsExactly(
                        reading("vendor: NVIDIA uuid: 'GPU-a' model: 'Big One' memory_total_bytes: 1024"),
                        reading("vendor: NVIDIA"),
                        reading("vendor: NVIDIA"),
                        reading("vendor: ASCEND uuid: 'NPU-4-0' card: 4 logical_id: 0"),
                        reading("vendor: ASCEND uuid: 'NPU-5-1' card: 5 chip: 1 logical_id: 7"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            A100 | KEY=VALUE
            colour=red | its keys are
            memory=lots | must be a size
            card=-1 | whole number
            chip=1 | needs its card
            uuid=a,count=2 | a count
            count=65 | At most 64
            uuid=a;uuid=a | listed twice
            card=1;card=2,id=0 | have the id 0
            """)
    void aMistakeIsNamed(String entries, String words) {
        assertThatThrownBy(() -> ListedDevices.parse(List.of(entries.split(";", -1))))
                .isInstanceOf(AgentException.class)
                .hasMessageContaining(words);
    }
}
