package io.ggtrail.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.sql.Session;
import io.ggtrail.cli.sql.Sql;
import io.ggtrail.cli.sql.Unwritable;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Effect;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.Repair;
import io.ggtrail.format.analysis.Repairs;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** SQL for someone to review: it brings each failed row to its state at the Replicat's checkpoint. */
public final class RepairSql {
    private static final String HEAD = """
            -- Repair SQL for review. Nothing has run it.
            -- Rows are as of %s, the Replicat's checkpoint; keep the Replicat stopped until you have committed.
            -- It repairs only rows that raised an exception. Other rows may be wrong too: a lost update raises none.
            -- It assumes no column mapping between source and target.
            -- It must not be captured by a reverse Extract: run it as a user, or with a tag, that the Extract excludes.
            -- Missing rows are inserted only if absent, parents first. Overwrites and deletes are commented out.
            """;

    private final RowKeys keys;
    private final Position checkpoint;
    private final Instantiation instantiation;
    private final Session session;
    private final Repairs repairs;

    /** The text of each insert, to be written in the order in which the source made the rows. */
    private final IdentityHashMap<Repair.Put, String> inserts = new IdentityHashMap<>();

    private final List<Repair.Put> missingRows = new ArrayList<>();
    private final StringBuilder rest = new StringBuilder();

    /** The first exception that got each statement. */
    private final Map<String, Integer> written = new HashMap<>();

    private long unrepaired;

    public RepairSql(Trail trail, RowKeys keys, Position checkpoint, Instantiation instantiation) {
        this.keys = keys;
        this.checkpoint = checkpoint;
        this.instantiation = instantiation;
        this.session = new Session(trail, checkpoint);
        this.repairs = new Repairs(keys, checkpoint);
    }

    /** The statements for one exception, and whether they repair it as they stand. */
    record Script(String text, boolean runs) {}

    /** For an exception of its own, without the script's head and the exception's title. */
    Script of(Explanation explanation) {
        add(explanation);
        String text = (String.join("", inserts.values()) + rest).strip();
        return new Script(
                zoneFor(requireNonNull(explanation.change()).table()) + text.substring(text.indexOf('\n') + 1),
                unrepaired == 0 && !inserts.isEmpty());
    }

    /** Inserts for those of these rows that are wholly known at the checkpoint, into tables of the source's names. */
    String ofParents(Collection<Story> parents) throws Unwritable {
        Set<String> statements = new TreeSet<>();
        for (Story story : parents) {
            List<Repair> ofKeys = story.isTraced() ? repairs.ofKeys(story) : List.of();
            if (!ofKeys.isEmpty()
                    && ofKeys.get(ofKeys.size() - 1) instanceof Repair.Put row
                    && row.lastSeen().isEmpty()) {
                session.requireZoneFor(row.table(), row::value);
                statements.add(zoneFor(row.table())
                        + new Sql(row.table().name(), row.table().columns())
                                .insertIfAbsent(keys.columns(row.table()), row::value));
            }
        }
        return String.join("", statements);
    }

    /** The statement that a session needs before it writes this table's times, if it needs one. */
    String zoneFor(Table table) {
        return session.zoneFor(table);
    }

    /** For the exception's target, unless no statement on it would be safe. */
    Sql sqlFor(Explanation explanation) throws Unwritable {
        Change change = requireRepairable(explanation).change();
        return new Sql(
                Sql.asTyped(requireNonNull(explanation.row().text(Field.TARGET))),
                change.table().columns());
    }

    /** Refuses exceptions of several containers before it writes anything. */
    public void write(List<Explanation> explanations, OutputStream out, Report report) throws IOException {
        session.requireOneContainer(
                explanations.stream()
                        .filter(each -> each.change() != null)
                        .map(RepairSql::tableWithContainer)
                        .toList(),
                "give --repair-sql the exceptions of one at a time");
        explanations.forEach(this::add);
        out.write((HEAD.formatted(checkpoint) + session.head()).getBytes(UTF_8));
        for (Repair.Put row : repairs.parentsFirst(missingRows)) {
            out.write(requireNonNull(inserts.get(row)).getBytes(UTF_8));
        }
        out.write((rest + "\n-- Check the rows, then COMMIT or ROLLBACK.\n").getBytes(UTF_8));
        if (unrepaired > 0) {
            report.incomplete("the repair SQL has no statement to run for " + Printable.count(unrepaired, "exception")
                    + "; it says why");
        }
    }

