package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.internal.Hashes;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;

/** A hash of a change's decoded values, which doesn't depend on its byte order, its character set or its records' form. */
final class ValueDigest {
    private long hash;
    private boolean readable;

    /** Returns whether all of the change could be decoded. */
    boolean of(ChangeView change) {
        Table table = change.table();
        Lobs lobs = change.lobs();
        Fault fault = change.fault();
        readable = fault == null && (table.isDefined() || !change.operation().hasRow());
        hash = Hashes.add(Hashes.add(0, table.name()), change.operation().name());
        hash = Hashes.add(
                Hashes.add(hash, fault != null ? fault.hex() : change.ddl()), lobs == null ? 0 : lobs.bytes());
        for (Column column : table.columns()) {
            Value value = change.value(column);
            add(column, value);
            if (change.operation() == Operation.UPDATE) {
                add(column, change.changes(column) ? change.oldValue(column) : value);
            }
        }
        return readable;
    }

    long value() {
        return hash;
    }

    private void add(Column column, Value value) {
        String text = value.text();
        readable &= value.status() != Value.Status.UNDECODED;
        if (value.isKnown() || text != null) {
            boolean respelled = value.isKnown()
                    && (column.kind() != Column.Kind.DATE_TIME
                            || requireNonNullElse(text, "").length() != "2022-12-22 00:00:00".length());
            hash = Hashes.add(
                    Hashes.add(hash, column.name().hashCode()), respelled ? RowKeys.canonical(column, text) : text);
        }
    }
}
