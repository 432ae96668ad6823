package io.tarn.agent.tunnels;

import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Launcher;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The tunnels into a machine's runs. Each is kept until node-service closes it. Confined to the agent's loop. */
public final class Tunnels {
    static final String RUN_ENDED = "The job's run has ended.";

    private static final int MOST_A_RUN = 64;
    private static final int MOST_A_MACHINE = 512;

    private final Journal journal;
    private final Launcher launcher;
    private final Map<String, Tunnel> open = new HashMap<>();

    public Tunnels(Journal journal, Launcher launcher) {
        this.journal = journal;
        this.launcher = launcher;
    }

    public void obey(TunnelOrder order, Consumer<TunnelNews> news) {
        String id = order.getTunnelId();
        Tunnel tunnel = open.get(id);
        if (tunnel == null) {
            if (order.hasOpen()) {
                openOrRefuse(id, order.getOpen(), news);
            }
            return;
        }
        switch (order.getOrderCase()) {
            case INPUT -> tunnel.write(order.getInput());
            case END_INPUT -> tunnel.endInput();
            case ROOM -> tunnel.giveRoom(order.getRoom());
            case CLOSE -> {
                open.remove(id);
                tunnel.close();
            }
            case OPEN, ORDER_NOT_SET -> {}
        }
    }

    public void closeAll() {
        open.values().forEach(Tunnel::close);
        open.clear();
    }

    private void openOrRefuse(String id, TunnelOrder.Open order, Consumer<TunnelNews> news) {
        try {
            requireRoom(order.getRunId());
            String keeper = journal.find(order.getRunId())
                    .filter(run -> run.end().isEmpty())
                    .flatMap(run -> run.value(Entry.KEEPER))
                    .orElseThrow(() -> new Refusal(Reason.JOB_NOT_RUNNING, RUN_ENDED));
            Tunnel tunnel = new Tunnel(id, order.getRunId(), news);
            open.put(id, tunnel);
            tunnel.open(
                    launcher.door(keeper),
                    new Request()
                            .with("run", order.getRunId())
                            .with("port", order.getPort())
                            .withAll("word", order.getCommandList()));
        } catch (Refusal refusal) {
            news.accept(Tunnel.refusal(id, refusal.reason(), refusal.getMessage()));
        } catch (IOException e) {
            news.accept(Tunnel.refusal(id, Reason.AGENT_UNABLE, "The agent cannot open a tunnel: " + e.getMessage()));
        }
    }

    private void requireRoom(String runId) {
        if (open.values().stream().filter(each -> each.runId.equals(runId)).count() >= MOST_A_RUN) {
            throw Refusal.overLimit("commands and forwarded connections at once in a job", MOST_A_RUN);
        }
        if (open.size() >= MOST_A_MACHINE) {
            throw Refusal.overLimit("commands and forwarded connections at once on a machine", MOST_A_MACHINE);
        }
    }
}