    private static String tableWithContainer(Explanation explanation) {
        String target = explanation.row().text(Field.TARGET);
        return target != null && TableName.container(target) != null ? target : explanation.table();
    }

    private void add(Explanation explanation) {
        String title = "\n"
                + Sql.comment(TextReport.title(explanation, keys) + ": "
                        + explanation.finding().name());
        try {
            Sql sql = sqlFor(explanation);
            Story story = requireNonNull(explanation.story());
            refuseIf(
                    explanation.finding() instanceof Finding.Conflict,
                    "both sites changed the row, and only you can say which wins");
            String noRow = whyNoRowHelps(explanation.finding(), story);
            if (noRow != null) {
                rest.append(title).append(Sql.comment("No statement: " + noRow + "."));
            } else if (explanation.row().claims().error() == Failure.NO_ROW
                    && !(explanation.finding() instanceof Finding.KeyNotLogged)) {
                addMissingRow(explanation, story, title);
            } else {
                StringBuilder statements = new StringBuilder();
                for (Repair repair : repairs.ofKeys(story)) {
                    statements.append(overwrite(explanation, sql, story.change(), repair));
                }
                rest.append(title).append(once(statements.toString(), explanation));
            }
        } catch (Unwritable unwritable) {
            unrepaired++;
            rest.append(title).append(Sql.comment("No statement: " + unwritable.reason() + "."));
        }
    }

    private Story requireRepairable(Explanation explanation) throws Unwritable {
        Story story = explanation.story();
        if (story == null || !story.isTraced()) {
            throw new Unwritable("the record or its key was not found");
        }
        String weakness = WeakKeys.reason(explanation.row(), story.change().table(), keys);
        refuseIf(weakness != null, "weak key: " + weakness);
        refuseIf(
                explanation.row().text(Field.TARGET) == null,
                "the target table is unknown, as the exception doesn't name it");
        refuseIf(
                explanation.row().showsColumnMapping(story.change()),
                "the input shows that the Replicat maps this table's columns");
        refuseIf(
                story.effect() != Effect.APPLIED && story.effect() != Effect.COPY,
                "the record's transaction is not in the trail whole and in order");
        return story;
    }

    /** By the record and not by the finding, which for a repeat only points at another exception. */
    private @Nullable String whyNoRowHelps(Finding finding, Story story) {
        Change change = story.change();
        if (story.effect() == Effect.COPY) {
            return "the change was sent twice, and its first copy counts. Copies that were applied may have put old values back";
        } else if (instantiation.covering(change.table().name(), change.csn()) != null) {
            return "the initial load already held this change, so the Replicat should skip it";
        } else if (finding instanceof Finding.Repeat repeat) {
            return "see exception " + (repeat.first() + 1);
        }
        boolean rolledBack = !change.position().isBefore(checkpoint);
        if (rolledBack
                && (finding instanceof Finding.DefinitionMismatch
                        || finding instanceof Finding.KeyNotLogged
                        || finding instanceof Finding.ForeignKey
                        || finding instanceof Finding.DamagedTrail)) {
            return "the fault is not in this row, and the Replicat will apply the change once that is mended";
        }
        return rolledBack && finding instanceof Finding.TransientDuplicate
                ? "the rows are right, and the Replicat needs HANDLETPKUPDATE or a deferrable key"
                : null;
    }

