package io.tarn.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void columnsLineUpWhateverTheCellsHold() {
        Table<String> table = new Table<String>().column("NAME", name -> name).column("END", name -> "|");

        assertThat(table.lines(List.of("", "训练", "a\nb\u001b[2J")))
                .containsExactly("NAME            END", "-               |", "训练            |", "a\\nb\\u001b[2J   |");
    }
}
