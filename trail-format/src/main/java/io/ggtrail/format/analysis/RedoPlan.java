package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Repeats changes. Behind a key change that is not run, a statement for either key could meet the wrong row. */
final class RedoPlan implements Plan {
    private final Consumer<Step> script;
    private final Map<Long, Position> keysLeftOut = new HashMap<>();

    RedoPlan(Consumer<Step> script) {
        this.script = script;
    }

    @Override
    public void accept(Step step) {
        if (step.draft == null) {
            return;
        }
        Position cause = step.awaits;
        if (cause == null && step.reach == Step.Reach.ITS_KEYS && !keysLeftOut.isEmpty()) {
            cause = keysLeftOut.getOrDefault(step.oldKey, keysLeftOut.get(step.newKey));
        }
        if (cause != null) {
            step.obstruct(Obstacle.Kind.KEY_CHANGE_LEFT_OUT, cause);
        }
        if (step.move != null && step.counts() && !step.runs()) {
            keysLeftOut.put(step.oldKey, step.position());
            keysLeftOut.put(step.newKey, step.position());
        }
        script.accept(step);
    }

    @Override
    public void finish() {}

    @Override
    public void close() {}
}
