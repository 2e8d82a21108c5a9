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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose changes, shared by scan and stats. */
final class SelectionOptions {
    @Option(
            names = "--table",
            paramLabel = "PATTERN",
            order = 10,
            description = "ORDERS, SALES.ORDERS or SALES.*; any letter case unless quoted.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--op",
            paramLabel = "OP",
            order = 11,
            description = "insert, update, delete, upsert, truncate or ddl.")
    private List<String> operations = new ArrayList<>();

    @Option(names = "--key", paramLabel = "KEY", order = 12, description = "ID=9005, or A=1|B=x for a composite key.")
    private List<String> typedKeys = new ArrayList<>();

    @Option(
            names = "--keys",
            paramLabel = "FILE",
            order = 13,
            description =
                    "Keys: a table (text or .xlsx) under its columns' names, A=1|B=x on each line, or bare values.")
    private List<Path> keyFiles = new ArrayList<>();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            order = 13,
            description = "Of the --keys files, " + InputFiles.ENCODING_HELP)
    private @Nullable String encoding;

    @Option(
            names = "--where",
            paramLabel = "TEST",
            order = 14,
            description = "COL=VALUE on the rebuilt row; also !=, <, <=, >, >=, IS NULL, IS NOT NULL.")
    private List<String> conditions = new ArrayList<>();

    @Option(names = "--changed", paramLabel = "COL", order = 15, description = "Updates that change this column.")
    private List<String> changed = new ArrayList<>();

    @Option(
            names = "--contains",
            paramLabel = "TEXT",
            order = 16,
            description = "Changes with this text in a value or in their DDL.")
    private List<String> texts = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "POS",
            order = 17,
            description = "From this SEQNO:RBA, or the start of this SEQNO.")
    private @Nullable String from;

    @Option(
            names = "--to",
            paramLabel = "POS",
            order = 18,
            description = "Up to this SEQNO:RBA, or the end of this SEQNO.")
    private @Nullable String to;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            order = 19,
            description = "Committed at or after this time, which needs an offset or --zone.")
    private @Nullable String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            order = 20,
            description = "Committed at or before this time, or by the end of this date.")
    private @Nullable String until;

    @Option(names = "--after-csn", paramLabel = "CSN", order = 21, description = "With a CSN above this one.")
    private @Nullable String afterCsn;

    @Option(
            names = "--to-csn",
            paramLabel = "CSN",
            order = 22,
            description = "With a CSN up to and including this one.")
    private @Nullable String toCsn;

    @Option(names = "--xid", paramLabel = "XID", order = 23, description = "In this transaction.")
    private List<String> xids = new ArrayList<>();

    @Option(names = "--rowid", paramLabel = "ROWID", order = 24, description = "With this source ROWID.")
    private List<String> rowids = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", order = 25, description = "Stop after this many changes.")
    private @Nullable String limit;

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
        xids.forEach(selection::xid);
        rowids.forEach(selection::rowid);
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
