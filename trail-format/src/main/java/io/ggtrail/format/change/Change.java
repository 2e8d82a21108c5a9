package io.ggtrail.format.change;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change that can be kept and shared between threads. The components are those of {@link ChangeView}. */
public record Change(
        long seqno,
        long rba,
        @Nullable Position beforePosition,
        Position lastPosition,
        Table table,
        Operation operation,
        int ioType,
        long time,
        long auditPos,
        long auditRba,
        Transaction transaction,
        TransactionState state,
        boolean startsTransaction,
        boolean endsTransaction,
        @Nullable String rowid,
        Map<String, String> userTokens,
        @Nullable Image before,
        @Nullable Image after,
        @Nullable Lobs lobs,
        @Nullable String ddl,
        @Nullable Fault fault,
        @Nullable Fault tokenFault)
        implements ChangeView {

    /** Copies a cursor's current change. */
    public static Change of(ChangeView view) {
        Image before = view.before();
        Image after = view.after();
        return new Change(
                view.seqno(),
                view.rba(),
                view.beforePosition(),
                view.lastPosition(),
                view.table(),
                view.operation(),
                view.ioType(),
                view.time(),
                view.auditPos(),
                view.auditRba(),
                view.transaction(),
                view.state(),
                view.startsTransaction(),
                view.endsTransaction(),
                view.rowid(),
                view.userTokens(),
                before == null ? null : before.copy(),
                after == null ? null : after.copy(),
                view.lobs(),
                view.ddl(),
                view.fault(),
                view.tokenFault());
    }

    /** See {@link Outline#fingerprint}. */
    public long fingerprint(Column column, boolean old) {
        return Images.fingerprint(this, before, after, column, old);
    }

    /** About how much heap it takes. */
    public int weight() {
        return 400
                + (before == null ? 0 : 2 * before.length())
                + (after == null ? 0 : 2 * after.length())
                + (fault == null ? 0 : fault.hex().length());
    }

    /** Equal to any other reading of the same records, though each opening of a trail builds its own tables. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Change change
                && table.hasSameShape(change.table)
                && allButTable().equals(change.allButTable());
    }

    @Override
    public int hashCode() {
        return position().hashCode();
    }

    private List<@Nullable Object> allButTable() {
        return Arrays.asList(
                seqno,
                rba,
                beforePosition,
                lastPosition,
                operation,
                ioType,
                time,
                auditPos,
                auditRba,
                transaction,
                state,
                startsTransaction,
                endsTransaction,
                rowid,
                userTokens,
                before,
                after,
                lobs,
                ddl,
                fault,
                tokenFault);
    }

    @Override
    public String toString() {
        return operation + " " + table.name() + " at " + position();
    }
}