    private void addMissingRow(Explanation explanation, Story story, String title) throws Unwritable {
        Repair repair = repairs.ofMissingRow(story);
        if (repair instanceof Repair.Gone gone) {
            rest.append(title)
                    .append(Sql.comment(
                            "No row is needed: " + Evidence.of(gone.removal()) + " removed it before the checkpoint."));
            return;
        }
        Repair.Put row = requireRow(repair);
        Change source = row.source();
        boolean rolledBack = !source.position().isBefore(checkpoint);
        refuseIf(
                rolledBack && instantiation.covering(source.table().name(), source.csn()) != null,
                "the checkpoint lies before the initial load of this table");
        String insert = sqlFor(explanation, row).insertIfAbsent(keys.columns(row.table()), row::value);
        String text = Sql.comment(
                rolledBack
                        ? "The row as " + Evidence.of(source) + " found it."
                        : "The row as of " + source.position() + ".");
        if (rolledBack
                && source.transaction()
                        .start()
                        .isBefore(story.change().transaction().start())) {
            text += Sql.comment(
                    "It changed between the checkpoint and the failing transaction. An integrated, parallel or coordinated Replicat may"
                            + " have committed that change already, and will not apply it again: check the row once the Replicat has caught up.");
        }
        if (!row.lastSeen().isEmpty()) {
            unrepaired++;
        }
        inserts.put(
                row,
                title
                        + once(
                                text + lastSeen(row) + (row.lastSeen().isEmpty() ? insert : Sql.commentedOut(insert)),
                                insert,
                                explanation));
        missingRows.add(row);
    }

    private String overwrite(Explanation explanation, Sql sql, Change failed, Repair repair) throws Unwritable {
        if (repair instanceof Repair.Remove remove) {
            Change removal = remove.removal();
            return Sql.comment(
                            removal == null
                                    ? "The trail sends no row with this key before the checkpoint. Delete the target's only if it is not the source's."
                                    : "At the checkpoint the source had no row with this key, since "
                                            + Evidence.of(removal) + ".")
                    + Sql.commentedOut(sql.delete(Sql.condition(
                            keys.columns(failed.table()), remove.oldKey() ? failed::lookupValue : failed::value)));
        }
        Repair.Put row = requireRow(repair);
        Sql own = sqlFor(explanation, row);
        List<Column> key = keys.columns(row.table());
        boolean mayBeAbsent = explanation.row().claims().error() != Failure.DUPLICATE;
        return Sql.comment("The row as of " + row.source().position() + ".")
                + lastSeen(row)
                + (own.columnsBeside(key).isEmpty()
                        ? ""
                        : Sql.commentedOut(
                                own.update(own.columnsBeside(key), row::value, Sql.condition(key, row::value))))
                + (mayBeAbsent ? Sql.commentedOut(own.insertIfAbsent(key, row::value)) : "");
    }

    private Sql sqlFor(Explanation explanation, Repair.Put row) throws Unwritable {
        session.requireZoneFor(row.table(), row::value);
        return new Sql(
                Sql.asTyped(requireNonNull(explanation.row().text(Field.TARGET))),
                row.table().columns());
    }

    private static Repair.Put requireRow(Repair repair) throws Unwritable {
        if (repair instanceof Repair.Unknown unknown) {
            throw new Unwritable("the row at the checkpoint is not known: " + Evidence.of(unknown.cause()));
        } else if (repair instanceof Repair.NotYetMade later) {
            throw new Unwritable(
                    "the row did not exist at the checkpoint; it first shows in " + Evidence.of(later.first()));
        }
        return (Repair.Put) repair;
    }

    private static String lastSeen(Repair.Put row) {
        return row.lastSeen().entrySet().stream()
                .map(seen -> Sql.comment(seen.getKey() + " is only last seen, at "
                        + seen.getValue().position() + "."))
                .collect(joining());
    }

    private String once(String text, Explanation explanation) {
        return once(text, text, explanation);
    }

    private String once(String text, String statement, Explanation explanation) {
        Integer earlier = written.putIfAbsent(statement, explanation.number());
        return earlier == null ? text : Sql.comment("The same as for exception " + earlier + ".");
    }

    private static void refuseIf(boolean unsafe, String reason) throws Unwritable {
        if (unsafe) {
            throw new Unwritable(reason);
        }
    }
}
