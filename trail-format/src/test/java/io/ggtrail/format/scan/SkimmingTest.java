package io.ggtrail.format.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.RandomTrail;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skimming may only ever save time: a scan must give what one cursor gives that decodes every change. */
class SkimmingTest {
    private static final List<Supplier<Selection>> SELECTIONS = List.of(
            Selection::new,
            () -> new Selection().table("S.A").operation(Operation.UPDATE),
            () -> new Selection()
                    .keys(new Keys(List.of(Key.parse("ID=7"), Key.parse("ID=012.0"), Key.parse("ID=3|NOTE=")))),
            () -> new Selection().keys(new Keys(List.of(Key.parse("AT=1995-12-31 15:00:17"), Key.parse("PRICE=0")))),
            () -> new Selection().where("ID=9").afterCsn("5").toCsn("900"),
            () -> new Selection().where("PRICE=-0.01"),
            () -> new Selection().where("PRICE>0").keys(new Keys(List.of(Key.parse("ID=8")))),
            () -> new Selection().changed("NOTE").since(Instant.ofEpochSecond(1_700_000_020)),
            () -> new Selection().xid("1.1.12").xid("1.1.31"));

    /** What a selection makes of a trail: a line for each change that it doesn't reject, problem and other record. */
    private static class Log implements Batch, TrailListener {
        final List<String> lines = new ArrayList<>();
        final Selection selection;
        long skimmed;

        Log(Selection selection) {
            this.selection = selection;
        }

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            Predicate<PlainChange> sieve = selection.sieve(table, selected -> false);
            skimmed += sieve == PlainChange.ANY ? 1 : 0;
            return sieve == PlainChange.ANY
                    ? sieve
                    : change -> {
                        boolean ruledOut = sieve.test(change);
                        skimmed += ruledOut ? 1 : 0;
                        return ruledOut;
                    };
        }

        @Override
        public void add(ChangeCursor change) {
            try {
                Verdict verdict = selection.test(change);
                if (verdict != Verdict.NO) {
                    lines.add(verdict + " " + Fixtures.describe(Change.of(change)) + change.transaction());
                }
            } catch (TrailException damagedCsn) {
                lines.add(damagedCsn.getMessage());
            }
        }

        @Override
        public void addOther(TrailRecord record) {
            lines.add("record " + record.position());
        }

        @Override
        public void otherRecord(TrailRecord record) {
            addOther(record);
        }

        @Override
        public void problem(Problem problem) {
            lines.add(problem.toString());
        }

        @Override
        public long weight() {
            return 0;
        }

