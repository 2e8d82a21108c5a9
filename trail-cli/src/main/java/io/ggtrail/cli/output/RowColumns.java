package io.ggtrail.cli.output;

import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.ValueVisitor;

/** Shows a visitor the columns of a change's row, in place where an image has them. */
final class RowColumns {
    private RowColumns() {}

    /** What {@link ChangeView#value} gives. */
    static <X extends Exception> void visit(ChangeView change, Column column, ValueVisitor<X> visitor) throws X {
        Image source = change.sourceOf(column);
        if (source != null) {
            source.visit(column, visitor);
        } else {
            visitor.missing(column, change.mayBeLob(column));
        }
    }

    /** What {@link ChangeView#oldValue} gives. */
    static <X extends Exception> void visitOld(ChangeView change, Column column, ValueVisitor<X> visitor) throws X {
        Image before = change.before();
        if (before != null && before.has(column) && !before.isNull(column)) {
            before.visit(column, visitor);
        } else {
            change.oldValue(column).visit(column, visitor);
        }
    }
}
