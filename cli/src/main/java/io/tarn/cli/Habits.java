package io.tarn.cli;

import java.util.List;
import java.util.Optional;

/** What to say to somebody who types what sbatch, kubectl or docker would take. */
final class Habits {
    private static final String SUBMIT = "job (run|submit) ";

    private static final List<Habit> KNOWN = List.of(
            new Habit("job exec (-it|-ti|-t|--tty|--pty)", "There is no terminal. Try: tarn job exec JOB -- sh"),
            new Habit("job exec (-i|--stdin|--interactive)", "The command always reads your standard input."),
            new Habit("job cp (-r|-R|-a|--recursive)", "A folder is always copied whole."),
            new Habit("job logs (--tail|-n)", "Pipe the log through tail."),
            new Habit("job (status|describe|info)", "Did you mean show?"),
            new Habit("(job|pool|node) (ls|ps)", "Did you mean list?"),
            new Habit("job (kill|stop|delete|rm)", "Did you mean cancel?"),
            new Habit(" (logs|exec|cp|port-forward|run|submit|cancel)", "Commands for jobs start with 'tarn job'."),
            new Habit(SUBMIT + "(--dependency|-d)", "Use --after, --after-failure or --after-any."),
            new Habit(SUBMIT + "--gres", "Use --gpus and --gpu-model."),
            new Habit(SUBMIT + "(--partition|-p|-q)", "Use --queue."),
            new Habit(SUBMIT + "(--export|-e)", "Use --env."),
            new Habit(SUBMIT + "--wrap", "Give the command after '--', as in: -- sh -c 'COMMAND'"));

    private Habits() {}

    private record Habit(String pattern, String advice) {}

    /** For a word that is unknown to a command, which is named in full, as in "tarn job exec". */
    static Optional<String> advice(String command, String word) {
        String typed = command.replaceFirst("^tarn ?", "") + " " + word.split("=", 2)[0];
        return KNOWN.stream()
                .filter(habit -> typed.matches(habit.pattern()))
                .map(Habit::advice)
                .findFirst();
    }
}
