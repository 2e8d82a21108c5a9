package io.ggtrail.cli;

import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that choose changes, shared by scan and stats. */
final class SelectionOptions {
    private final List<String> tables = new ArrayList<>();
    private final List<String> operations = new ArrayList<>();
    private final List<String> typedKeys = new ArrayList<>();
    private final List<Path> keyFiles = new ArrayList<>();
    private @Nullable String encoding;
    private final List<String> conditions = new ArrayList<>();
    private final List<String> changed = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();
    private @Nullable String from;
    private @Nullable String to;
    private @Nullable String since;
    private @Nullable String until;
    private @Nullable String afterCsn;
    private @Nullable String toCsn;
    private final List<String> csns = new ArrayList<>();
    private final List<String> xids = new ArrayList<>();
    private final List<String> rowids = new ArrayList<>();
    private @Nullable String limit;

    /** Only those that choose rows. */
    void declareRows(Options options) {
        options.texts(
                "--table", "PATTERN", tables::add, "ORDERS, SALES.ORDERS or SALES.*; any letter case unless quoted.");
        options.texts("--key", "KEY", typedKeys::add, "ID=9005, or A=1|B=x for a composite key.");
        options.texts(
                "--keys",
                "FILE",
                typed -> keyFiles.add(Path.of(typed)),
                "Keys: a table (text or .xlsx) under its columns' names, A=1|B=x on each line, or bare values.");
        options.text(
                "--encoding", "NAME", typed -> encoding = typed, "Of the --keys files, " + InputFiles.ENCODING_HELP);
    }

    boolean choosesRows() {
        return !tables.isEmpty() || namesKeys();
    }

    boolean namesKeys() {
        return !typedKeys.isEmpty() || !keyFiles.isEmpty();
    }

    /** Whether it may take some of a table's changes in a transaction, and leave others. */
    boolean picksFromTransactions() {
        return namesKeys()
                || Stream.of(operations, conditions, changed, texts, rowids).anyMatch(typed -> !typed.isEmpty());
    }

    boolean takesEverything() {
        return !picksFromTransactions()
                && Stream.of(tables, csns, xids).allMatch(List::isEmpty)
                && Stream.of(from, to, since, until, afterCsn, toCsn, limit).allMatch(Objects::isNull);
    }

    void declare(Options options) {
        declareRows(options);
        options.texts("--op", "OP", operations::add, "insert, update, delete, upsert, truncate or ddl.");
        options.texts(
                "--where",
                "TEST",
                conditions::add,
                "COL=VALUE on the rebuilt row; also !=, <, <=, >, >=, IS NULL, IS NOT NULL.");
        options.texts("--changed", "COL", changed::add, "Updates that change this column.");
        options.texts("--contains", "TEXT", texts::add, "Changes with this text in a value or in their DDL.");
        options.text("--from", "POS", typed -> from = typed, "From this SEQNO:RBA, or the start of this SEQNO.");
        options.text("--to", "POS", typed -> to = typed, "Up to this SEQNO:RBA, or the end of this SEQNO.");
        options.text(
                "--since",
                "TIME",
                typed -> since = typed,
                "Committed at or after this time, which needs an offset or --zone; or -2h, -30d and the like, before now.");
        options.text(
                "--until",
                "TIME",
                typed -> until = typed,
                "Committed at or before this time, or by the end of this date.");
        options.text("--after-csn", "CSN", typed -> afterCsn = typed, "With a CSN above this one.");
        options.text("--to-csn", "CSN", typed -> toCsn = typed, "With a CSN up to and including this one.");
        options.texts("--csn", "CSN", csns::add, "With this CSN.");
        options.texts("--xid", "XID", xids::add, "In this transaction.");
        options.texts("--rowid", "ROWID", rowids::add, "With this source ROWID.");
        options.text("--limit", "N", typed -> limit = typed, "Stop after this many changes.");
    }

    /** {@code ends} says whether the answer comes to an end, which one that follows the trail does not. */
    int answer(Trail trail, Streams streams, @Nullable ZoneId zone, boolean ends, Query.Answer answer)
            throws IOException {
        Selection first = withoutKeys(zone);
        InputFiles input = new InputFiles(streams.in(), encoding, note -> streams.message("note: " + note));
        List<List<TextFile>> sheets = new ArrayList<>();
        for (Path file : keyFiles) {
            sheets.add(input.read(file));
        }
        KeyFiles files = new KeyFiles(sheets, trail, streams);
        if (ends && range().isAll() && limit() == Long.MAX_VALUE) {
            try {
                return answer.to(
                        new Query(trail, withKeys(first, files.guess()), range(), files, streams, new Report(streams)));
            } catch (KeyFiles.WrongGuess | TrailException failure) {
                if (!files.isGuessing()) {
                    throw failure;
                }
            }
        }
        Selection certain = withKeys(withoutKeys(zone), files.settle());
        return answer.to(new Query(trail, certain, range(), files, streams, new Report(streams)));
    }

    private Selection withoutKeys(@Nullable ZoneId zone) {
        Selection selection = new Selection();
        tables.forEach(selection::table);
        for (String list : operations) {
            for (String name : list.split(",", -1)) {
                selection.operation(operation(name));
            }
        }
        conditions.forEach(selection::where);
        changed.forEach(selection::changed);
        texts.forEach(selection::contains);
        csns.forEach(selection::csn);
        xids.forEach(selection::xid);
        rowids.forEach(selection::rowid);
        if (since != null && until != null && TypedTime.parse(since, zone).isAfter(TypedTime.parseEnd(until, zone))) {
            throw new TrailException("--since " + since + " is later than --until " + until);
        }
        if (since != null) {
            selection.since(TypedTime.parse(since, zone));
        }
        if (until != null) {
            selection.until(TypedTime.parseEnd(until, zone));
        }
        if (afterCsn != null) {
            selection.afterCsn(afterCsn);
        }
        if (toCsn != null) {
            selection.toCsn(toCsn);
        }
        return selection;
    }

    private Selection withKeys(Selection selection, List<Key> fromFiles) {
        List<Key> all = new ArrayList<>();
        typedKeys.forEach(key -> all.add(Key.parseTyped(key)));
        all.addAll(fromFiles);
        return all.isEmpty() ? selection : selection.keys(new Keys(all));
    }

    private static Operation operation(String name) {
        try {
            return Operation.valueOf(name.strip().toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException unknown) {
            throw new TrailException(
                    "unknown operation '" + name + "'; --op takes insert, update, delete, upsert, truncate or ddl");
        }
    }

    Range range() {
        return new Range(
                from == null ? Position.START : position(from, 0),
                to == null ? Position.END : position(to, Long.MAX_VALUE));
    }

    private static Position position(String typed, long rbaOfWholeFile) {
        return typed.contains(":") ? Position.parse(typed) : new Position(Position.parseNumber(typed), rbaOfWholeFile);
    }

    long limit() {
        long most = limit == null ? Long.MAX_VALUE : Position.parseNumber(limit);
        if (most == 0) {
            throw new TrailException("--limit must be at least 1");
        }
        return most;
    }
}
