package io.tarn.cli.jobfiles;

import static io.tarn.cli.jobfiles.Draft.ceiling;

import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the resources of PBS's {@code -l} into a number of nodes, and the same amounts on each. */
final class PbsSize {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,19}(?:\\.\\d{1,9})?)([kmgtp]?)(i?b|w)?");
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?::\\d{1,9}){0,3})(?:\\.\\d{1,9})?");
    private static final List<Long> SECONDS = List.of(1L, 60L, 3600L, 86_400L);
    private static final int WORD_BYTES = 8;
    private static final int MOST_CHUNKS = 1000;

    /** Of {@code select}, of Torque's {@code nodes}, or of the whole job. Zero stands for not given. */
    private static final class Chunk {
        long count = 1;
        long cpus;
        long gpus;
        long memory;
        long processes;
        long threads;
        String host = "";

        long cpus() {
            return cpus > 0 ? cpus : Math.max(1, processes) * Math.max(1, threads);
        }
    }

    private final Draft draft;
    private final Chunk wholeJob = new Chunk();
    private @Nullable Directive selection;
    private @Nullable Directive memoryOfProcess;
    private long cpusOfNode;
    private boolean pack;
    private int lastLine = 1;

    PbsSize(Draft draft) {
        this.draft = draft;
    }

    void add(Directive resource) {
        lastLine = resource.line();
        switch (resource.name()) {
            case "-l walltime" -> draft.timeLimit(resource, seconds(resource));
            case "-l select", "-l nodes" -> select(resource);
            case "-l place" -> place(resource);
            case "-l pmem" -> memoryOfProcess = resource;
            case "-l ppn" -> cpusOfNode = resource.count(1);
            case "-l naccesspolicy" -> accessPolicy(resource);
            default -> add(wholeJob, resource);
        }
    }

    private void add(Chunk chunk, Directive resource) {
        switch (resource.name()) {
            case "-l ncpus", "-l ppn", "-l procs" -> chunk.cpus = resource.count(0);
            case "-l ngpus", "-l gpus" -> chunk.gpus = resource.count(0);
            case "-l mem" -> chunk.memory = bytes(resource);
            case "-l mpiprocs" -> chunk.processes = resource.count(0);
            case "-l ompthreads" -> chunk.threads = resource.count(1);
            case "-l host", "-l vnode" -> chunk.host = resource.text();
            case "-l gpu_model", "-l gpu_type" -> gpuModel(resource);
            case "-l walltime" ->
                throw new InvalidJobFile(resource.line(), "walltime is for the whole job: put a comma before it.");
            default -> draft.ignore(resource, "");
        }
    }

    private void gpuModel(Directive resource) {
        if (draft.request().getResourcesBuilder().getGpuModelsCount() >= MOST_CHUNKS) {
            throw resource.tooLarge();
        }
        draft.gpuModel(resource.text());
    }

    private void select(Directive resource) {
        if (selection != null && !selection.name().equals(resource.name())) {
            draft.warn(selection.line(), selection.name() + " is ignored, as " + resource.name() + " follows it.");
        }
        selection = resource;
    }

    private void place(Directive place) {
        for (String part : place.text().toLowerCase(Locale.ROOT).split(":", -1)) {
            switch (part) {
                case "excl", "exclhost" -> draft.request().setExclusive(true);
                case "shared" -> draft.request().setExclusive(false);
                case "pack", "free", "scatter", "vscatter" -> pack = part.equals("pack");
                default -> draft.ignore(place.part("-l place=" + part, ""), "");
            }
        }
    }

    private void accessPolicy(Directive policy) {
        if (policy.value().equalsIgnoreCase("singlejob")) {
            draft.request().setExclusive(true);
        } else {
            draft.ignore(policy, "");
        }
    }

    void finish() {
        List<Chunk> chunks = selection == null ? List.of() : chunks(selection);
        long chunkCount = chunks.stream().mapToLong(chunk -> chunk.count).sum();
        long nodes = pack ? 1 : Math.max(1, chunkCount);
        boolean cpusInChunks = chunks.stream().anyMatch(chunk -> chunk.cpus + chunk.processes + chunk.threads > 0);
        long cpus = cpusInChunks ? ofNode(chunks, Chunk::cpus) : Math.max(cpusOfNode, pack ? chunkCount : 0);
        long gpus = ofNode(chunks, chunk -> chunk.gpus);
        long memory = ofNode(chunks, chunk -> chunk.memory);

        Submitter submitter = draft.submitter();
        nodes = submitter.nodes().orElse((int) nodes);
        long cpusOfJob = wholeJob.cpus > 0 ? wholeJob.cpus : wholeJob.processes;
        cpus = submitter.cpus().isPresent() ? submitter.cpus().getAsInt() : Math.max(cpus, ceiling(cpusOfJob, nodes));
        gpus = submitter.gpus().isPresent()
                ? submitter.gpus().getAsInt()
                : Math.max(gpus, ceiling(wholeJob.gpus, nodes));
        memory = Math.max(memory, ceiling(wholeJob.memory, nodes));
        if (memoryOfProcess != null) {
            memory = Math.max(memory, memoryOfProcess.times(bytes(memoryOfProcess), Math.max(1, cpus)));
        }
        draft.size(lastLine, nodes, cpus, memory, gpus);

        List<Chunk> all = new ArrayList<>(chunks);
        all.add(wholeJob);
        askForHosts(all, nodes);
        setVariables(all, cpus);
    }

    /** With {@code select}, a chunk has one process, and as many threads as CPUs, unless it says otherwise. */
    private void setVariables(List<Chunk> all, long cpus) {
        long threads = all.stream().mapToLong(chunk -> chunk.threads).max().orElse(0);
        boolean selected = selection != null && selection.name().equals("-l select");
        if (selected) {
            List<Chunk> chunks = all.subList(0, all.size() - 1);
            draft.variable("PBS_NUM_PPN", ofNode(chunks, chunk -> Math.max(1, chunk.processes)));
            if (threads == 0) {
                threads = pack && draft.submitter().cpus().isEmpty()
                        ? chunks.get(0).cpus()
                        : Math.max(1, cpus);
            }
        }
        if (threads > 0) {
            draft.variable("OMP_NUM_THREADS", threads);
        }
    }

    private List<Chunk> chunks(Directive select) {
        List<Chunk> chunks = new ArrayList<>();
        long count = 0;
        for (String written : select.text().split("\\+", -1)) {
            Chunk chunk = chunk(select, written);
            chunks.add(chunk);
            count += chunk.count;
            if (chunks.size() > MOST_CHUNKS || count > Directive.LARGEST_COUNT) {
                throw select.tooLarge();
            }
        }
        long kinds = chunks.stream()
                .map(chunk -> List.of(chunk.cpus(), chunk.gpus, chunk.memory))
                .distinct()
                .count();
        if (kinds > 1 && !pack) {
            draft.warn(select.line(), select.name() + " has parts of different sizes: every node gets the largest.");
        }
        return chunks;
    }

    /** "[COUNT:]NAME=VALUE:...", where Torque also has a host's name for the count, and properties with no value. */
    private Chunk chunk(Directive select, String written) {
        Chunk chunk = new Chunk();
        String[] parts = written.split(":", -1);
        for (int index = 0; index < parts.length; index++) {
            String part = parts[index].strip();
            if (part.contains("=")) {
                add(chunk, PbsScript.setting(select, part));
            } else if (index > 0 && !part.isEmpty()) {
                draft.ignore(select.part("The property " + Refusal.quote(part) + " in " + select.name(), ""), "");
            } else if (select.name().equals("-l nodes") && part.matches("[A-Za-z][\\w.-]*")) {
                chunk.host = part;
            } else if (index == 0) {
                chunk.count = select.part(part).count(1);
            }
        }
        return chunk;
    }

    /** Packed chunks share one node. Otherwise each has its own. */
    private long ofNode(List<Chunk> chunks, ToLongFunction<Chunk> amount) {
        long ofNode = 0;
        for (Chunk chunk : chunks) {
            long ofChunk = amount.applyAsLong(chunk);
            if (pack && ofChunk > (Directive.LARGEST_SIZE - ofNode) / chunk.count) {
                throw new InvalidJobFile(lastLine, "The directives ask for more than any pool has.");
            }
            ofNode = pack ? ofNode + ofChunk * chunk.count : Math.max(ofNode, ofChunk);
        }
        return ofNode;
    }

    private void askForHosts(List<Chunk> chunks, long nodes) {
        List<String> hosts = chunks.stream()
                .map(chunk -> chunk.host)
                .filter(host -> !host.isEmpty())
                .distinct()
                .toList();
        if (hosts.size() >= nodes) {
            draft.request().addAllAskedNodes(hosts);
        } else if (!hosts.isEmpty()) {
            draft.warn(
                    selection == null ? lastLine : selection.line(),
                    "The hosts in -l are ignored, as they are fewer than the nodes that the job needs.");
        }
    }

    /** From [[[D:]H:]M:]S. */
    private static long seconds(Directive time) {
        String[] parts = time.match(TIME, "seconds, MM:SS or HH:MM:SS").group(1).split(":", -1);
        long seconds = 0;
        for (int index = 0; index < parts.length; index++) {
            seconds += Long.parseLong(parts[index]) * SECONDS.get(parts.length - 1 - index);
        }
        return seconds;
    }

    /** Every unit is binary, and none means bytes. */
    private long bytes(Directive size) {
        Matcher parts = size.match(SIZE, "a size such as 8000mb or 64gb");
        long bytes = size.bytes(parts.group(1), parts.group(2), "w".equalsIgnoreCase(parts.group(3)) ? WORD_BYTES : 1);
        if (bytes > 0 && bytes < 1 << 20 && size.value().equals(parts.group(1))) {
            draft.warn(size.line(), size.name() + "=" + size.value() + " has no unit, so it means bytes.");
        }
        return bytes;
    }
}
