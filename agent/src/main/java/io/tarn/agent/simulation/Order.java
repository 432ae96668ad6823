package io.tarn.agent.simulation;

import io.tarn.agent.v1.Provision.Action;
import io.tarn.api.v1.Fault.Kind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Something that a simulated machine is told to do, or to suffer. */
public sealed interface Order {
    /** As it is stored. */
    String words();

    /** A partition: the machine and its runs go on, unheard. */
    record Silence() implements Order {
        @Override
        public String words() {
            return "silence";
        }
    }

    /** Ends silence, and clears every fault and failure. */
    record Revive() implements Order {
        @Override
        public String words() {
            return "revive";
        }
    }

    /** A power cut. */
    record Reboot() implements Order {
        @Override
        public String words() {
            return "reboot";
        }
    }

    /**
     * A fault for the machine to report.
     *
     * @param accelerator its index at enrolment; with none, a device's fault is the first one's, if there is one
     * @param persistent whether it outlasts a reboot
     */
    record Fault(Kind kind, @Nullable Integer accelerator, boolean persistent) implements Order {
        @Override
        public String words() {
            return "fault " + kind + " " + (accelerator == null ? "-" : accelerator.toString()) + " " + persistent;
        }

        int index() {
            return accelerator == null ? 0 : accelerator;
        }
    }

    /** A step that fails quietly claims success, though it changes nothing. */
    record Fail(Action step, boolean quietly) implements Order {
        @Override
        public String words() {
            return "fail " + step + " " + quietly;
        }
    }

    /** How long each step takes, the one under way included. */
    record Slow(Duration stepTime) implements Order {
        @Override
        public String words() {
            return "slow " + stepTime;
        }
    }

    /** Throws if no order has these words. */
    static Order parse(String text) {
        String[] words = text.split(" ", -1);
        return switch (words[0]) {
            case "silence" -> new Silence();
            case "revive" -> new Revive();
            case "reboot" -> new Reboot();
            case "fault" ->
                new Fault(
                        Kind.valueOf(words[1]),
                        words[2].equals("-") ? null : Integer.valueOf(words[2]),
                        Boolean.parseBoolean(words[3]));
            case "fail" -> new Fail(Action.valueOf(words[1]), Boolean.parseBoolean(words[2]));
            case "slow" -> new Slow(Duration.parse(words[1]));
            default -> throw new IllegalArgumentException("There is no order '" + words[0] + "'.");
        };
    }
}
