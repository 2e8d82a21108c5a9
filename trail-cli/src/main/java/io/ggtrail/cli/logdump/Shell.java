package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Tables;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs lines of Logdump's language. An error ends its command and nothing else. */
public final class Shell implements AutoCloseable {
    private static final int MAX_OBEY_DEPTH = 16;

    private final Screen screen;
    private final Clock clock;
    private final Navigator navigator;
    private final Filter filter;
    private final Reading reading;
    private final Settings settings;
    private final Function<@Nullable Path, Tables> definitions;
    private final BiFunction<List<Path>, Tables, Trail> opener;
    private final List<String> history = new ArrayList<>();
    private final List<Trail> opened = new ArrayList<>();
    private Tables tables;
    private @Nullable Path openPath;
    private Path folder = Path.of("");
    private int obeyDepth;
    private boolean exited;

    /** {@code definitions} gives the tables for a definitions file, or for null those of the command line. */
    public Shell(
            Streams streams,
            Function<@Nullable Path, Tables> definitions,
            BiFunction<List<Path>, Tables, Trail> opener,
            ZoneId zone) {
        this.opener = opener;
        this.screen = new Screen(streams);
        this.clock = new Clock(zone);
        this.navigator = new Navigator(screen);
        this.filter = new Filter(screen, clock);
        Display display = new Display(screen, clock);
        this.reading = new Reading(navigator, display, filter, screen, clock);
        this.settings = new Settings(screen, display, navigator, filter, clock);
        this.definitions = definitions;
        this.tables = definitions.apply(null);
    }

    /** Takes the program's arguments, which are a trail to open or else the first command. */
    public void start(List<String> arguments) throws IOException {
        String line = String.join(" ", arguments);
        if (arguments.size() == 1 && (Files.exists(Path.of(line)) || !Verb.starts(line))) {
            open(Path.of(line));
        } else if (!arguments.isEmpty()) {
            runLine(line);
        }
    }

    /** Runs piped input. The prompt gets a line of its own, so that output starts in column one. */
    public void runLines(BufferedReader lines) throws IOException {
        for (String line = exited ? null : lines.readLine(); line != null; line = exited ? null : lines.readLine()) {
            screen.line(prompt());
            runLine(line);
        }
    }

    String prompt() {
        return "Logdump " + (history.size() + 1) + " >";
    }

    void runLine(String line) throws IOException {
        screen.setCancelled(false);
        if (!line.isBlank()) {
            screen.toLog(Printable.of("> " + line) + "\n");
            history.add(line);
        }
        try {
            runCommands(line);
        } catch (CancellationException interrupted) {
            screen.error(requireNonNullElse(interrupted.getMessage(), "Interrupted at RBA " + navigator.position()));
        }
        screen.flush();
    }

    private void runCommands(String line) {
        String text = line.strip();
        for (String command :
                text.startsWith("--") || text.startsWith("#") ? List.<String>of() : Words.commands(text)) {
            try {
                if (!exited) {
                    if (command.indexOf('\uFFFD') >= 0) {
                        throw new TrailException("'" + command + "' has a byte that is not UTF-8; save it as UTF-8");
                    }
                    Words words = new Words(command);
                    run(Verb.of(words.next("a command")), words);
                }
            } catch (TrailException | IllegalArgumentException refused) {
                screen.error("Error: " + refused.getMessage());
            } catch (IOException failure) {
                screen.error("Error: " + command + ": " + TrailException.reason(failure));
            }
            filter.reportUnjudged();
        }
    }

