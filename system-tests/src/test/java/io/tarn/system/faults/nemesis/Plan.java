package io.tarn.system.faults.nemesis;

import io.tarn.system.faults.history.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Which faults a seed brings. They are dealt from a shuffled deck, so that every target gets each kind before any gets more. */
final class Plan {
    /** Past a call's deadline and its margin, so that a call which waited for the process would be caught. */
    private static final int LONG_MILLIS = 17_000;

    private Plan() {}

    /** @param millis how long a pause or a cut lasts */
    record Step(Fault.Kind kind, String target, int restBefore, int millis) {}

    static List<Step> of(Random random, List<String> processes, List<String> agents, int count) {
        List<Step> steps = new ArrayList<>();
        while (steps.size() < count) {
            List<Step> deck = new ArrayList<>();
            for (String process : processes) {
                deck.add(new Step(Fault.Kind.KILL, process, random.nextInt(2_000, 5_000), 0));
                deck.add(stall(random, Fault.Kind.PAUSE, process));
                deck.add(stall(random, Fault.Kind.PAUSE, process));
            }
            for (String agent : agents) {
                deck.add(stall(random, Fault.Kind.CUT, agent));
                deck.add(stall(random, Fault.Kind.CUT, agent));
            }
            Collections.shuffle(deck, random);
            steps.addAll(deck);
        }
        return steps.subList(0, count);
    }

    private static Step stall(Random random, Fault.Kind kind, String target) {
        int millis = random.nextInt(8) == 0 ? LONG_MILLIS : random.nextInt(500, 4_000);
        return new Step(kind, target, random.nextInt(200, 2_000), millis);
    }
}
