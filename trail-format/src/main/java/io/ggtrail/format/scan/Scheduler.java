package io.ggtrail.format.scan;

import io.ggtrail.format.TrailException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shares lanes among workers and hands their results over in trail order. Workers take a file each while there are
 * files; once one has had nothing to do, the file in its way is shared out in parts.
 */
final class Scheduler {
    /** What all waiting results may weigh. */
    private static final long BUDGET = 24 << 20;

    private final Iterator<Lane> unopened;
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Thread> workers = new ArrayList<>();
    private final int maxLanes;
    private int idle;
    private boolean stopped;
    private @Nullable Throwable failure;

    Scheduler(Iterator<Lane> files, int threads) {
        this.unopened = files;
        this.maxLanes = threads + 1;
        for (int index = 0; index < threads; index++) {
            Thread worker = new Thread(this::work, "ggtrail-scan-" + index);
            worker.setDaemon(true);
            workers.add(worker);
        }
    }

    /** Runs until the lanes end or {@code consumer} returns false, and returns whether they ended. */
    boolean run(Predicate<Lane.Result> consumer) throws InterruptedException {
        workers.forEach(Thread::start);
        try {
            for (Lane.Result result = nextResult(); result != null; result = nextResult()) {
                if (!consumer.test(result)) {
                    return false;
                }
            }
            return true;
        } finally {
            stop(null);
            for (Thread worker : workers) {
                worker.join();
            }
            lanes.forEach(Lane::close);
        }
    }

    private synchronized Lane.@Nullable Result nextResult() throws InterruptedException {
        while (!lanes.isEmpty() || unopened.hasNext()) {
            Lane first = lanes.isEmpty() ? null : lanes.get(0);
            if (first != null && !first.waiting.isEmpty()) {
                Lane.Result result = first.waiting.remove();
                first.waitingWeight -= result.weight();
                notifyAll();
                return result;
            }
            if (failure instanceof Error error) {
                throw error;
            } else if (failure instanceof RuntimeException exception) {
                throw exception;
            } else if (first != null && first.finished) {
                lanes.remove(0);
                notifyAll();
            } else {
                wait();
            }
        }
        return null;
    }

    private void work() {
        try {
            for (Lane lane = claim(); lane != null; lane = claim()) {
                Lane origin = lane.awaitedOrigin();
                if (origin != null && !startInTurn(lane, origin)) {
                    return;
                }
                release(lane, !lane.step());
            }
        } catch (InterruptedException interrupted) {
            stop(new TrailException("the scan was interrupted"));
        } catch (RuntimeException | Error thrown) {
            stop(thrown);
        }
    }

    /** Surveys a part, and then takes over its cursor behind the part before it. False if the scan stopped meanwhile. */
    private boolean startInTurn(Lane part, Lane origin) throws InterruptedException {
        part.survey();
        synchronized (this) {
            while (!stopped && !part.equals(origin.unstarted.peek())) {
                wait();
            }
            if (stopped) {
                return false;
            }
        }
        part.cursor();
        synchronized (this) {
            origin.unstarted.remove();
            notifyAll();
        }
        return true;
    }

    private synchronized @Nullable Lane claim() throws InterruptedException {
        while (!stopped) {
            Lane lane = runnableLane();
            if (lane != null) {
                lane.busy = true;
                return lane;
            }
            idle++;
            wait();
            idle--;
        }
        return null;
    }

    private @Nullable Lane runnableLane() {
        long ahead = 0;
        for (int index = 0; index < lanes.size(); index++) {
            Lane lane = lanes.get(index);
            // Every lane has its share, so the first always goes on; parts may queue up only so far behind it.
            if (!lane.busy
                    && !lane.finished
                    && lane.waitingWeight < BUDGET / 2 / maxLanes
                    && (index == 0 || ahead < BUDGET / 2)) {
                if (lane.hasPart()) {
                    return insertPart(lane, index);
                } else if (lane.unstarted.isEmpty()) {
                    return lane;
                }
            }
            ahead += lane.waitingWeight;
        }
        if (unopened.hasNext()
                && ahead < BUDGET / 2
                && lanes.stream().filter(lane -> !lane.finished).count() < maxLanes) {
            lanes.add(unopened.next());
            return lanes.get(lanes.size() - 1);
        }
        return null;
    }

    private Lane insertPart(Lane origin, int index) {
        Lane part = origin.nextPart();
        part.waiting.addAll(origin.waiting);
        part.waitingWeight = origin.waitingWeight;
        origin.waiting.clear();
        origin.waitingWeight = 0;
        lanes.add(index, part);
        return part;
    }

    private void release(Lane lane, boolean finished) {
        if (finished) {
            lane.close();
        }
        synchronized (this) {
            for (Lane.Result result : lane.takeResults()) {
                lane.waiting.add(result);
                lane.waitingWeight += result.weight();
            }
            if (idle > 0 && !finished && lane.splitter == null) {
                lane.share();
            }
            lane.finished = finished;
            lane.busy = false;
            notifyAll();
        }
    }

    private synchronized void stop(@Nullable Throwable cause) {
        stopped = true;
        failure = failure == null ? cause : failure;
        notifyAll();
    }
}