    private void run(Verb verb, Words words) throws IOException {
        switch (verb) {
            case OPEN -> open(path(words));
            case NEXTTRAIL -> nextTrail();
            case NEXT -> reading.next(words);
            case SKIP -> reading.skip(words);
            case POSITION -> reading.position(words);
            case BEGIN -> reading.begin(words);
            case GHDR, DETAIL, HEADERTOKEN, GGSTOKEN, USERTOKEN, FILEHEADER ->
                settings.toggle(Display.Switch.valueOf(verb.name()), words);
            case RECLEN -> settings.recLen(words);
            case COUNT -> count(new Count(words, clock, filter, settings.limits()));
            case TRANSHIST, TRANSRECLIMIT, TRANSBYTELIMIT -> settings.limit(verb.name(), words);
            case SCANFORHEADER -> reading.scanForHeader(words);
            case SCANFORENDTRANS, SCANFORNEXTTRANS -> reading.scanForNextTransaction(words);
            case SCANFORTYPE -> reading.scanForType(words);
            case SCANFORTIME -> reading.scanForTime(words);
            case SCANFORRBA -> reading.scanForAuditRba(words);
            case SCANFORMETADATA -> reading.scanForMetadata(words);
            case FILTER -> filter.command(words);
            case SAVE -> new Save(words, folder, navigator, filter).run(screen);
            case DEFS -> loadDefinitions(path(words));
            case ROLLOVER -> settings.rollover(words);
            case OBEY -> obey(path(words));
            case LOG -> log(words);
            case WRITELOG -> writeLog(words.remainder());
            case TIMEOFFSET -> settings.timeOffset(words);
            case COMPUTETIMESTAMP -> settings.computeTimestamp(words);
            case INTERPRETTIMESTAMP -> settings.interpretTimestamp(words);
            case DUMP -> reading.dump(words);
            case NOTIFY -> settings.notifyEvery(words);
            case ENV -> settings.environment();
            case SHOW -> show(words);
            case TIME -> settings.time();
            case HISTORY ->
                IntStream.range(0, history.size())
                        .forEach(index -> screen.line("%4d  %s", index + 1, history.get(index)));
            case FILES -> listFiles(words.isEmpty() ? "*" : words.unquoted("a pattern"));
            case CD -> changeFolder(path(words));
            case HELP ->
                (words.isEmpty() ? List.of(Verb.values()) : List.of(Verb.of(words.next("a command"))))
                        .forEach(each -> screen.block(each.help()));
            case EXIT -> exited = true;
        }
    }

    private Path path(Words words) {
        String name = words.unquotedRemainder();
        if (name.isEmpty()) {
            throw new TrailException("expected a file's name");
        }
        return folder.resolve(name);
    }

    /** Opens a file; its trail's other files come along, for NEXTTRAIL and for a transaction that began before it. */
    private void open(Path path) {
        open(path, null);
        navigator.reverse = false;
        navigator.announce();
    }

    private void open(Path path, @Nullable Long seqno) {
        Trail named = opener.apply(List.of(path), tables);
        opened.add(named);
        Trail whole = named.refreshed();
        navigator.open(
                whole,
                whole.requireFile(requireNonNullElse(seqno, named.firstFile().seqno())));
        openPath = path;
        while (opened.size() > 1) {
            opened.remove(0).close();
        }
    }

    private void nextTrail() {
        OpenFile current = navigator.file();
        Trail now = current.trail.refreshed();
        navigator.open(now, now.requireFile(current.file.seqno() + 1));
        screen.line("LogTrail " + current.file + " closed");
        navigator.announce();
    }

    private void loadDefinitions(Path file) {
        tables = definitions.apply(file);
        if (openPath != null) {
            long position = navigator.position();
            open(openPath, navigator.file().file.seqno());
            navigator.moveTo(position);
        }
        screen.line("Definitions loaded from " + file);
    }

    /** COUNT leaves the position where it was. */
    private void count(Count count) throws IOException {
        for (String pattern : count.files) {
            List<Path> paths = matching(pattern);
            try (Trail trail = Trail.open(paths.isEmpty() ? List.of(folder.resolve(pattern)) : paths, tables);
                    Navigator other = new Navigator(screen)) {
                other.open(trail, trail.firstFile());
                other.rollover = true;
                count.run(other);
            }
        }
        if (!count.files.isEmpty()) {
            count.print(screen, String.join(", ", count.files));
            return;
        }
        OpenFile start = navigator.file();
        long position = navigator.position();
        try {
            count.run(navigator);
        } finally {
            if (navigator.file().file.seqno() != start.file.seqno()) {
                navigator.open(start.trail, start.file);
            }
            navigator.moveTo(position);
        }
        count.print(screen, navigator.path());
    }