        @Override
        public boolean deliver() {
            return true;
        }
    }

    /** Returns how many changes the decoder was spared. */
    private static long assertScansAreEqual(Trail trail, Supplier<Selection> selections, int threads) {
        Log decoded = new Log(selections.get());
        try (ChangeCursor changes = new ChangeCursor(trail, decoded)) {
            while (changes.next()) {
                decoded.add(changes);
            }
        }
        Log scanned = new Log(selections.get());
        new TrailScan(trail, scanned::problem).threads(threads).run(() -> new Log(scanned.selection) {
            @Override
            public boolean deliver() {
                scanned.skimmed += skimmed;
                scanned.lines.addAll(lines);
                return true;
            }
        });
        int mismatch = Math.max(0, Arrays.mismatch(scanned.lines.toArray(), decoded.lines.toArray()));
        assertThat(scanned.lines.stream().skip(mismatch).findFirst())
                .isEqualTo(decoded.lines.stream().skip(mismatch).findFirst());
        assertThat(scanned.selection.unmatchedKeys()).isEqualTo(decoded.selection.unmatchedKeys());
        return scanned.skimmed;
    }

    private static void damage(Trail trail, Random random, int places) throws IOException {
        for (int left = places; left > 0; left--) {
            Path victim =
                    trail.files().get(random.nextInt(trail.files().size())).path();
            try (RandomAccessFile file = new RandomAccessFile(victim.toFile(), "rw")) {
                byte[] noise = new byte[random.nextInt(8) == 0 ? 90 : 1];
                random.nextBytes(noise);
                file.seek(random.nextInt((int) file.length() - noise.length));
                file.write(noise);
            }
        }
    }

    @Property(seed = "1403")
    void everyDialectGivesTheSameChanges(@ForAll @IntRange(max = 63) int dialect) throws IOException {
        try (RandomTrail generated = new RandomTrail(dialect, dialect, 60, 50);
                Trail trail = Trail.open(generated.folder)) {
            for (Supplier<Selection> selection : SELECTIONS.subList(1, SELECTIONS.size())) {
                assertThat(assertScansAreEqual(trail, selection, 1)).isPositive();
            }
        }
    }

    @Property(tries = 150, seed = "1403")
    void damageGivesTheSameChangesAndProblems(@ForAll long seed) throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 30, 60);
                Trail trail = Trail.open(generated.folder)) {
            damage(trail, new Random(seed), 12);
            SELECTIONS.forEach(selection -> assertScansAreEqual(trail, selection, 1));
        }
    }

    /** A sieve's every claim about a change, against the decoder's reading of it. */
    @Property(tries = 300, seed = "1403")
    void aPlainChangeIsWhatTheDecoderFinds(@ForAll long seed) throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 30, 1_000_000);
                Trail trail = Trail.open(generated.folder)) {
            damage(trail, new Random(seed), 25);
            try (ChangeCursor skimming = new ChangeCursor(trail, TrailListener.SILENT);
                    ChangeCursor decoding = new ChangeCursor(trail, TrailListener.SILENT)) {
                do {
                    skimming.skim(table -> plain -> decoding.next() && agree(plain, decoding), Position.END);
                } while (skimming.next() && decoding.next());
                assertThat(decoding.next()).isFalse();
            }
        }
    }

    private static boolean agree(PlainChange plain, ChangeCursor change) {
        assertThat(List.of(
                        plain.rba(),
                        plain.size(),
                        plain.time(),
                        plain.operation(),
                        plain.definition(),
                        plain.transactionId()))
                .isEqualTo(List.of(
                        change.rba(),
                        change.size(),
                        change.time(),
                        change.operation(),
                        change.definition(),
                        change.transactionId()));
        assertThat(plain.csnNumber()).isIn(-1L, Csn.number(change.csn()));
        assertThat(plain.xidHash()).isIn(0, Objects.hashCode(change.xid()));
        assertThat(plain.columnPattern() != 0 && change.fault() != null).isFalse();
        if (plain.isSound()) {
            assertThat(Arrays.asList(change.fault(), change.tokenFault(), change.layoutFault()))
                    .containsOnlyNulls();
        }
        if (plain.startsTransaction() && !plain.startsRemarkableTransaction()) {
            assertThat(change.state()).isEqualTo(TransactionState.COMMITTED);
        }
        for (Column column : plain.definition().columns()) {
            assertThat(plain.fingerprint(column, true)).isIn(Fingerprint.UNDECODABLE, change.fingerprint(column, true));
            assertThat(plain.fingerprint(column, false))
                    .isIn(Fingerprint.UNDECODABLE, change.fingerprint(column, false));
            assertThat(plain.mayAlter(column) || !change.differs(column)).isTrue();
        }
        return true;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 63})
    void oneLargeFileSharedByThreadsOrCompressedGivesTheSameChanges(int dialect) throws IOException {
        try (RandomTrail generated = new RandomTrail(dialect, dialect, 4500, Integer.MAX_VALUE);
                Trail trail = Trail.open(generated.folder)) {
            assertThat(trail.firstFile().storedSize()).isGreaterThan(18 << 20);
            damage(trail, new Random(1), dialect == 0 ? 0 : 40);
            assertThat(assertScansAreEqual(trail, SELECTIONS.get(2), 4)).isPositive();
            Path packed = generated.folder.resolve("packed.gz");
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed), 1 << 16)) {
                Files.copy(trail.firstFile().path(), out);
            }
            assertThat(assertScansAreEqual(Trail.open(packed), SELECTIONS.get(4), 4))
                    .isPositive();
        }
    }

    @Test
    void goldenGatesOwnRowsArePlain() {
        try (Trail trail = Trail.open(Fixtures.sample("real/tr000000000"))) {
            assertThat(assertScansAreEqual(
                            trail, () -> new Selection().keys(new Keys(List.of(Key.parse("CUST_CODE=ANN")))), 1))
                    .isGreaterThan(8);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aFileThatShrinksUnderItsMappingIsAnErrorAndNoCrash(int threads) throws IOException {
        try (RandomTrail generated = new RandomTrail(1, 0, 1500, Integer.MAX_VALUE);
                Trail trail = Trail.open(generated.folder);
                FileChannel file = FileChannel.open(trail.firstFile().path(), StandardOpenOption.WRITE)) {
            TrailScan scan = new TrailScan(trail, TrailListener.STRICT::problem).threads(threads);
            assertThatThrownBy(() -> scan.run(() -> new Log(new Selection()) {
                        @Override
                        public Predicate<PlainChange> sieve(Table table) {
                            return change -> {
                                try {
                                    file.truncate(change.rba() > 1_000_000 ? 500_000 : Long.MAX_VALUE);
                                    return true;
                                } catch (IOException failure) {
                                    throw new UncheckedIOException(failure);
                                }
                            };
                        }
                    }))
                    .isInstanceOf(TrailException.class)
                    .hasMessageContaining("shrank");
        }
    }
}
