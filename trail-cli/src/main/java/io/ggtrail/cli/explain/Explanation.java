package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.sql.Sql;
import io.ggtrail.cli.sql.Unwritable;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.KeyState;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is known about one exception.
 *
 * @param number its place in the input, from 1
 * @param row the exception
 * @param placement its record
 * @param story its key's history; null without a record
 * @param finding what that shows
 * @param root the number of the exception that it repeats or follows from, or its own
 * @param incident the number of its incident, from 1
 * @param sentence the finding in words, with its evidence
 * @param nextStep what to check
 * @param notes what else matters
 * @param onTarget its row on the target, if that was looked for
 */
public record Explanation(
        int number,
        ExceptionRow row,
        Placement placement,
        @Nullable Story story,
        Finding finding,
        int root,
        int incident,
        String sentence,
        String nextStep,
        List<String> notes,
        @Nullable TargetLook onTarget) {

    public @Nullable Change change() {
        return placement.change();
    }

    Explanation withStory(Story other) {
        return new Explanation(
                number, row, placement, other, finding, root, incident, sentence, nextStep, notes, onTarget);
    }

    Explanation with(TargetLook look) {
        return new Explanation(
                number,
                row,
                placement,
                story,
                finding,
                root,
                incident,
                sentence,
                nextStep,
                Stream.concat(Stream.of(look.sentence()), notes.stream()).toList(),
                look);
    }

    boolean isRoot() {
        return root == number;
    }

    /** The source table, by the record if there is one. */
    public String table() {
        Change change = change();
        return change != null
                ? change.table().name()
                : requireNonNullElse(row.claims().table(), "unknown table");
    }

    public @Nullable Operation operation() {
        Change change = change();
        return change != null ? change.operation() : row.claims().operation();
    }

    public @Nullable String key(RowKeys keys) {
        Change change = change();
        return change == null || (change.before() == null && change.after() == null)
                ? row.text(Field.KEY)
                : RowText.of(keys.columns(change.table()), change::value);
    }

    /** The row as the source last had it; null once it is deleted, or if that is not known. */
    public @Nullable Row latestRow() {
        return story == null ? null : story.latest().row();
    }

    /** The key that the error is about, just before the change. */
    @Nullable
    KeyState keyState() {
        return story == null ? null : row.claims().error() == Failure.DUPLICATE ? story.newKey() : story.oldKey();
    }

    /** The target table's name for SQL, or a placeholder. */
    String targetInSql() throws Unwritable {
        String target = row.text(Field.TARGET);
        return target == null ? "<target table>" : Sql.table(Sql.asTyped(target));
    }
}