    private void obey(Path file) {
        if (obeyDepth == MAX_OBEY_DEPTH) {
            throw new CancellationException("OBEY files are nested more than " + MAX_OBEY_DEPTH + " deep at " + file);
        }
        obeyDepth++;
        try {
            for (TextFile text : new InputFiles(InputStream.nullInputStream(), null, screen::line).read(file)) {
                Undecodable.legible(text.text()).lines().forEach(this::runCommands);
            }
        } finally {
            obeyDepth--;
        }
    }

    private void log(Words words) throws IOException {
        if (words.isEmpty()) {
            screen.line(screen.logPath() == null ? "No log is open" : "Logging to " + screen.logPath());
        } else if (words.take("STOP")) {
            screen.close();
        } else {
            words.take("TO");
            Path path = path(words);
            if ((navigator.isOpen() && navigator.file().trail.owns(path)) || Trail.isTrailFile(path)) {
                throw new TrailException(path + " is a trail file, and trails are only ever read");
            }
            screen.startLog(path);
        }
    }

    private void writeLog(String text) {
        if (screen.logPath() == null) {
            throw new TrailException("no log is open; use LOG TO file first");
        }
        screen.toLog(Printable.of(text.replaceAll("^\"(.*)\"$", "$1")) + "\n");
    }

    private void show(Words words) {
        if (words.take("OPEN")) {
            navigator.announce();
        } else if (words.take("TIME")) {
            settings.time();
        } else if (words.take("FILTER")) {
            filter.show();
        } else if (words.take("RECTYPE")) {
            IntStream.range(0, 256)
                    .filter(code -> RecordType.of(code) != RecordType.UNKNOWN)
                    .forEach(code ->
                            screen.line("%4d - %s", code, RecordType.of(code).label()));
        } else if (words.isEmpty() || words.take("ENV")) {
            settings.environment();
        }
        words.requireEnd();
    }

    private void listFiles(String pattern) throws IOException {
        for (Path file : matching(Files.isDirectory(folder.resolve(pattern)) ? pattern + "/*" : pattern)) {
            screen.line("%14d  %s", file.toFile().length(), file.getFileName());
        }
    }

    private List<Path> matching(String pattern) throws IOException {
        int slash = Math.max(pattern.lastIndexOf('/'), pattern.lastIndexOf(File.separatorChar)) + 1;
        List<Path> paths = new ArrayList<>();
        try (DirectoryStream<Path> found =
                Files.newDirectoryStream(folder.resolve(pattern.substring(0, slash)), pattern.substring(slash))) {
            found.forEach(paths::add);
        }
        Collections.sort(paths);
        return paths;
    }

    private void changeFolder(Path target) {
        if (!Files.isDirectory(target)) {
            throw new TrailException(target + " is not a folder");
        }
        folder = target.toAbsolutePath().normalize();
    }

    Path folder() {
        return folder;
    }

    /** The tables met so far, for completion; at least those at the start of the open file. */
    Set<String> tableNames() {
        if (navigator.isOpen()) {
            OpenFile file = navigator.file();
            try (ChangeCursor start = ChangeCursor.ofFile(file.trail, file.file, TrailListener.SILENT)) {
                for (int changes = 0; changes < 20_000 && start.next(); changes++) {
                    start.definition();
                }
            }
        }
        return tables.columnNames().keySet();
    }

    /** From any thread. */
    void interrupt() {
        screen.setCancelled(true);
    }

    boolean hasExited() {
        return exited;
    }

    public boolean hadError() {
        return screen.hadError();
    }

    @Override
    public void close() throws IOException {
        navigator.close();
        opened.forEach(Trail::close);
        screen.close();
    }
}
